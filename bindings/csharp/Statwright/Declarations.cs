#nullable enable
using System;

namespace Statwright
{
    /// <summary>Something that the rules declare. Look it up once.</summary>
    /// <remarks>
    /// After a reload it still names the same thing, but tells of the old rules. So look up again a Constant or an
    /// Effect that you use as a value, which is its position.
    /// </remarks>
    public abstract class Declaration : IEquatable<Declaration>
    {
        // Its strings point into the native rules, so they are read only here.
        private protected readonly NativeDeclaration Facts;

        private protected Declaration(Rules rules, in NativeDeclaration native)
        {
            Rules = rules;
            Facts = native;
            Name = native.Name.ToString();
            Label = native.Label.ToString();
            Doc = native.Doc.ToString();
            File = native.File.ToString();
        }

        public Rules Rules { get; }
        public ulong Id => Facts.Id;
        public string Name { get; }

        /// <summary>As written, or else the name as words.</summary>
        public string Label { get; }
        public string Doc { get; }
        public string File { get; }
        public int Line => (int)Facts.Line;

        /// <summary>It is <c>not shown</c>: keep it off character sheets and out of lists.</summary>
        public bool IsHidden => Facts.IsHidden != 0;

        /// <summary>Where it is declared, the first parent of a kind or effect, or the kind of a preset.</summary>
        public Declaration? Owner => Rules.Describe(Facts.Owner);

        /// <summary>Of an effect, event, action or function; a member's context; an enum's fields.</summary>
        public Parameter[] Parameters => Rules.List<Parameter>(this);

        public Parameter Parameter(string name) => Rules.Get<Parameter>(name, this);

        public bool Equals(Declaration? other) => other is object && Id == other.Id;
        public override bool Equals(object? obj) => Equals(obj as Declaration);
        public override int GetHashCode() => Id.GetHashCode();
        public override string ToString() => Name;
        public static bool operator ==(Declaration? left, Declaration? right) => left?.Id == right?.Id;
        public static bool operator !=(Declaration? left, Declaration? right) => !(left == right);
    }

    /// <summary>A declaration that has or gives a value.</summary>
    public abstract class Typed : Declaration
    {
        private protected Typed(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        public StatType Type => Facts.Type;

        /// <summary>The type's enum, kind or effect.</summary>
        public Declaration? TypeOf => Rules.Describe(Facts.TypeOf);

        /// <summary>What an input or a parameter may hold.</summary>
        public Extent Limits => new Extent(Facts.Low, Facts.High);
        public bool IsWhole => Facts.Whole != 0;

        /// <summary>It may be <see cref="Value.NoChoice"/>.</summary>
        public bool IsOptional => Facts.IsOptional != 0;

        /// <summary>The enum's member that a value of this stands for, or null for none.</summary>
        public Constant? ToEnum(Value value) => (Constant?)Choice(StatType.Enum, Facts.TypeOf, value);

        /// <summary>The effect that a value of this stands for, or null for none.</summary>
        public Effect? ToEffect(Value value) => (Effect?)Choice(StatType.Effect, 0, value);

        /// <summary>A value as the rules show it: "12.5", "77%", "[fire, cold]", "2d6 + 1", or a text's words.</summary>
        public string Format(Value value) => Rules.Format(Id, value.Number);

        private Declaration? Choice(StatType wanted, ulong enumeration, Value value) =>
            Type == wanted
                ? Rules.Choice(enumeration, value)
                : throw new InvalidOperationException($"`{Name}` has the type {Type}, not {wanted}.");
    }

    public sealed class Kind : Declaration
    {
        internal Kind(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        public Kind? Parent => Owner as Kind;

        /// <summary>Inherited ones too.</summary>
        public Member[] Members => Rules.List<Member>(this);

        public Member Member(string name) => Rules.Get<Member>(name, this);
    }

    public sealed class Preset : Declaration
    {
        internal Preset(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        public Kind Kind => (Kind)Owner!;
    }

    /// <summary>An input, stat, roll, pool, link or slot, or a cell of one, such as "resist(fire)".</summary>
    public sealed class Member : Typed
    {
        internal Member(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        public MemberForm Form => Facts.Form;
        public bool LowerIsBetter => Facts.LowerIsBetter != 0;

        /// <summary>Of a cell: the member that it belongs to.</summary>
        public Member? Indexed => (Member?)Rules.Describe(Facts.Indexed);

        public Arg Is(Value value) => new Arg(Id, value);
    }

    /// <summary>An effect, or a family of them. Each also has the parameter "stacks".</summary>
    public sealed class Effect : Declaration
    {
        internal Effect(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        public bool IsAbstract => Facts.IsAbstract != 0;
        public Kind Bearer => (Kind)Rules.Describe(Facts.TypeOf)!;

        /// <summary>Those of its family that can be applied.</summary>
        public Effect[] Family => Rules.List<Effect>(this);
        public Phase[] Phases => Rules.List<Phase>(this);

        internal double Position => Facts.Value;
    }

    public sealed class Parameter : Typed
    {
        internal Parameter(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        public Arg Is(Value value) => new Arg(Id, value);

        /// <summary>This field of an enum's member; null if it has no such field.</summary>
        public Value? Of(Constant member) => Rules.ConstantOf(member, this);

        /// <summary>What the effect binds this to, or its default; null if that is no constant.</summary>
        public Value? Of(Effect effect) => Rules.ConstantOf(effect, this);
    }

    public sealed class GameEvent : Declaration
    {
        internal GameEvent(Rules rules, in NativeDeclaration native) : base(rules, native) { }
    }

    /// <summary>An action or a function.</summary>
    public abstract class Callable : Typed
    {
        private protected Callable(Rules rules, in NativeDeclaration native) : base(rules, native) { }
    }

    public sealed class GameAction : Callable
    {
        internal GameAction(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        /// <summary>A scenario may wait, so a game cannot call it.</summary>
        public bool IsScenario => Facts.IsAbstract != 0;
    }

    public sealed class GameFunction : Callable
    {
        internal GameFunction(Rules rules, in NativeDeclaration native) : base(rules, native) { }
    }

    public sealed class Layer : Declaration
    {
        internal Layer(Rules rules, in NativeDeclaration native) : base(rules, native) { }
    }

    public sealed class Enumeration : Declaration
    {
        internal Enumeration(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        public Constant[] Members => Rules.List<Constant>(this);

        public Constant this[string name] => Rules.Get<Constant>(name, this);
    }

    /// <summary>A <c>const</c>, or an enum's member, whose value is its position.</summary>
    public sealed class Constant : Typed
    {
        internal Constant(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        public double Value => Facts.Value;
    }

    public sealed class Phase : Declaration
    {
        internal Phase(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        public int Position => (int)Facts.Value;
    }

    public sealed class Revision : Declaration
    {
        internal Revision(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        public bool IsApplied => Facts.Value != 0;
    }

    public sealed class Variant : Declaration
    {
        internal Variant(Rules rules, in NativeDeclaration native) : base(rules, native) { }

        public bool IsApplied => Facts.Value != 0;
    }
}
