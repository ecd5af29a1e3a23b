using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using System.Threading;

namespace Statwright.Tests
{
    // The engine has its own tests. These show that every call and every field of a struct crosses the boundary right.
    internal sealed class BindingTests : IDisposable
    {
        private const string GameFile = "tests/unit/game.stat";
        private static readonly Rules Game = Rules.Load(GameFile);
        private static readonly Kind Creature = Game.Kind("creature");
        private static readonly Member Strength = Game.Member("strength"), MaxHp = Game.Member("max_hp"),
            Hp = Game.Member("hp");
        private static readonly Member Aim = Game.Member("aim"), Defense = Game.Member("defense"),
            Damage = Game.Member("damage");
        private static readonly Effect Helmet = Game.Effect("helmet"), Poison = Game.Effect("poison"),
            Fever = Game.Effect("fever");
        private static readonly GameEvent Struck = Game.Event("struck");
        private static readonly GameAction Hit = Game.Action("hit");
        private static readonly Parameter Bonus = Helmet.Parameter("bonus"), Amount = Struck.Parameter("amount");
        private static readonly Parameter Distance = Aim.Parameter("distance"), A = Hit.Parameter("a"),
            D = Hit.Parameter("d");

        private readonly World _world =
            new World(Game, new WorldOptions { Seed = 7, Notices = NoticeKinds.Ended | NoticeKinds.Event });
        private readonly Entity _orc;

        public BindingTests() => _orc = _world.Create(Creature);

        void IDisposable.Dispose() => _world.Dispose();

        public void DescribesThePack()
        {
            Expect.Equal(("game", "Test game", false, GameFile),
                (Game.Name, Game.Title, Game.CountsTurns, Game.Files[0]));
            Expect.Equal(("Might", "Raw power.", GameFile, 17),
                (Strength.Label, Strength.Doc, Strength.File, Strength.Line));
            Expect.Equal((MemberForm.Input, StatType.Number, true), (Strength.Form, Strength.Type, Strength.IsWhole));
            Expect.Equal(new Extent(1, 30), Strength.Limits);
            Expect.Equal(Creature, Game.Member("owner").TypeOf);
            Expect.Equal((Creature, Creature, Creature),
                (Game.Kind("hero").Parent, Game.Preset("wolf").Kind, Helmet.Bearer));
            Expect.Equal(Strength, _world.KindOf(_orc)!.Member("strength"));
            Expect.Equal(true, Game.Effect("gear").IsAbstract);
            Expect.Names("helmet shield", Game.Effect("gear").Family);
            Expect.Names("rising peak", Fever.Phases);
            Expect.Names("amount attacker", Struck.Parameters);
            Expect.Equal((2.0, 2.0), (Game.Enum("element")["acid"].Value, Game.Constant("per_point").Value));
            Expect.Equal("25%", Game.Member("dodge").Format(0.25));
            Expect.Equal(null, Game.Find<Effect>("typo"));
            Expect.Contains("typo", Expect.Throws<KeyNotFoundException>(() => Game.Effect("typo")).Message);
        }

        public static void RulesReadOnlyTheirOwnFolder()
        {
            var files = new Dictionary<string, string>
            {
                ["mod/pack.stat"] = "use \"../private/notes.stat\"",
                ["private/notes.stat"] = "input secret = 1",
            };
            var options = new LoadOptions { Read = (path, _) => Encoding.UTF8.GetBytes(files[path]) };
            var refusal = Expect.Throws<StatwrightException>(() => Rules.Load("mod", options));
            Expect.Contains("outside the folders", refusal.Diagnostics[0].Message);
            options.Folders.Add("private");
            Expect.Equal("secret", Rules.Load("mod", options).Member("secret").Name);
        }

        public static void WorkAndMemoryAreLimited()
        {
            Rules rules = Rules.Parse("input x = 0\neffect heavy { on start { repeat 100 { x = 10000d6 } } }");
            using var world = new World(rules, new WorldOptions { WorkBudget = 80_000, MemoryLimit = 1 << 20 });
            Entity orc = world.Create(rules.Kind("entity"));
            Expect.Fails(Status.Budget, () => world.Apply(orc, rules.Effect("heavy")));
            Expect.Contains("10000 steps", world.LastError!.Message);
            Expect.Fails(Status.Memory, () =>
            {
                for (int i = 0; i < 1 << 20; ++i) world.Create(rules.Kind("entity"));
            });
            Expect.Contains("limit of 1 MiB", world.LastError!.Message);
        }

        public void LoadsInEveryWay()
        {
            Rules tough =
                Rules.Load(GameFile, new LoadOptions { Selection = "+tough", Folders = { "packs", "tests" } });
            Expect.Equal(true, tough.Find<Variant>("tough")!.IsApplied);
            Expect.Fails(Status.BadRules, () => Rules.Load(GameFile, new LoadOptions { Folders = { "packs" } }));

            byte[] file = Encoding.UTF8.GetBytes("input kraft \"Stärke\" = 1");
            var archive = new LoadOptions { Read = (path, inPack) => path == "base/pack.stat" && inPack ? file : null };
            Expect.Equal("Stärke", Rules.Parse("use base", archive).Member("kraft").Label);
            Expect.Fails(Status.BadRules, () => Rules.Parse("use other", archive));
            Expect.Throws<IOException>(() =>
                Rules.Load("a.stat", new LoadOptions { Read = (_, _) => throw new IOException() }));

            const string typos = "input level = 1\nstat a = levl\nstat b = nope";
            var named = new LoadOptions { Name = "bad.stat" };
            var broken = Expect.Throws<StatwrightException>(() => Rules.Parse(typos, named));
            Diagnostic first = broken.Diagnostics[0];
            Expect.Equal((2, "bad.stat", 2, 10), (broken.Diagnostics.Count, first.File, first.Line, first.Column));
            Expect.Contains("level", first.Hint);

            _world.Reload(tough);
            Expect.Equal(30, _world.Get(_orc, MaxHp));
        }

        public void ReadsAndWrites()
        {
            Member owner = Game.Member("owner"), asleep = Game.Member("asleep"), mood = Game.Member("mood");
            Constant wild = Game.Enum("stance")["wild"];
            Entity wolf = _world.Create(Game.Preset("wolf"), owner.Is(_orc), asleep.Is(true), mood.Is(wild));
            Expect.Equal((_orc, true, 1.0),
                (_world.GetEntity(wolf, owner), _world.GetBool(wolf, asleep), _world.Get(wolf, mood)));
            _world.Set(_world.WorldEntity, Game.Member("depth"), 4);
            Expect.Equal((5.0, 6.0), (_world.Get(wolf, Defense), _world.GetBase(wolf, Strength)));
            Expect.Equal(25, _world.Get(wolf, Aim, Distance.Is(4)));
            Expect.Equal(new Extent(0, 12), _world.GetBounds(wolf, Hp));

            Entity[] both = _world.Entities();
            double[] values = { 3, 4 };
            _world.Set(both, Strength, values);
            _world.Get(both, MaxHp, values);
            Expect.Equal((6.0, 8.0), (values[0], values[1]));

            _world.Reseed(1);
            double roll = _world.Roll(wolf, Damage);
            _world.Reseed(1);
            Expect.Equal((roll, true), (_world.Roll(wolf, Damage), roll >= 5 && roll <= 10));

            _world.SetUserData(wolf, ulong.MaxValue);
            Expect.Equal(ulong.MaxValue, _world.GetUserData(wolf));
            _world.Destroy(wolf);
            Expect.Equal((false, true), (_world.Exists(wolf), _world.Exists(_orc)));
            Expect.Fails(Status.Stale, () => _world.Get(wolf, Hp));
            Expect.Fails(Status.Fault, () => _world.Set(_orc, Strength, 31));
        }

        public void AppliesAndInspects()
        {
            Entity snake = _world.Create(Creature);
            Instance bite = _world.Apply(_orc, Poison, stackalloc Arg[] { Poison.Parameter("stacks").Is(2) }, snake);
            Instance heat = _world.Apply(_orc, Fever);
            Instance cap = _world.Apply(_orc, Helmet, Bonus.Is(3));
            _world.Advance(3.5);
            InstanceInfo info = _world.Inspect(bite);
            Expect.Equal((Poison, _orc, snake, 2, true),
                (info.Effect, info.Bearer, info.Source, info.Stacks, info.IsActive));
            Expect.Equal((3.5, 2.5, 3.5), (info.Elapsed, info.Remaining, _world.Now));
            Expect.Equal("peak", _world.Inspect(heat).Phase!.Name);

            _world.Set(cap, Bonus, 5);
            _world.SetRemaining(bite, 1);
            Expect.Equal((5.0, 1.0), (_world.Get(cap, Bonus), _world.Inspect(bite).Remaining));
            Expect.Equal(false, _world.TryApply(_orc, Helmet, out _));
            Expect.Contains("head", _world.LastError!.Message);
            Expect.Fails(Status.Refused, () => _world.Apply(_orc, Helmet));
            Expect.Equal((1, 1), (_world.RemoveAll(_orc, source: snake), _world.RemoveAll(_orc, Fever)));
            Expect.Equal((cap, false), (_world.Instances(_orc)[0], _world.Exists(heat)));
        }

        public void ExplainsTheHostsModifiers()
        {
            _world.Apply(_orc, Helmet, Bonus.Is(3));
            Modifier[] made =
            {
                new Modifier(Defense, ModifierOperator.Add, 10, "Bär", Game.Layer("items")),
                new Modifier(Aim, ModifierOperator.Set, 1, "Blind", Game.Layer("override"), 3),
            };
            Instance loot = _world.AddModifiers(_orc, made);
            Expect.Equal((made[0], made[1]), (_world.Modifiers(loot)[0], _world.Modifiers(loot)[1]));

            Line whole = _world.Explain(_orc, Defense);
            Expect.Equal(("23", "strength + world.depth", _orc),
                (whole.Shown, whole.Children[0].Formula, whole.Entity));
            Expect.Equal(("Bär", loot), (whole.Children[1].Children[0].Label, whole.Children[1].Children[0].Instance));
            Line cap = whole.Children[1].Children[1];
            Expect.Equal((LineRole.Modifier, ModifierOperator.Add, "helmet", "bonus = 3"),
                (cap.Role, cap.Operator, cap.Name, cap.Parameters));
            Expect.Equal((21.0, 4.0, 2.0, 23.0), (cap.Before.Low, cap.Amount.Low, cap.Counted.Low, cap.After.High));
            Expect.Equal((1, 1, true, double.PositiveInfinity), (cap.Rank, cap.Stacks, cap.Applied, cap.Remaining));
            Expect.Equal((false, "asleep"), (whole.Children[2].Applied, whole.Children[2].Condition));
            Expect.Equal(new Extent(11, 16), _world.Explain(_orc, Damage).After);
        }

        public void EmitsCallsAndPolls()
        {
            _world.SetUserData(_orc, 42);
            _world.Apply(_orc, Game.Effect("shield"));
            Expect.Equal(4, _world.Emit(_orc, Struck, Amount.Is(8))[Amount].Number);
            Expect.Equal(true, _world.Emit(_orc, Struck, Amount.Is(51)).IsCancelled);
            _world.TryPoll(out Notice notice);
            Expect.Equal((NoticeKinds.Event, _orc, 42UL, 4.0),
                (notice.Kind, notice.Entity, notice.UserData, notice.Outcome[Amount].Number));
            _world.TryPoll(out _);

            GameAction summon = Game.Action("summon");
            GameFunction edge = Game.Function("edge");
            Entity imp = _world.Call(summon, summon.Parameter("master").Is(_orc)).AsEntity;
            Expect.Equal(4, _world.Call(edge, edge.Parameter("a").Is(imp), edge.Parameter("d").Is(_orc)).Number);
            _world.Watch(imp, Strength);
            _world.Advance(11);
            _world.TryPoll(out notice);
            Expect.Equal((NoticeKinds.Ended, EndReason.Expired, "rage", 10.0),
                (notice.Kind, notice.Reason, notice.Subject!.Name, notice.Time));
            _world.TryPoll(out notice);
            Expect.Equal((14.0, 10.0), (notice.Before, notice.After));
            _world.Unwatch(imp, Strength);
            _world.Set(imp, Strength, 1);
            Expect.Equal(false, _world.TryPoll(out _));

            _world.Set(imp, Game.Member("asleep"), true);
            Expect.Equal(false, _world.TryCall(Hit, out _, stackalloc Arg[] { A.Is(imp), D.Is(_orc) }));
            _world.Set(imp, Game.Member("share"), 0);
            _world.Apply(imp, Game.Effect("tithe"));
            _world.Advance(1);
            _world.TryPoll(out notice);
            Expect.Contains("6 / share", notice.Fault!.Text);
        }

        public void UndoesScopesOnce()
        {
            ulong before = _world.Hash();
            using (Batch outer = _world.BeginBatch())
            {
                _world.Apply(_orc, Helmet);
                Preview inner = _world.BeginPreview();
                Expect.Throws<InvalidOperationException>(outer.Commit);
                inner.Dispose();
                inner.Dispose();
                Expect.Equal(30, _world.Get(_orc, MaxHp));
                _world.BeginPreview();
            }
            Expect.Equal(before, _world.Hash());
        }

        public void RestoresAndLoads()
        {
            using var snapshot = new Snapshot();
            _world.Take(snapshot);
            ulong before = _world.Hash();
            Entity twin = _world.LoadEntity(_world.Save(_orc));
            Expect.Equal(20, _world.Get(twin, Hp));
            _world.Restore(snapshot);
            Expect.Equal((before, true), (_world.Hash(), snapshot.Size > 0));
            Expect.Fails(Status.BadSave, () => _world.Load(_world.Save().AsSpan(1)));

            Rules smaller = Rules.Parse("kind creature { input strength = 1 }");
            Expect.Fails(Status.BadSave, () => _world.Reload(smaller));
            _world.Reload(smaller, Misfits.Drop);
            Expect.Contains("hp", string.Concat(_world.LastMisfits()));

            Rules frozen = Rules.Load("tests/unit/saves/rules.stat");
            _world.Reload(frozen, Misfits.Drop);
            _world.Load(File.ReadAllBytes("tests/unit/saves/world-1.save"));
            Expect.Equal(28, _world.Get(_world.Entities()[1], frozen.Member("hp")));
        }

        public void KnowsItsLimitsAndItsEnd()
        {
            var world = new World(Game, new WorldOptions { FiringLimit = 5 });
            world.Apply(world.Create(Creature), Game.Effect("tithe"));
            Expect.Equal(false, world.Advance(100));
            world.Dispose();
            world.Dispose();
            Expect.Throws<ObjectDisposedException>(() => world.Get(_orc, Hp));
            Expect.Throws<ObjectDisposedException>(() => world.Exists(_orc));
            Expect.Equal(20, _world.Get(_orc, Hp));
        }

        public void AFrameMakesNoGarbage()
        {
            using var snapshot = new Snapshot();
            _world.Watch(_orc, Hp);
            Frame(snapshot);
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 1000; ++i) Frame(snapshot);
            Expect.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);

            _world.Explain(_orc, Hp);
            Expect.Equal(true, GC.GetAllocatedBytesForCurrentThread() > before);
        }

        public void CallsTheTools()
        {
            const string sheet =
                "{\"command\": \"eval\", \"pack\": \"" + GameFile + "\", \"formula\": \"wolf.max_hp\"}";
            Expect.Contains("\"value\":12", Tools.Call(sheet, new LoadOptions()));
            Expect.Contains("\"ok\":false", Tools.Call(sheet));
            Expect.Contains("\"exit_code\":2", Tools.Call("{"));

            const string duel =
                "{\"command\": \"odds\", \"pack\": \"shattered\", \"formula\": \"duel(veteran, golem)\"}";
            using var cancelling = new CancellationTokenSource();
            Expect.Contains("\"ok\":false", Tools.Call(duel, null, new Reporter(cancelling.Cancel), cancelling.Token));
            Expect.Equal(true, cancelling.IsCancellationRequested);
            Expect.Throws<IOException>(() => Tools.Call(duel, null, new Reporter(() => throw new IOException())));
            Expect.Equal(20, _world.Get(_orc, Hp));
        }

        private void Frame(Snapshot snapshot)
        {
            Entity imp = _world.Create(Creature, stackalloc Arg[] { Strength.Is(3) });
            Span<Entity> crowd = stackalloc Entity[2];
            Span<double> values = stackalloc double[2];
            Span<Instance> worn = stackalloc Instance[1];
            _world.Entities(crowd);
            _world.Get(crowd, Strength, values);
            _world.Set(crowd, Strength, values);
            _world.Set(_orc, Hp, _world.GetBounds(_orc, Hp).High);
            _world.Get(_orc, Aim,
                Distance.Is(_world.Get(_orc, MaxHp) + _world.GetBase(_orc, Strength) + _world.Roll(_orc, Damage)));
            using (Batch batch = _world.BeginBatch())
            {
                _world.Apply(imp, Helmet, stackalloc Arg[] { Bonus.Is(2) });
                batch.Commit();
            }
            using (_world.BeginPreview()) _world.Apply(imp, Fever);
            _world.Instances(imp, worn);
            _world.Inspect(worn[0]);
            _world.Remove(worn[0]);
            _world.Emit(imp, Struck);
            _world.Call(Hit, stackalloc Arg[] { A.Is(imp), D.Is(_orc) });
            _world.Destroy(imp);
            _world.Advance(1.0 / 60);
            int notices = 0;
            while (_world.TryPoll(out Notice notice)) notices += notice.Subject == Struck ? 1 : 0;
            if (notices != 2) throw new InvalidOperationException("the frame did not run");
            _world.Take(snapshot);
            _world.Restore(snapshot);
            _world.Hash();
        }

        private sealed class Reporter : IProgress<ToolsProgress>
        {
            private readonly Action _onReport;

            public Reporter(Action onReport) => _onReport = onReport;

            public void Report(ToolsProgress value) => _onReport();
        }
    }
}
