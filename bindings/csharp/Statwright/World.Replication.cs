#nullable enable
using System;
using System.Collections.Generic;

namespace Statwright
{
    /// <summary>What a server knows one of its clients by.</summary>
    public readonly struct Client : IEquatable<Client>
    {
        public Client(ulong handle) => Handle = handle;

        public ulong Handle { get; }

        public bool Equals(Client other) => Handle == other.Handle;
        public override bool Equals(object? obj) => obj is Client other && Equals(other);
        public override int GetHashCode() => Handle.GetHashCode();
        public override string ToString() => $"Client {Handle}";
        public static bool operator ==(Client left, Client right) => left.Equals(right);
        public static bool operator !=(Client left, Client right) => !left.Equals(right);
    }

    /// <summary>A client can ask for any action with any arguments, so check both.</summary>
    public sealed class Request
    {
        internal unsafe Request(Rules rules, NativeRequest* native)
        {
            Action = (GameAction)rules.Describe(native->Action)!;
            Args = new ReadOnlySpan<Arg>(native->Args, (int)native->Count).ToArray();
        }

        public GameAction Action { get; }

        /// <summary>Those that the client gave.</summary>
        public IReadOnlyList<Arg> Args { get; }

        /// <summary>Null if the client left it out, or asked for another action.</summary>
        public Value? this[Parameter parameter]
        {
            get
            {
                foreach (Arg arg in Args)
                {
                    if (arg.Id == parameter.Id) return arg.Value;
                }
                return null;
            }
        }
    }

    public sealed unsafe partial class World
    {
        private byte[] _packet = Array.Empty<byte>();

        /// <summary>It is sent these notices about the entities that it sees, which at first is only the world's own.</summary>
        public Client AddClient(NoticeKinds notices = NoticeKinds.None)
        {
            ulong client;
            Check(Native.sw_add_client(_world, (uint)notices, &client));
            return new Client(client);
        }

        public void RemoveClient(Client client) => Check(Native.sw_remove_client(_world, client.Handle));
        public void Subscribe(Client client, Member member) => Subscribe(client, member.Id, 1);
        public void Subscribe(Client client, GameEvent gameEvent) => Subscribe(client, gameEvent.Id, 1);
        public void Unsubscribe(Client client, Member member) => Subscribe(client, member.Id, 0);
        public void Unsubscribe(Client client, GameEvent gameEvent) => Subscribe(client, gameEvent.Id, 0);

        public void Show(Client client, Entity entity, Sight sight = Sight.Seen) =>
            Check(Native.sw_show(_world, client.Handle, entity.Handle, sight));

        /// <summary>For all entities, present and future, that Show has not named.</summary>
        public void ShowOthers(Client client, Sight sight = Sight.Seen) => Show(client, new Entity(Native.Any), sight);

        /// <summary>A member that you have not named goes to all who may know all that it is computed from.</summary>
        public void Share(Member member, Audience audience) => Check(Native.sw_share(_world, member.Id, audience));

        /// <summary>
        /// All that has changed since the last update that this client has acknowledged. The next packet that this
        /// world writes reuses its memory.
        /// </summary>
        public ArraySegment<byte> WriteUpdate(Client client)
        {
            NativeString bytes;
            Check(Native.sw_write_update(_world, client.Handle, &bytes));
            return Packet(bytes);
        }

        public void ReadReply(Client client, ReadOnlySpan<byte> packet)
        {
            if (!TryReadReply(client, packet)) Check(Status.BadPacket);
        }

        /// <summary>False if the packet is damaged or of other rules; <see cref="LastError"/> says which.</summary>
        public bool TryReadReply(Client client, ReadOnlySpan<byte> packet)
        {
            fixed (byte* first = &First(packet))
            {
                var bytes = new NativeString(first, packet.Length);
                return Check(Native.sw_read_reply(_world, client.Handle, bytes), Status.BadPacket);
            }
        }

        /// <summary>The client's oldest request that you have not answered, or null.</summary>
        public Request? NextRequest(Client client)
        {
            NativeRequest* request;
            Check(Native.sw_next_request(_world, client.Handle, &request));
            return Alive(request == null ? null : new Request(Rules, request));
        }

        /// <summary>
        /// Calls that request's action if it is allowed. Gives its result, or null if it was not carried out.
        /// The client chose the arguments, so no failure of the action throws; <see cref="LastError"/> tells of it.
        /// </summary>
        public Value? Answer(Client client, bool allowed)
        {
            NativeRequest* request;
            Check(Native.sw_next_request(_world, client.Handle, &request));
            double result;
            Status status = Native.sw_answer(_world, client.Handle, allowed ? (byte)1 : (byte)0, &result);
            if (request == null) Check(status);
            return Alive(status == Status.Ok && allowed ? new Value(result) : (Value?)null);
        }

        public void ReadUpdate(ReadOnlySpan<byte> packet)
        {
            if (!TryReadUpdate(packet)) Check(Status.BadPacket);
        }

        /// <summary>False if the packet is damaged or of other rules; <see cref="LastError"/> says which.</summary>
        public bool TryReadUpdate(ReadOnlySpan<byte> packet)
        {
            fixed (byte* first = &First(packet))
            {
                return Check(Native.sw_read_update(_world, new NativeString(first, packet.Length)), Status.BadPacket);
            }
        }

        /// <summary>The next packet that this world writes reuses its memory.</summary>
        public ArraySegment<byte> WriteReply()
        {
            NativeString bytes;
            Check(Native.sw_write_reply(_world, &bytes));
            return Packet(bytes);
        }

        /// <summary>Puts a request into each reply until it is answered, and gives its number.</summary>
        public ulong Ask(GameAction action, params Arg[] args) => Ask(action, args, predict: 0)!.Value;

        /// <summary>The same, and the action also runs here at once. If the rules refuse it, this gives null.</summary>
        public ulong? Predict(GameAction action, params Arg[] args) => Ask(action, args, predict: 1);

        private ulong? Ask(GameAction action, Arg[] args, byte predict)
        {
            ulong request;
            fixed (Arg* first = args)
            {
                Status status = Native.sw_ask(_world, action.Id, first, (UIntPtr)args.Length, predict, &request);
                return Check(status, Status.Refused) ? request : (ulong?)null;
            }
        }

        private void Subscribe(Client client, ulong id, byte wanted) =>
            Check(Native.sw_subscribe_client(_world, client.Handle, id, wanted));

        private ArraySegment<byte> Packet(NativeString bytes)
        {
            int size = (int)bytes.Size;
            if (_packet.Length < size) _packet = new byte[Math.Max(size, 2 * _packet.Length)];
            bytes.Bytes.CopyTo(_packet);
            return Alive(new ArraySegment<byte>(_packet, 0, size));
        }
    }
}
