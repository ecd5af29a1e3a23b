using System;
using System.IO;
using CampRules;
using Statwright.Bindings;

namespace Statwright.Tests
{
    // Runs what `statwright bindings` prints for the rules in tests/bindings.
    internal sealed class TypedTests : IDisposable
    {
        private static readonly Rules Before = Rules.Load("tests/bindings/before.stat");
        private static readonly Names Game = Names.Bind(Before);
        private static readonly CreatureKind Creature = Game.Creature;

        private readonly World _world = new World(Before, new WorldOptions { Notices = NoticeKinds.Event });
        private readonly Entity _orc;

        public TypedTests() => _orc = _world.Create(Creature, Creature.Strength.Is(12), Creature.Stance.Is(Stance.Wild));

        void IDisposable.Dispose() => _world.Dispose();

        public void MembersHaveTheirOwnTypes()
        {
            Expect.Equal((24.0, 24.0), (Creature.MaxHp.Get(_world, _orc), _world.Get(_orc, Creature.MaxHp)));
            Expect.Equal(Stance.Wild, Creature.Stance.Get(_world, _orc));
            Creature.Resists.Set(_world, _orc, ElementSet.Fire | ElementSet.Class);
            Expect.Equal(1 + 4, _world.Get(_orc, Creature.Resists));
            Expect.Equal(ElementSet.Fire | ElementSet.Class, Creature.Resists.Get(_world, _orc));
            Creature.Weapon.Set(_world, _orc, new Dice(2, 6));
            Expect.Equal(6, Creature.Weapon.Get(_world, _orc).Sides);
            Expect.Equal(_orc, Creature.Owner.Get(_world, _world.Create(Game.Presets.Wolf, Creature.Owner.Is(_orc))));
            Expect.Equal(10, Creature.Aim.Get(_world, _orc, new() { Distance = 5, Moving = true }));
            Expect.Equal(1 + 12 + 2, Creature.Damage.Roll(_world, _orc, new() { Bonus = 2 }));
        }

        public void CellsGoByTheirIndex()
        {
            Creature.Resist.Cell(new() { E = Element.Cold }).Set(_world, _orc, 0.25);
            Expect.Equal(0.75, Creature.Taken.Get(_world, _orc, new() { E = Element.Cold }));
            Expect.Equal(1, Creature.Taken.Cell(new() { E = Element.Fire }).Get(_world, _orc));
            Expect.Equal(21, Creature.Slots.Cell(new() { Circle = 2, Upcast = true }).Get(_world, _orc));
            Expect.Throws<ArgumentException>(() => Creature.Slots.Cell(new() { Circle = 4, Upcast = true }));
            Expect.Throws<ArgumentException>(() => Creature.Slots.Cell(new() { Circle = 1 }));
        }

        public void EffectsEventsAndCallsTakeStructs()
        {
            Instance shield = Game.Effects.Shield.Apply(_world, _orc, new() { New = 4, Stacks = 2 });
            Expect.Equal(2, Game.Effects.Shield.Parameters.Stacks.Get(_world, shield));
            var blow = Game.Events.Struck.Emit(_world, _orc, new() { Amount = 10, Attacker = _orc, With = Element.Cold });
            Expect.Equal((6.0, _orc, Element.Cold, false),
                (blow.Args.Amount, blow.Args.Attacker, blow.Args.With, blow.IsCancelled));
            _world.TryPoll(out Notice notice);
            Expect.Equal((true, 6.0), (Game.Events.Struck.TryRead(notice, out blow), blow.Args.Amount));
            Expect.Equal(false, Game.Events.Rested.TryRead(notice, out _));
            Expect.Equal(5 - 4, Game.Actions.Struck.Call(_world, new() { Target = _orc }));
            Creature.Asleep.Set(_world, _orc, true);
            Expect.Equal(false, Game.Actions.Struck.TryCall(_world, out _, new() { Target = _orc }));
        }

        public void EffectsAreValues()
        {
            Game.Actions.Ready.Call(_world, new() { C = _orc, What = Game.Effects.Slow });
            Effect readied = Game.Functions.Favourite.Call(_world, new() { C = _orc })!;
            Expect.Equal((true, 3.0), (readied == Game.Effects.Slow, Game.Effects.Spell.Parameters.Cost.Of(readied)));
            Creature.Readied.Set(_world, _orc, null);
            Expect.Equal(null, Creature.Readied.Get(_world, _orc));
        }

        public static void ConstantsAndFieldsNeedNoWorld()
        {
            Expect.Equal((2.0, Element.Cold), (Game.Constants.PerPoint.Value, Game.Constants.Home.Value));
            Expect.Equal(2, Game.Enums.Element.Fields(Element.Cold).Weight);
            Expect.Equal("None", Game.Enums.Stance[Stance.None_].Name);
        }

        public void AwkwardNamesStayApart()
        {
            Entity hero = _world.Create(Game.Presets.Names);
            HeroKind of = Game.Hero;
            Stat<double>[] members =
            {
                of.MaxHp_3, of.MaxHp_2, of.Int, of.Id, of.Errno, of.Proto, of.Declaration_, of.ToString_, of.Create,
                of.HeroKind_, of.MaxHp,
            };
            Expect.Equal("1 2 3 4 5 6 7 8 9 10 40",
                string.Join(" ", Array.ConvertAll(members, member => member.Get(_world, hero))));
            Expect.Equal(50, Game.Effects_.Strength.Get(_world, _world.Create(Game.Effects_)));
        }

        public void TypedCallsMakeNoGarbage()
        {
            long before = 0;
            for (int round = 0; round < 2; ++round)
            {
                before = GC.GetAllocatedBytesForCurrentThread();
                Creature.Resist.Cell(new() { E = Element.Cold }).Get(_world, _orc);
                Game.Events.Struck.Emit(_world, _orc, new() { Amount = 1 });
                _world.Remove(Game.Effects.Haste.Apply(_world, _orc, new() { Power = 2 }));
            }
            Expect.Equal(before, GC.GetAllocatedBytesForCurrentThread());
        }

        public static void StaleBindingsNameAllThatDiffers()
        {
            Rules after = Rules.Load("tests/bindings/after.stat");
            Expect.Equal(string.Join("\n", File.ReadAllLines("tests/bindings/problems.txt")),
                string.Join("\n", Expect.Throws<BindingException>(() => Names.Bind(after)).Problems));
            Expect.Equal("sleeping", Camp.After.Names.Bind(after).Creature.Sleeping.Declaration.Name);
            Expect.Equal((null, null), (typeof(Camp.After.CreatureKind).GetProperty(nameof(CreatureKind.Asleep)),
                typeof(Camp.After.StruckEventValues).GetProperty(nameof(StruckEventValues.Attacker))));
        }

        public static void FreshBindingsFitTheirRules()
        {
            Expect.Equal("party", Raid.Names.Bind(Rules.Load("tests/determinism/raid.stat")).Party.Declaration.Name);
            Expect.Equal("hero", ShatteredRules.Names.Bind(Rules.Load("packs/shattered")).Hero.Declaration.Name);
        }
    }
}
