#nullable enable
using System;

namespace Statwright.Bindings
{
    /// <summary>A typed id. It converts to its declaration, so every method of World takes it.</summary>
    public class Id<TDeclaration> where TDeclaration : Declaration
    {
        protected Id(Found<TDeclaration> found) : this(found.Declaration) { }

        private protected Id(TDeclaration declaration) => Declaration = declaration;

        public TDeclaration Declaration { get; }

        public static implicit operator TDeclaration(Id<TDeclaration> id) => id.Declaration;

        public override string ToString() => Declaration.Name;
    }

    /// <summary>One that has or gives a <typeparamref name="T"/>.</summary>
    public class Id<TDeclaration, T> : Id<TDeclaration> where TDeclaration : Typed
    {
        private protected Id(TDeclaration declaration, Codec<T> codec) : base(declaration) => Codec = codec;

        private protected Codec<T> Codec { get; }

        /// <summary>Also reads the Before and After of a notice.</summary>
        public T Decode(Value value) => Codec.Decode(Declaration, value);

        public Arg Is(T value) => new Arg(Declaration.Id, Codec.Encode(value));
    }

    internal static class Parameters
    {
        public static TParameters Bind<TParameters>(Scope owner) where TParameters : IParameters, new()
        {
            var parameters = new TParameters();
            parameters.Bind(owner);
            return parameters;
        }

        public static Span<Arg> Pack<TArgs>(this IGiven<TArgs> parameters, TArgs given, Span<Arg> room)
        {
            var args = new ArgWriter(room);
            parameters.Write(given, ref args);
            return args.Written;
        }

        public static Arg[] ToArray<TArgs>(this IGiven<TArgs> parameters, TArgs given) =>
            parameters.Pack(given, stackalloc Arg[parameters.Count]).ToArray();
    }

    public sealed class Parameter<T> : Id<Parameter, T>
    {
        public Parameter(Found<Parameter> found, Codec<T> codec) : base(found.Declaration, codec) { }

        public T Get(World world, Instance instance) => Decode(world.Get(instance, Declaration));
        public void Set(World world, Instance instance, T value) => world.Set(instance, Declaration, Codec.Encode(value));

        /// <summary>False if the client left it out, or asked for another action.</summary>
        public bool TryRead(Request request, out T value)
        {
            Value? given = request[Declaration];
            value = given.HasValue ? Decode(given.Value) : default!;
            return given.HasValue;
        }

        /// <summary>What an effect binds this to, or its default. It throws if that is no constant.</summary>
        public T Of(Effect effect) =>
            Decode(Declaration.Of(effect) ?? throw new ArgumentException($"`{this}` is not constant for `{effect}`."));
    }

    public sealed class Constant<T> : Id<Constant, T>
    {
        public Constant(Found<Constant> found, Codec<T> codec) : base(found.Declaration, codec) { }

        public T Value => Decode(Declaration.Value);
    }

    public sealed class Enumeration<T, TFields, TValues> : Id<Enumeration> where TFields : IRead<TValues>, new()
    {
        private readonly Codec<T> _codec;
        private readonly TFields _fields;

        public Enumeration(Found<Enumeration> found, Codec<T> codec) : base(found) =>
            (_codec, _fields) = (codec, Parameters.Bind<TFields>(found));

        /// <summary>For its label and its doc.</summary>
        public Constant this[T member] =>
            (Constant?)Declaration.Rules.Choice(Declaration.Id, _codec.Encode(member)) ??
            throw new ArgumentException("`none` is no member.", nameof(member));

        public TValues Fields(T member) => _fields.Read(new ValueSource(default, this[member]));
    }

    /// <summary>An abstract effect.</summary>
    public class Family<TParameters, TArgs> : Id<Effect> where TParameters : IGiven<TArgs>, new() where TArgs : struct
    {
        public Family(Found<Effect> found) : base(found) => Parameters = Bindings.Parameters.Bind<TParameters>(found);

        public TParameters Parameters { get; }

        public Arg[] Args(TArgs given) => Parameters.ToArray(given);
    }

    public sealed class Effect<TParameters, TArgs> : Family<TParameters, TArgs>
        where TParameters : IGiven<TArgs>, new() where TArgs : struct
    {
        public Effect(Found<Effect> found) : base(found) { }

        public Instance Apply(World world, Entity bearer, TArgs args = default, Entity source = default) =>
            world.Apply(bearer, Declaration, Parameters.Pack(args, stackalloc Arg[Parameters.Count]), source);

        public bool TryApply(
            World world, Entity bearer, out Instance instance, TArgs args = default, Entity source = default) =>
            world.TryApply(
                bearer, Declaration, out instance, Parameters.Pack(args, stackalloc Arg[Parameters.Count]), source);
    }

    public sealed class GameEvent<TParameters, TArgs, TValues> : Id<GameEvent>
        where TParameters : IGiven<TArgs>, IRead<TValues>, new() where TArgs : struct
    {
        public GameEvent(Found<GameEvent> found) : base(found) =>
            Parameters = Bindings.Parameters.Bind<TParameters>(found);

        public TParameters Parameters { get; }

        public Outcome<TValues> Emit(World world, Entity entity, TArgs args = default) =>
            Read(world.Emit(entity, Declaration, Parameters.Pack(args, stackalloc Arg[Parameters.Count])));

        /// <summary>False if the notice is about something else.</summary>
        public bool TryRead(in Notice notice, out Outcome<TValues> outcome)
        {
            bool isThis = notice.Kind == NoticeKinds.Event && notice.Subject == Declaration;
            outcome = isThis ? Read(notice.Outcome) : default;
            return isThis;
        }

        private Outcome<TValues> Read(Outcome outcome) =>
            new Outcome<TValues>(Parameters.Read(new ValueSource(outcome, null)), outcome.IsCancelled);
    }

    /// <summary>An action or a function.</summary>
    public sealed class Callable<TDeclaration, T, TParameters, TArgs> : Id<TDeclaration, T>
        where TDeclaration : Callable where TParameters : IGiven<TArgs>, new() where TArgs : struct
    {
        public Callable(Found<TDeclaration> found, Codec<T> codec) : base(found.Declaration, codec) =>
            Parameters = Bindings.Parameters.Bind<TParameters>(found);

        public TParameters Parameters { get; }

        public Arg[] Args(TArgs given) => Parameters.ToArray(given);

        public T Call(World world, TArgs args = default) =>
            Decode(world.Call(Declaration, Parameters.Pack(args, stackalloc Arg[Parameters.Count])));

        /// <summary>False if the rules refuse it.</summary>
        public bool TryCall(World world, out T result, TArgs args = default)
        {
            bool isDone = world.TryCall(
                Declaration, out Value value, Parameters.Pack(args, stackalloc Arg[Parameters.Count]));
            result = isDone ? Decode(value) : default!;
            return isDone;
        }
    }
}
