#nullable enable
using System;

namespace Statwright.Bindings
{
    /// <summary>Between a type and the engine's values.</summary>
    public sealed class Codec<T>
    {
        public Codec(Func<T, Value> encode, Func<Typed, Value, T> decode) => (Encode, Decode) = (encode, decode);

        internal Func<T, Value> Encode { get; }
        internal Func<Typed, Value, T> Decode { get; }
    }

    public static class Codec
    {
        public static Codec<double> Number { get; } = new(given => given, (_, value) => value.Number);
        public static Codec<bool> Bool { get; } = new(given => given, (_, value) => value.AsBool);
        public static Codec<Entity> Entity { get; } = new(given => given, (_, value) => value.AsEntity);
        public static Codec<Instance> Instance { get; } = new(given => given, (_, value) => value.AsInstance);
        public static Codec<Dice> Dice { get; } = new(given => given, (_, value) => value.AsDice);
        public static Codec<Effect?> Effect { get; } = new(given => given, (of, value) => of.ToEffect(value));
        public static Codec<Value> Value { get; } = new(given => given, (_, value) => value);
    }

    /// <summary>An argument that is an effect, or null for none. The default is to leave it out.</summary>
    public readonly struct GivenEffect
    {
        internal GivenEffect(Effect? effect) => (Effect, IsGiven) = (effect, true);

        public Effect? Effect { get; }
        public bool IsGiven { get; }

        public static GivenEffect None => new GivenEffect(null);

        public static implicit operator GivenEffect(Effect? effect) => new GivenEffect(effect);
        public static implicit operator GivenEffect(Id<Effect> effect) => new GivenEffect(effect.Declaration);
    }

    public interface IParameters
    {
        void Bind(Scope owner);
    }

    public interface IGiven<TArgs> : IParameters
    {
        int Count { get; }

        void Write(TArgs given, ref ArgWriter args);
    }

    public interface IRead<TValues> : IParameters
    {
        TValues Read(ValueSource source);
    }

    public ref struct ArgWriter
    {
        private readonly Span<Arg> _room;
        private int _count;

        internal ArgWriter(Span<Arg> room)
        {
            _room = room;
            _count = 0;
        }

        internal Span<Arg> Written => _room.Slice(0, _count);

        public void Add(Arg arg) => _room[_count++] = arg;
    }

    /// <summary>An event's outcome, or the fields of an enum's member.</summary>
    public readonly struct ValueSource
    {
        private readonly Outcome _outcome;
        private readonly Constant? _member;

        internal ValueSource(Outcome outcome, Constant? member) => (_outcome, _member) = (outcome, member);

        public Value this[Parameter parameter] => _member is null ? _outcome[parameter] : parameter.Of(_member)!.Value;
    }

    public readonly struct NoValues { }

    public sealed class NoParameters : IGiven<NoValues>, IRead<NoValues>
    {
        int IGiven<NoValues>.Count => 0;

        void IParameters.Bind(Scope owner) { }
        void IGiven<NoValues>.Write(NoValues given, ref ArgWriter args) { }
        NoValues IRead<NoValues>.Read(ValueSource source) => default;
    }

    /// <summary>An event as its handlers left it.</summary>
    public readonly struct Outcome<TValues>
    {
        internal Outcome(TValues args, bool isCancelled) => (Args, IsCancelled) = (args, isCancelled);

        public TValues Args { get; }
        public bool IsCancelled { get; }
    }
}
