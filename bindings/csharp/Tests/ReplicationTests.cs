using System;
using System.Collections.Generic;
using CampRules;

namespace Statwright.Tests
{
    internal sealed class ReplicationTests : IDisposable
    {
        private static readonly Rules Camp = Rules.Load("tests/bindings/before.stat");
        private static readonly Names Game = Names.Bind(Camp);

        private readonly World _server = new World(Camp);
        private readonly World _replica = new World(Camp, new WorldOptions { IsReplica = true });
        private readonly Client _client;
        private readonly Entity _orc;

        public ReplicationTests()
        {
            _orc = _server.Create(Game.Creature);
            _client = _server.AddClient(NoticeKinds.Started);
            _server.Show(_client, _orc, Sight.Owned);
            Exchange();
        }

        void IDisposable.Dispose()
        {
            _server.Dispose();
            _replica.Dispose();
        }

        public void ShowsEachClientItsShare()
        {
            Entity wolf = _server.Create(Game.Presets.Wolf);
            _server.Share(Game.Creature.Strength, Audience.Owner);
            _server.ShowOthers(_client);
            Exchange();
            Expect.Equal((true, 10.0), (_replica.TryGet(_orc, Game.Creature.Strength, out double strength), strength));
            Expect.Equal(false, _replica.TryGet(wolf, Game.Creature.Strength, out _));

            _server.Subscribe(_client, Game.Creature.Hp);
            _server.Subscribe(_client, Game.Events.Rested);
            Game.Effects.Haste.Apply(_server, _orc);
            Game.Creature.Hp.Set(_server, _orc, 7);
            Game.Events.Rested.Emit(_server, _orc);
            Expect.Equal("Started Stored Event", string.Join(" ", Exchange().ConvertAll(notice => notice.Kind)));
            _server.Unsubscribe(_client, Game.Creature.Hp);
            _server.Unsubscribe(_client, Game.Events.Rested);
            Game.Creature.Hp.Set(_server, _orc, 6);
            Game.Events.Rested.Emit(_server, _orc);
            Expect.Equal((0, 6.0), (Exchange().Count, Game.Creature.Hp.Get(_replica, _orc)));
        }

        public void RetractsAPredictionThatIsDeclined()
        {
            var struck = Game.Actions.Struck;
            _server.Subscribe(_client, Game.Events.Struck);
            Exchange();
            ulong number = _replica.Predict(struck, struck.Args(new() { Target = _orc }))!.Value;
            Exchange();
            Request request = _server.NextRequest(_client)!;
            Expect.Equal((true, _orc), (struck.Parameters.Target.TryRead(request, out Entity target), target));
            Expect.Equal(false, struck.Parameters.Operator.TryRead(request, out _));
            Expect.Equal((null, null), (_server.Answer(_client, allowed: false), _server.NextRequest(_client)));
            Notice notice = Exchange()[0];
            Expect.Equal((NoticeKinds.Retracted, NoticeKinds.Event, number), (notice.Kind, notice.Foretold, notice.Request));
        }

        public void AnswersWithAResultOrARefusal()
        {
            Arg[] args = Game.Actions.Struck.Args(new() { Target = _orc });
            _replica.Ask(Game.Actions.Struck, args);
            _replica.Ask(Game.Actions.Struck, args);
            Exchange();
            Expect.Equal(5, _server.Answer(_client, allowed: true)!.Value.Number);
            Game.Creature.Asleep.Set(_server, _orc, true);
            Expect.Equal(null, _server.Answer(_client, allowed: true));
            Expect.Equal("1 0", string.Join(" ", Exchange().ConvertAll(notice => notice.After)));
            Expect.Equal(null, _replica.Predict(Game.Actions.Struck, args));
        }

        public void SurvivesARequestThatFails()
        {
            _replica.Ask(Game.Actions.Struck, Game.Actions.Struck.Args(new() { Target = _orc }));
            Exchange();
            _server.Show(_client, _orc, Sight.Unseen);
            Expect.Equal((null, Status.Hidden), (_server.Answer(_client, allowed: true), _server.LastError!.Status));
            Expect.Fails(Status.Invalid, () => _server.Answer(_client, allowed: true));
        }

        public void RefusesBadPackets()
        {
            Expect.Equal(false, _server.TryReadReply(_client, new byte[] { 1, 2, 3 }));
            Expect.Fails(Status.BadPacket, () => _replica.ReadUpdate(Array.Empty<byte>()));
            _server.RemoveClient(_client);
            Expect.Throws<StatwrightException>(() => _server.WriteUpdate(_client));
        }

        private List<Notice> Exchange()
        {
            _replica.ReadUpdate(_server.WriteUpdate(_client));
            _server.ReadReply(_client, _replica.WriteReply());
            var notices = new List<Notice>();
            while (_replica.TryPoll(out Notice notice)) notices.Add(notice);
            return notices;
        }
    }
}
