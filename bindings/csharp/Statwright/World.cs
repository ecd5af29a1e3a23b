#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Statwright
{
    /// <summary>A zero takes the default.</summary>
    public sealed class WorldOptions
    {
        public ulong Seed { get; set; }

        /// <summary>What to queue besides watched changes, faults, overflow and overfull slots.</summary>
        public NoticeKinds Notices { get; set; }

        /// <summary>By default the queue grows, up to a quarter of <see cref="MemoryLimit"/>.</summary>
        public uint NoticeCapacity { get; set; }
        public ulong StatementBudget { get; set; }
        public ulong FiringLimit { get; set; }

        /// <summary>Steps for all that one call does. By default a billion, which is a few seconds.</summary>
        public ulong WorkBudget { get; set; }

        /// <summary>Bytes. By default 1 GiB.</summary>
        public ulong MemoryLimit { get; set; }

        /// <summary>It is a client's copy of a server's world.</summary>
        public bool IsReplica { get; set; }
    }

    /// <summary>
    /// Entities, their effects, a clock and a random generator. It belongs to one thread at a time, for reads too.
    /// A call that fails throws <see cref="StatwrightException"/> and changes nothing.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        // Not a SafeHandle, whose counting would cost more than a read does. Check and Alive keep the finalizer away.
        private IntPtr _world;

        public World(Rules rules, WorldOptions? options = null)
        {
            options ??= new WorldOptions();
            var native = new NativeWorldOptions
            {
                Size = (uint)sizeof(NativeWorldOptions),
                Seed = options.Seed,
                Notices = (uint)options.Notices,
                NoticeCapacity = options.NoticeCapacity,
                StatementBudget = options.StatementBudget,
                FiringLimit = options.FiringLimit,
                WorkBudget = options.WorkBudget,
                MemoryLimit = options.MemoryLimit,
                Replica = options.IsReplica ? (byte)1 : (byte)0,
            };
            Rules = rules;
            _world = Native.sw_world_new(rules.Handle, &native);
            if (LastError is Diagnostic error)
            {
                Dispose();
                throw new StatwrightException(error.Status, new[] { error });
            }
        }

        ~World() => Native.sw_world_free(_world);

        public Rules Rules { get; private set; }

        /// <summary>Why the latest failed call failed, such as the refusal of a Try method; null if none has.</summary>
        public Diagnostic? LastError
        {
            get
            {
                NativeDiagnostic* error = Native.sw_error(_world);
                return Alive(error == null ? null : new Diagnostic(error, Rules));
            }
        }

        /// <summary>The one entity that has the members of <c>world { ... }</c>.</summary>
        public Entity WorldEntity => Alive(new Entity(Native.sw_world_entity(_world)));

        public void Dispose()
        {
            Native.sw_world_free(_world);
            _world = IntPtr.Zero;
            GC.SuppressFinalize(this);
        }

        public Entity Create(Kind kind, ReadOnlySpan<Arg> args) => Create(kind.Id, args);
        public Entity Create(Kind kind, params Arg[] args) => Create(kind.Id, args);
        public Entity Create(Preset preset, ReadOnlySpan<Arg> args) => Create(preset.Id, args);
        public Entity Create(Preset preset, params Arg[] args) => Create(preset.Id, args);
        public void Destroy(Entity entity) => Check(Native.sw_destroy(_world, entity.Handle));
        public bool Exists(Entity entity) => Alive(Native.sw_exists(_world, entity.Handle) != 0);

        /// <summary>Null if it is gone.</summary>
        public Kind? KindOf(Entity entity) => Alive((Kind?)Rules.Describe(Native.sw_kind_of(_world, entity.Handle)));

        /// <summary>Writes as many as fit, oldest first, and gives how many there are.</summary>
        public int Entities(Span<Entity> entities, Kind? kind = null)
        {
            UIntPtr count;
            fixed (Entity* first = entities)
            {
                Check(Native.sw_list_entities(_world, kind?.Id ?? Native.Any, first, (UIntPtr)entities.Length, &count));
            }
            return (int)count;
        }

        public Entity[] Entities(Kind? kind = null)
        {
            var entities = new Entity[Entities(Span<Entity>.Empty, kind)];
            Entities(entities, kind);
            return entities;
        }

        /// <summary>64 bits of your own. They are saved, and come with its notices.</summary>
        public void SetUserData(Entity entity, ulong data) =>
            Check(Native.sw_set_user_data(_world, entity.Handle, data));

        public ulong GetUserData(Entity entity) => GetUserData(entity.Handle);

        /// <summary>Never draws, so it does not take a roll.</summary>
        public double Get(Entity entity, Member member) => Get(entity.Handle, member.Id);

        /// <summary>False on a replica that may not know it.</summary>
        public bool TryGet(Entity entity, Member member, out double value)
        {
            fixed (double* into = &value)
            {
                return Check(Native.sw_get(_world, entity.Handle, member.Id, into), Status.Hidden);
            }
        }

        public bool GetBool(Entity entity, Member member) => Get(entity, member) != 0;
        public Entity GetEntity(Entity entity, Member member) => new Value(Get(entity, member)).AsEntity;
        public Dice GetDice(Entity entity, Member member) => new Value(Get(entity, member)).AsDice;
        public Constant? GetEnum(Entity entity, Member member) => Present(member).ToEnum(Get(entity, member));
        public Effect? GetEffect(Entity entity, Member member) => Present(member).ToEffect(Get(entity, member));

        /// <summary>A stat in a context, as in <c>accuracy(distance = 3)</c>.</summary>
        public double Get(Entity entity, Member member, ReadOnlySpan<Arg> context)
        {
            double value;
            fixed (Arg* first = &First(context))
            {
                Check(Native.sw_get_with(_world, entity.Handle, member.Id, first, (UIntPtr)context.Length, &value));
            }
            return value;
        }

        public double Get(Entity entity, Member member, Arg context) =>
            Get(entity, member, new ReadOnlySpan<Arg>(&context, 1));

        /// <summary>An input's stored value, before any step or modifier.</summary>
        public double GetBase(Entity entity, Member member)
        {
            double value;
            Check(Native.sw_get_base(_world, entity.Handle, member.Id, &value));
            return value;
        }

        public Extent GetBounds(Entity entity, Member pool)
        {
            double low, high;
            Check(Native.sw_get_bounds(_world, entity.Handle, pool.Id, &low, &high));
            return new Extent(low, high);
        }

        public double Roll(Entity entity, Member member, ReadOnlySpan<Arg> context = default)
        {
            double value;
            fixed (Arg* first = &First(context))
            {
                Check(Native.sw_roll(_world, entity.Handle, member.Id, first, (UIntPtr)context.Length, &value));
            }
            return value;
        }

        public void Reseed(ulong seed) => Check(Native.sw_reseed(_world, seed));

        public void Set(Entity entity, Member member, Value value) =>
            Check(Native.sw_set(_world, entity.Handle, member.Id, value.Number));

        /// <summary>Writes as many of a <c>many</c> link's entities as fit, and gives how many there are.</summary>
        public int Linked(Entity entity, Member link, Span<Entity> entities)
        {
            UIntPtr count;
            fixed (Entity* first = entities)
            {
                Check(Native.sw_list_linked(_world, entity.Handle, link.Id, first, (UIntPtr)entities.Length, &count));
            }
            return (int)count;
        }

        public Entity[] Linked(Entity entity, Member link)
        {
            var entities = new Entity[Linked(entity, link, Span<Entity>.Empty)];
            Linked(entity, link, entities);
            return entities;
        }

        /// <summary>The <c>+=</c> of a stored list.</summary>
        public void Link(Entity entity, Member link, Entity other) =>
            Check(Native.sw_link(_world, entity.Handle, link.Id, other.Handle));

        public void Unlink(Entity entity, Member link, Entity other) =>
            Check(Native.sw_unlink(_world, entity.Handle, link.Id, other.Handle));

        /// <summary>One native call for a whole crowd.</summary>
        public void Get(ReadOnlySpan<Entity> entities, Member member, Span<double> values)
        {
            if (values.Length != entities.Length)
            {
                throw new ArgumentException("Each entity needs one value.", nameof(values));
            }
            fixed (Entity* first = &First(entities))
            fixed (double* into = values)
            {
                Check(Native.sw_get_many(_world, first, (UIntPtr)entities.Length, member.Id, into));
            }
        }

        /// <summary>One operation for a whole crowd.</summary>
        public void Set(ReadOnlySpan<Entity> entities, Member member, ReadOnlySpan<double> values)
        {
            if (values.Length != entities.Length)
            {
                throw new ArgumentException("Each entity needs one value.", nameof(values));
            }
            fixed (Entity* first = &First(entities))
            fixed (double* from = &First(values))
            {
                Check(Native.sw_set_many(_world, first, (UIntPtr)entities.Length, member.Id, from));
            }
        }

        // In place of a read-only span's indexer and pinning, whose signatures differ in Debian's build of Mono.
        private static ref T First<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        // A member outlives a reload, which may move the choices that its values stand for.
        private Member Present(Member member) => (Member?)Rules.Describe(member.Id) ?? member;

        private ulong GetUserData(ulong handle)
        {
            ulong data;
            Check(Native.sw_get_user_data(_world, handle, &data));
            return data;
        }

        private Entity Create(ulong id, ReadOnlySpan<Arg> args)
        {
            Entity entity;
            fixed (Arg* first = &First(args)) Check(Native.sw_create(_world, id, first, (UIntPtr)args.Length, &entity));
            return entity;
        }

        private double Get(ulong handle, ulong id)
        {
            double value;
            Check(Native.sw_get(_world, handle, id, &value));
            return value;
        }

        private void Check(Status status)
        {
            if (status != Status.Ok) throw new StatwrightException(status, new[] { LastError! });
            GC.KeepAlive(this);
        }

        // False for the one failure that the caller expects.
        private bool Check(Status status, Status expected)
        {
            if (status == expected) return false;
            Check(status);
            return true;
        }

        private T Alive<T>(T result) =>
            _world != IntPtr.Zero ? result : throw new ObjectDisposedException(nameof(World));
    }
}
