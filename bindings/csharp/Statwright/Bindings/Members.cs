#nullable enable
using System;

namespace Statwright.Bindings
{
    public class Stat<T> : Id<Member, T>
    {
        public Stat(Found<Member> found, Codec<T> codec) : this(found.Declaration, codec) { }

        internal Stat(Member member, Codec<T> codec) : base(member, codec) { }

        public T Get(World world, Entity entity) => Decode(world.Get(entity, Declaration));
    }

    /// <summary>An input, a pool or a link.</summary>
    public sealed class Stored<T> : Stat<T>
    {
        public Stored(Found<Member> found, Codec<T> codec) : base(found, codec) { }

        internal Stored(Member member, Codec<T> codec) : base(member, codec) { }

        public void Set(World world, Entity entity, T value) => world.Set(entity, Declaration, Codec.Encode(value));
    }

    public sealed class Rolled<T> : Id<Member, T>
    {
        public Rolled(Found<Member> found, Codec<T> codec) : base(found.Declaration, codec) { }

        public T Roll(World world, Entity entity) => Decode(world.Roll(entity, Declaration));
    }

    /// <summary>A member that has a context or an index.</summary>
    public class InContext<T, TParameters, TArgs> : Id<Member, T>
        where TParameters : IGiven<TArgs>, new() where TArgs : struct
    {
        private protected InContext(Found<Member> found, Codec<T> codec) : base(found.Declaration, codec) =>
            Parameters = Bindings.Parameters.Bind<TParameters>(found);

        public TParameters Parameters { get; }

        public Arg[] Args(TArgs given) => Parameters.ToArray(given);
    }

    public class Stat<T, TParameters, TArgs> : InContext<T, TParameters, TArgs>
        where TParameters : IGiven<TArgs>, new() where TArgs : struct
    {
        public Stat(Found<Member> found, Codec<T> codec) : base(found, codec) { }

        public T Get(World world, Entity entity, TArgs context = default) =>
            Decode(world.Get(entity, Declaration, Parameters.Pack(context, stackalloc Arg[Parameters.Count])));
    }

    public sealed class Rolled<T, TParameters, TArgs> : InContext<T, TParameters, TArgs>
        where TParameters : IGiven<TArgs>, new() where TArgs : struct
    {
        public Rolled(Found<Member> found, Codec<T> codec) : base(found, codec) { }

        public T Roll(World world, Entity entity, TArgs context = default) =>
            Decode(world.Roll(entity, Declaration, Parameters.Pack(context, stackalloc Arg[Parameters.Count])));
    }

    public sealed class IndexedStat<T, TParameters, TArgs> : Stat<T, TParameters, TArgs>
        where TParameters : IGiven<TArgs>, new() where TArgs : struct
    {
        private readonly Cells<Stat<T>> _cells;

        public IndexedStat(Found<Member> found, Codec<T> codec) : base(found, codec) =>
            _cells = new(found, cell => new Stat<T>(cell, codec));

        public Stat<T> Cell(TArgs index) => _cells.At(Parameters.Pack(index, stackalloc Arg[Parameters.Count]));
    }

    public sealed class IndexedStored<T, TParameters, TArgs> : Stat<T, TParameters, TArgs>
        where TParameters : IGiven<TArgs>, new() where TArgs : struct
    {
        private readonly Cells<Stored<T>> _cells;

        public IndexedStored(Found<Member> found, Codec<T> codec) : base(found, codec) =>
            _cells = new(found, cell => new Stored<T>(cell, codec));

        public Stored<T> Cell(TArgs index) => _cells.At(Parameters.Pack(index, stackalloc Arg[Parameters.Count]));

        /// <summary>Sets every cell.</summary>
        public void Set(World world, Entity entity, T value) => world.Set(entity, Declaration, Codec.Encode(value));
    }

    internal sealed class Cells<TCell>
    {
        private readonly (Parameter Parameter, double First, int Count)[] _axes = null!;
        private readonly TCell[] _cells = null!; // The last axis changes fastest.

        public Cells(Found<Member> found, Converter<Member, TCell> make)
        {
            if (found.IsMissing) return;
            Member whole = found.Declaration;
            _cells = Array.ConvertAll(Array.FindAll(((Kind)whole.Owner!).Members, each => each.Indexed == whole), make);
            if (_cells.Length == 0) found.Report("no longer has cells");
            _axes = Array.ConvertAll(whole.Parameters, index => index.Type switch
            {
                StatType.Bool => (index, 0, 2),
                StatType.Enum => (index, 0, ((Enumeration)index.TypeOf!).Members.Length),
                _ => (index, index.Limits.Low, (int)(index.Limits.High - index.Limits.Low) + 1),
            });
        }

        public TCell At(Span<Arg> index)
        {
            int position = 0;
            foreach (var (parameter, first, count) in _axes)
            {
                double offset = double.NaN;
                foreach (Arg arg in index) offset = arg.Id == parameter.Id ? arg.Value.Number - first : offset;
                if (!(offset >= 0 && offset < count && offset == (int)offset))
                {
                    throw new ArgumentException($"`{parameter}` is left out, or outside its range.", nameof(index));
                }
                position = position * count + (int)offset;
            }
            return _cells[position];
        }
    }
}
