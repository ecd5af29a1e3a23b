using System;
using System.Linq;

namespace Statwright.Tests
{
    // Cells, lists, dice, texts and effects as values cross the boundary right.
    internal sealed class RaidTests : IDisposable
    {
        private static readonly Rules Raid = Rules.Load("tests/unit/raid.stat");
        private static readonly Kind Creature = Raid.Kind("creature");
        private static readonly Member Pets = Raid.Member("pets"), Weapon = Raid.Member("weapon"),
            Readied = Raid.Member("readied"), Weakness = Raid.Member("weakness"), Fire = Raid.Member("resist(fire)");
        private static readonly Effect Burn = Raid.Effect("burn");

        private readonly World _world = new World(Raid);
        private readonly Entity _orc;

        public RaidTests() => _orc = _world.Create(Creature, Fire.Is(0.25));

        void IDisposable.Dispose() => _world.Dispose();

        public static void DescribesThem()
        {
            Expect.Equal((MemberForm.Many, StatType.Dice, StatType.Effect, StatType.Text),
                (Pets.Form, Weapon.Type, Readied.Type, Burn.Parameter("icon").Type));
            Expect.Equal((Raid.Member("resist"), null), (Fire.Indexed, Weapon.Indexed));
            Expect.Names("weakness readied", Creature.Members.Where(member => member.IsOptional));
            Expect.Names("seed", Creature.Members.Where(member => member.IsHidden));
            Expect.Names("delay", Creature.Members.Where(member => member.LowerIsBetter));
            Expect.Names("casts price blast title", Raid.Enum("scroll").Parameters);
        }

        public void ReadsCells() => Expect.Equal(0.75, _world.Get(_orc, Raid.Member("taken(fire)")));

        public void LinksAndUnlinks()
        {
            Entity wolf = _world.Create(Creature);
            _world.Link(_orc, Pets, wolf);
            _world.Link(_orc, Pets, _orc);
            Expect.Equal(true, _world.Linked(_orc, Pets).SequenceEqual(new[] { wolf, _orc }));
            _world.Apply(_orc, Raid.Effect("whistle"));
            Expect.Equal(_orc, _world.Explain(wolf, Raid.Member("attack")).Children[1].Children[0].Entity);
            _world.Unlink(_orc, Pets, wolf);
            Span<Entity> room = stackalloc Entity[2];
            Expect.Equal((1, _orc), (_world.Linked(_orc, Pets, room), room[0]));
            Expect.Fails(Status.Invalid, () => _world.Link(_orc, Weapon, wolf));
        }

        public void PassesDice()
        {
            _world.Set(_orc, Weapon, new Dice(1, 4, 2, 6, -3));
            Expect.Equal("2d6 + 1d4 - 3", Weapon.Format(_world.Get(_orc, Weapon)));
            Dice held = _world.GetDice(_orc, Weapon);
            Expect.Equal((2, 6, 1, 4, -3), (held.Count, held.Sides, held.SecondCount, held.SecondSides, held.Bonus));
            Expect.Equal(new Dice(8, 6), ((Value)Raid.Constant("fireball")).AsDice);
            Expect.Fails(Status.Invalid, () => _world.Set(_orc, Weapon, new Dice(256, 6)));
            Expect.Throws<InvalidOperationException>(() => _world.GetDice(_orc, Fire));
        }

        public void PassesChoicesAndNone()
        {
            Constant cold = Raid.Enum("element")["cold"];
            Expect.Equal((null, null), (_world.GetEffect(_orc, Readied), _world.GetEnum(_orc, Weakness)));
            _world.Set(_orc, Readied, Burn);
            _world.Set(_orc, Weakness, cold);
            Expect.Equal((Burn, cold), (_world.GetEffect(_orc, Readied), _world.GetEnum(_orc, Weakness)));
            _world.Set(_orc, Readied, (Effect?)null);
            _world.Set(_orc, Weakness, Value.NoChoice);
            Expect.Equal((-1.0, -1.0), (_world.Get(_orc, Readied), _world.Get(_orc, Weakness)));
            Expect.Fails(Status.Invalid, () => _world.Set(_orc, Readied, Raid.Effect("ward")));
            Expect.Throws<InvalidOperationException>(() => _world.GetEffect(_orc, Weakness));
        }

        public static void ReadsConstants()
        {
            Enumeration scroll = Raid.Enum("scroll");
            Parameter casts = scroll.Parameter("casts"), icon = Burn.Parameter("icon");
            Expect.Equal(25, scroll.Parameter("price").Of(scroll["flame"])?.Number);
            Expect.Equal(Burn, casts.ToEffect(casts.Of(scroll["flame"])!.Value));
            Expect.Equal("flamme brûlante.png", icon.Format(icon.Of(Burn)!.Value));
            Expect.Equal(null, icon.Of(Raid.Effect("ward")));
        }

        public void MakesNoGarbage()
        {
            Span<Entity> room = stackalloc Entity[1];
            long before = 0;
            for (int frame = 0; frame < 20; ++frame)
            {
                if (frame == 10) before = GC.GetAllocatedBytesForCurrentThread();
                _world.Link(_orc, Pets, _orc);
                _world.Linked(_orc, Pets, room);
                _world.Unlink(_orc, Pets, _orc);
                _world.Set(_orc, Weapon, _world.GetDice(_orc, Weapon));
                _world.Set(_orc, Readied, Burn);
                _world.GetEffect(_orc, Readied);
            }
            Expect.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        }
    }
}
