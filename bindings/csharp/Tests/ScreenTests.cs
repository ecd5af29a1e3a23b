using System;
using System.Linq;

namespace Statwright.Tests
{
    internal sealed class ScreenTests : IDisposable
    {
        private const string GameFile = "tests/bindings/screens.stat";
        private static readonly Rules Game = Rules.Load(GameFile);
        private static readonly Member Strength = Game.Member("strength"), Damage = Game.Member("damage");
        private static readonly Effect Ruby = Game.Effect("ruby"), Thorns = Game.Effect("thorns");
        private static readonly Arg Fire = Damage.Parameter("of").Is(Game.Enum("element")["fire"]);

        private readonly World _world = new World(Game);
        private readonly Entity _hero;

        public ScreenTests() => _hero = _world.Create(Game.Kind("entity"));

        void IDisposable.Dispose() => _world.Dispose();

        public void TellsEachChangeWithItsCause()
        {
            Entity orc = _world.Create(Game.Kind("entity"));
            Instance thorns = _world.Apply(_hero, Thorns);
            _world.SetUserData(orc, 1);
            _world.SetUserData(_hero, 2);
            _world.SetUserData(thorns, ulong.MaxValue);
            _world.Subscribe(Game.Member("hp"));
            _world.Subscribe(Game.Event("struck"));
            GameAction hit = Game.Action("hit");
            _world.Call(hit, hit.Parameter("a").Is(orc), hit.Parameter("d").Is(_hero));

            Expect.Equal((true, NoticeKinds.Event), (_world.TryPoll(out Notice notice), notice.Kind));
            _world.TryPoll(out notice);
            Expect.Equal((NoticeKinds.Stored, 60.0, 0.0, -10.0, 1),
                (notice.Kind, notice.Before, notice.After, notice.Asked, notice.Depth));
            Expect.Equal((Thorns, thorns, _hero), (notice.Cause, notice.Instance, notice.Source));
            Expect.Equal((1UL, 2UL, ulong.MaxValue), (notice.UserData, notice.SourceUserData, notice.InstanceUserData));
            Expect.Equal((true, hit), (_world.TryPoll(out notice), notice.Cause));

            _world.Unsubscribe(Game.Member("hp"));
            _world.Unsubscribe(Game.Event("struck"));
            _world.Call(hit, hit.Parameter("a").Is(orc), hit.Parameter("d").Is(_hero));
            Expect.Equal(false, _world.TryPoll(out _));
            InstanceInfo info = _world.Inspect(thorns);
            Expect.Equal((4 - 2, null, ulong.MaxValue), (info.Charges, info.MaxStacks, info.UserData));
        }

        public void InspectsPhasesAndStacks()
        {
            InstanceInfo info = _world.Inspect(_world.Apply(_hero, Game.Effect("fever")));
            Expect.Equal((3.0, 5.0, 5, null), (info.PhaseRemaining, info.Remaining, info.MaxStacks, info.Charges));
        }

        public void MakesTooltips()
        {
            Line tooltip = _world.Tooltip(_hero, Ruby);
            Line[] modifiers = tooltip.Children.Where(line => line.Role == LineRole.Modifier).ToArray();
            Expect.Equal((LineRole.Effect, "Ruby ring", false), (tooltip.Role, tooltip.Text, tooltip.Applied));
            Expect.Equal((new Extent(8, 15), Fire, GameFile, 21),
                (modifiers[0].Amount, modifiers[0].Context.Single(), modifiers[0].File, modifiers[0].LineNumber));
            Expect.Equal((false, true), (modifiers[0].Varies, modifiers[1].Varies));

            _world.Tooltip(default, Thorns); // The library reuses the first one's memory.
            Expect.Contains($"\n  Requires strength >= 18 [Too weak]  ({GameFile}:20)\n", tooltip.Print());
            Expect.Equal(Thorns, _world.Tooltip(_world.Apply(_hero, Thorns)).Subject);
            Line aura = _world.Tooltip(_hero, Game.Effect("song")).Children.Single();
            Expect.Equal((LineRole.Aura, "+1 Damage"), (aura.Role, aura.Children.Single().Text));
        }

        public void AReplicaSaysWhatRestsOnASecret()
        {
            using var replica = new World(Game, new WorldOptions { IsReplica = true });
            Instance mighty = _world.Apply(_hero, Game.Effect("mighty"));
            Client client = _world.AddClient();
            _world.Show(client, _hero);
            _world.Share(Strength, Audience.Owner);
            replica.ReadUpdate(_world.WriteUpdate(client));
            Expect.Equal((false, true), (_world.Inspect(mighty).RestsOnSecret, replica.Inspect(mighty).RestsOnSecret));
        }

        public void RefusesWithData()
        {
            Refusal weak = Expect.Throws<StatwrightException>(() => _world.Apply(_hero, Ruby)).Refusal!;
            Expect.Equal((RefusalKind.Requirement, Ruby, "Too weak"), (weak.Kind, weak.Effect, weak.Reason));
            using Preview preview = _world.BeginPreview();
            preview.IgnoreRequirements();
            Instance worn = _world.Apply(_hero, Ruby);
            _world.TryApply(_hero, Ruby, out _);
            Refusal full = _world.LastError!.Refusal!;
            Expect.Equal((RefusalKind.Slot, "finger", worn), (full.Kind, full.Slot!.Name, full.Instance));
        }

        public void RollsLootAndLimitsModifiers()
        {
            Arg[] rolled = _world.RollArguments(Ruby, 1234);
            Expect.Equal(rolled[0], _world.RollArguments(Ruby, 1234)[0]);
            Expect.Equal(false, rolled[0].Equals(_world.RollArguments(Ruby, 1235)[0]));
            _world.Set(_hero, Strength, 18);
            _world.Apply(_hero, Ruby, rolled);

            Instance embers = _world.AddModifiers(_hero, new Modifier(Damage, ModifierOperator.Add, 100, "").When(Fire));
            Expect.Equal(20, _world.Get(_hero, Damage));
            Expect.Equal(20 + (rolled[0].Value.Number + 100), _world.Get(_hero, Damage, Fire));
            Expect.Equal(Fire, _world.Modifiers(embers).Single().Context.Single());
        }

        public void LoadsUnderOtherRules()
        {
            Rules frail = Rules.Load(GameFile, new LoadOptions { Selection = "+frail" });
            using var other = new World(frail);
            Expect.Fails(Status.BadSave, () => other.Load(_world.Save(), Misfits.SameRules));
            _world.Set(_hero, Strength, 18);
            _world.Reload(frail, Misfits.Clamp);
            Expect.Equal((12.0, false), (_world.Get(_hero, Strength), frail.Fingerprint == Game.Fingerprint));
        }

        public static void ReadsAnEnumAsTheNewRulesHaveIt()
        {
            Rules before = Rules.Parse("enum mood { calm, wild }\ninput mood: mood = calm");
            using var world = new World(before);
            Entity orc = world.Create(before.Kind("entity"));
            world.Reload(Rules.Parse("enum mood { wild, calm }\ninput mood: mood = calm"));
            Expect.Equal("calm", world.GetEnum(orc, before.Member("mood"))!.Name);
        }

        public static void Translates()
        {
            var options = new LoadOptions { Translation = "msgctxt \"effect ruby\"\nmsgid \"Ruby ring\"\nmsgstr \"紅玉\"\n" };
            Rules translated = Rules.Load(GameFile, options);
            Expect.Equal(("紅玉", Game.Fingerprint), (translated.Effect("ruby").Label, translated.Fingerprint));
        }
    }
}
