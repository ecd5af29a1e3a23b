#nullable enable
using System;

namespace Statwright
{
    /// <summary>A handle that is checked on each use. The default is none.</summary>
    public readonly struct Entity : IEquatable<Entity>
    {
        public Entity(ulong handle) => Handle = handle;

        public ulong Handle { get; }
        public bool IsNone => Handle == 0;

        public bool Equals(Entity other) => Handle == other.Handle;
        public override bool Equals(object? obj) => obj is Entity other && Equals(other);
        public override int GetHashCode() => Handle.GetHashCode();
        public override string ToString() => $"Entity {Handle}";
        public static bool operator ==(Entity left, Entity right) => left.Equals(right);
        public static bool operator !=(Entity left, Entity right) => !left.Equals(right);
    }

    /// <summary>An effect on its bearer, or a group of modifiers. The default is none.</summary>
    public readonly struct Instance : IEquatable<Instance>
    {
        public Instance(ulong handle) => Handle = handle;

        public ulong Handle { get; }
        public bool IsNone => Handle == 0;

        public bool Equals(Instance other) => Handle == other.Handle;
        public override bool Equals(object? obj) => obj is Instance other && Equals(other);
        public override int GetHashCode() => Handle.GetHashCode();
        public override string ToString() => $"Instance {Handle}";
        public static bool operator ==(Instance left, Instance right) => left.Equals(right);
        public static bool operator !=(Instance left, Instance right) => !left.Equals(right);
    }

    /// <summary>Up to two terms and a bonus, such as 2d6 + 1d4 - 1. From the rules, the larger die comes first.</summary>
    public readonly partial struct Dice
    {
        public Dice(int count, int sides, int bonus = 0) : this(count, sides, 0, 1, bonus) { }

        public Dice(int count, int sides, int secondCount, int secondSides, int bonus = 0) =>
            (_count0, _sides0, _count1, _sides1, _bonus) = (count, sides, secondCount, secondSides, bonus);

        public int Count => _count0;
        public int Sides => _sides0;
        public int SecondCount => _count1;
        public int SecondSides => _sides1;
        public int Bonus => _bonus;
    }

    /// <summary>
    /// A number, bool, enum member, effect, dice, entity or instance. A set has the bit 1 &lt;&lt; position for each
    /// member.
    /// </summary>
    public readonly struct Value
    {
        public Value(double number) => Number = number;

        /// <summary>The <c>none</c> of an enum or an effect, which is also what a null one converts to.</summary>
        public static Value NoChoice => new Value(Native.NoChoice);

        public double Number { get; }
        public bool IsNoChoice => Number == NoChoice.Number;
        public bool AsBool => Number != 0;
        public Entity AsEntity => new Entity((ulong)Number);
        public Instance AsInstance => new Instance((ulong)Number);

        public unsafe Dice AsDice
        {
            get
            {
                Dice dice;
                return Native.sw_unpack_dice(Number, &dice) != 0
                    ? dice
                    : throw new InvalidOperationException($"{Number} stands for no dice.");
            }
        }

        public static implicit operator Value(double number) => new Value(number);
        public static implicit operator Value(bool flag) => new Value(flag ? 1 : 0);
        public static implicit operator Value(Entity entity) => new Value(entity.Handle);
        public static implicit operator Value(Instance instance) => new Value(instance.Handle);
        public static implicit operator Value(Constant? constant) => constant?.Value ?? NoChoice;
        public static implicit operator Value(Effect? effect) => effect?.Position ?? NoChoice;
        public static unsafe implicit operator Value(Dice dice) => new Value(Native.sw_pack_dice(&dice));
    }

    /// <summary>A value tagged with what it is for. Make one with <c>level.Is(3)</c>.</summary>
    public readonly partial struct Arg
    {
        internal Arg(ulong id, Value value) => (_id, _value) = (id, value.Number);

        public ulong Id => _id;
        public Value Value => _value;
    }

    /// <summary>A pool's bounds, or the least and the most that a roll can give.</summary>
    public readonly partial struct Extent
    {
        public Extent(double low, double high) => (_low, _high) = (low, high);

        public double Low => _low;
        public double High => _high;
    }

    /// <summary>The clock counts whole ticks, so that the usual frame rates add up exactly.</summary>
    public static class Ticks
    {
        /// <summary>In a second or a turn, whichever the pack counts.</summary>
        public const long PerUnit = Native.TicksPerUnit;
        public const long Never = Native.Never;

        /// <summary>The nearest tick, or -1, which no call accepts, if that is negative or out of range.</summary>
        public static long From(double units) => Native.sw_to_ticks(units);

        public static double ToUnits(long ticks) => ticks == Never ? double.PositiveInfinity : (double)ticks / PerUnit;
    }
}
