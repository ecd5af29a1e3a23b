#nullable enable
using System;

namespace Statwright
{
    /// <summary>
    /// An event as its handlers left it. The next Emit or TryPoll, whichever gave it, reuses its memory.
    /// </summary>
    public readonly struct Outcome
    {
        internal unsafe Outcome(NativeOutcome* native, ref Arg[] buffer)
        {
            int count = (int)native->Count;
            if (buffer.Length < count) buffer = new Arg[count];
            new ReadOnlySpan<Arg>(native->Args, count).CopyTo(buffer);
            Args = new ArraySegment<Arg>(buffer, 0, count);
            IsCancelled = native->Cancelled != 0;
        }

        public ArraySegment<Arg> Args { get; }
        public bool IsCancelled { get; }

        public Value this[Parameter parameter]
        {
            get
            {
                for (int i = 0; i < Args.Count; ++i)
                {
                    if (Args[i].Id == parameter.Id) return Args[i].Value;
                }
                throw new ArgumentException($"`{parameter}` is not a parameter of this event.", nameof(parameter));
            }
        }
    }

    public readonly struct Notice
    {
        private readonly NativeNotice _native;

        internal unsafe Notice(Rules rules, NativeNotice* native, ref Arg[] buffer)
        {
            _native = *native;
            Subject = rules.Describe(native->Id);
            Outcome = native->Outcome == null ? default : new Outcome(native->Outcome, ref buffer);
            Fault = native->Fault == null ? null : new Diagnostic(native->Fault, rules);
            Cause = rules.Describe(native->Cause);
        }

        public NoticeKinds Kind => _native.Kind;

        /// <summary>The member, effect, event or kind.</summary>
        public Declaration? Subject { get; }
        public double Time => Ticks.ToUnits(_native.Time);
        public Entity Entity => _native.Entity;
        public Instance Instance => _native.Instance;

        /// <summary>The entity's, which may be gone by now.</summary>
        public ulong UserData => _native.UserData;
        public double Before => _native.Before;
        public double After => _native.After;
        public EndReason Reason => _native.Reason;
        public Outcome Outcome { get; }
        public Diagnostic? Fault { get; }

        /// <summary>What a pool was to hold before its bounds had their say.</summary>
        public double Asked => _native.Asked;

        /// <summary>The innermost effect or kind whose code ran, or else the action or event that you began.</summary>
        public Declaration? Cause { get; }

        /// <summary>That of the instance, or else the nearest other entity that the running code knew.</summary>
        public Entity Source => _native.Source;
        public ulong SourceUserData => _native.SourceUserData;
        public ulong InstanceUserData => _native.InstanceUserData;

        /// <summary>How many events it happened inside.</summary>
        public int Depth => _native.Depth;

        /// <summary>Of a correction or a retraction: the kind of notice that was predicted.</summary>
        public NoticeKinds Foretold => _native.Foretold;

        /// <summary>On a replica: the number of its own request that this comes of, or 0.</summary>
        public ulong Request => _native.Request;
    }

    public sealed unsafe partial class World
    {
        private Arg[] _emitted = Array.Empty<Arg>();
        private Arg[] _polled = Array.Empty<Arg>();

        /// <summary>In seconds or turns.</summary>
        public double Now => Ticks.ToUnits(NowTicks);
        public long NowTicks => Alive(Native.sw_now(_world));

        /// <summary>By seconds or turns. False if it stopped early, at its limit of firings.</summary>
        public bool Advance(double units) => AdvanceTicks(Ticks.From(units));
        public bool AdvanceTicks(long ticks) => Check(Native.sw_advance(_world, ticks), Status.Unfinished);

        public Outcome Emit(Entity entity, GameEvent gameEvent, ReadOnlySpan<Arg> args)
        {
            NativeOutcome* outcome;
            fixed (Arg* first = &First(args))
            {
                Check(Native.sw_emit(_world, entity.Handle, gameEvent.Id, first, (UIntPtr)args.Length, &outcome));
            }
            return Alive(new Outcome(outcome, ref _emitted));
        }

        public Outcome Emit(Entity entity, GameEvent gameEvent, params Arg[] args) =>
            Emit(entity, gameEvent, args.AsSpan());

        public Value Call(Callable callable, ReadOnlySpan<Arg> args)
        {
            if (!TryCall(callable, out Value result, args)) Check(Status.Refused);
            return result;
        }

        public Value Call(Callable callable, params Arg[] args) => Call(callable, args.AsSpan());

        /// <summary>False if the rules refuse it; <see cref="LastError"/> says why. Other failures throw.</summary>
        public bool TryCall(Callable callable, out Value result, ReadOnlySpan<Arg> args = default)
        {
            double number;
            Status status;
            fixed (Arg* first = &First(args))
            {
                status = Native.sw_call(_world, callable.Id, first, (UIntPtr)args.Length, &number);
            }
            result = number;
            return Check(status, Status.Refused);
        }

        public void Watch(Entity entity, Member member) => Check(Native.sw_watch(_world, entity.Handle, member.Id));
        public void Unwatch(Entity entity, Member member) => Check(Native.sw_unwatch(_world, entity.Handle, member.Id));

        /// <summary>Each change of a pool, an input or a link, on any entity, then gives a Stored notice.</summary>
        public void Subscribe(Member member) => Check(Native.sw_subscribe(_world, member.Id, 1));
        public void Subscribe(GameEvent gameEvent) => Check(Native.sw_subscribe(_world, gameEvent.Id, 1));
        public void Unsubscribe(Member member) => Check(Native.sw_subscribe(_world, member.Id, 0));
        public void Unsubscribe(GameEvent gameEvent) => Check(Native.sw_subscribe(_world, gameEvent.Id, 0));

        /// <summary>Takes the oldest notice, if there is one.</summary>
        public bool TryPoll(out Notice notice)
        {
            NativeNotice* native = Native.sw_poll(_world);
            notice = native == null ? default : new Notice(Rules, native, ref _polled);
            return Alive(native != null);
        }
    }
}
