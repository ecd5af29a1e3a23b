#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Statwright
{
    /// <summary>
    /// A loaded pack. It never changes, and any number of worlds and threads may share it. It is freed by the garbage
    /// collector, once no world or declaration refers to it.
    /// </summary>
    public sealed unsafe class Rules
    {
        private static readonly Dictionary<Type, Sort> Sorts = new Dictionary<Type, Sort>
        {
            [typeof(Kind)] = Sort.Kind,
            [typeof(Preset)] = Sort.Preset,
            [typeof(Member)] = Sort.Member,
            [typeof(Effect)] = Sort.Effect,
            [typeof(Parameter)] = Sort.Parameter,
            [typeof(GameEvent)] = Sort.Event,
            [typeof(GameAction)] = Sort.Action,
            [typeof(GameFunction)] = Sort.Function,
            [typeof(Layer)] = Sort.Layer,
            [typeof(Enumeration)] = Sort.Enum,
            [typeof(Constant)] = Sort.Constant,
            [typeof(Phase)] = Sort.Phase,
            [typeof(Revision)] = Sort.Revision,
            [typeof(Variant)] = Sort.Variant,
        };

        // Filled once, so that notices can name declarations without a lock or garbage.
        private readonly Dictionary<ulong, Declaration> _declarations = new Dictionary<ulong, Declaration>();

        // By position: each enum's members, and under 0 the effects.
        private readonly Dictionary<ulong, Declaration[]> _choices = new Dictionary<ulong, Declaration[]>();

        private Rules(RulesHandle handle, NativeRulesInfo* info, Diagnostic[] warnings)
        {
            Handle = handle;
            Name = info->Name.ToString();
            Title = info->Title.ToString();
            Doc = info->Doc.ToString();
            CountsTurns = info->CountsTurns != 0;
            Files = NativeString.ToStrings(info->Files, info->FileCount);
            Fingerprint = info->Fingerprint;
            Warnings = warnings;
            foreach (Sort sort in Sorts.Values) Declare(sort, 0);
            _choices[0] = List<Effect>();
            foreach (Enumeration enumeration in List<Enumeration>())
            {
                Declare(Sort.Constant, enumeration.Id);
                _choices[enumeration.Id] = enumeration.Members;
            }
        }

        /// <summary>The release of the native library.</summary>
        public static string LibraryVersion => Native.sw_version()->Release.ToString();

        public string Name { get; }
        public string Title { get; }
        public string Doc { get; }

        /// <summary>Or else seconds.</summary>
        public bool CountsTurns { get; }

        /// <summary>Of all that the rules do. Labels, docs, comments, layout and tests play no part.</summary>
        public ulong Fingerprint { get; }

        /// <summary>Those that were read: watch these for hot reload.</summary>
        public IReadOnlyList<string> Files { get; }
        public IReadOnlyList<Diagnostic> Warnings { get; }

        internal RulesHandle Handle { get; }

        /// <summary>Loads a .stat file, or a folder with a pack.stat.</summary>
        /// <exception cref="StatwrightException">It has every error and warning.</exception>
        public static Rules Load(string path, LoadOptions? options = null) => Make(path, options, isPath: true);

        /// <exception cref="StatwrightException">It has every error and warning.</exception>
        public static Rules Parse(string text, LoadOptions? options = null) => Make(text, options, isPath: false);

        public Kind Kind(string name) => Get<Kind>(name);
        public Preset Preset(string name) => Get<Preset>(name);

        /// <summary>The one member of that name. If several kinds declare one, ask the kind.</summary>
        public Member Member(string name) => Get<Member>(name);
        public Effect Effect(string name) => Get<Effect>(name);
        public GameEvent Event(string name) => Get<GameEvent>(name);
        public GameAction Action(string name) => Get<GameAction>(name);
        public GameFunction Function(string name) => Get<GameFunction>(name);
        public Layer Layer(string name) => Get<Layer>(name);
        public Enumeration Enum(string name) => Get<Enumeration>(name);
        public Constant Constant(string name) => Get<Constant>(name);

        /// <summary>Null if there is no such thing, where the methods above throw.</summary>
        public T? Find<T>(string name, Declaration? owner = null) where T : Declaration
        {
            byte[] bytes = Encoding.UTF8.GetBytes(name);
            fixed (byte* first = bytes)
            {
                var text = new NativeString(first, bytes.Length);
                return (T?)Describe(Native.sw_find(Handle, SortOf<T>(), owner?.Id ?? 0, text));
            }
        }

        public T[] List<T>(Declaration? owner = null) where T : Declaration =>
            Array.ConvertAll(Ids(SortOf<T>(), owner?.Id ?? 0), id => (T)_declarations[id]);

        internal T Get<T>(string name, Declaration? owner = null) where T : Declaration =>
            Find<T>(name, owner) ??
            throw new KeyNotFoundException(
                $"{(owner == null ? "The pack" : $"`{owner}`")} has no {SortOf<T>()} `{name}`.");

        internal Declaration? Describe(ulong id) => _declarations.TryGetValue(id, out var found) ? found : null;

        internal Declaration? Choice(ulong enumeration, Value value) =>
            value.IsNoChoice ? null : _choices[enumeration][(int)value.Number];

        internal Value? ConstantOf(Declaration owner, Parameter parameter)
        {
            double value;
            return Native.sw_get_constant(Handle, owner.Id, parameter.Id, &value) != 0 ? new Value(value) : (Value?)null;
        }

        internal string Format(ulong id, double value)
        {
            var text = new byte[(int)Native.sw_format(Handle, id, value, null, UIntPtr.Zero) + 1];
            fixed (byte* first = text) Native.sw_format(Handle, id, value, first, (UIntPtr)text.Length);
            return Encoding.UTF8.GetString(text, 0, text.Length - 1);
        }

        internal static Sort SortOf<T>() =>
            Sorts.TryGetValue(typeof(T), out Sort sort)
                ? sort
                : throw new ArgumentException($"{typeof(T).Name} is abstract.");

        private static Rules Make(string source, LoadOptions? options, bool isPath)
        {
            if (!Native.Fits())
            {
                throw new NotSupportedException($"The native library, {LibraryVersion}, does not fit this package.");
            }
            using var scope = new CallScope();
            NativeLoadOptions native = scope.Lend(options ?? new LoadOptions());
            NativeString text = scope.Lend(source);
            RulesHandle handle = isPath ? Native.sw_rules_load(text, &native) : Native.sw_rules_parse(text, &native);
            NativeRulesInfo* info = Native.sw_rules_about(handle);
            var diagnostics = new List<Diagnostic>();
            for (NativeDiagnostic* next = info->Diagnostics; next != null; next = next->Next)
            {
                diagnostics.Add(new Diagnostic(next));
            }
            if (info->Ok != 0) return new Rules(handle, info, diagnostics.ToArray());
            handle.Dispose();
            scope.Rethrow();
            throw new StatwrightException(Status.BadRules, diagnostics);
        }

        private ulong[] Ids(Sort sort, ulong owner)
        {
            var ids = new ulong[(int)Native.sw_list(Handle, sort, owner, null, UIntPtr.Zero)];
            fixed (ulong* first = ids) Native.sw_list(Handle, sort, owner, first, (UIntPtr)ids.Length);
            return ids;
        }

        private void Declare(Sort sort, ulong owner)
        {
            foreach (ulong id in Ids(sort, owner))
            {
                NativeDeclaration native = *Native.sw_describe(Handle, id);
                _declarations[id] = sort switch
                {
                    Sort.Kind => new Kind(this, native),
                    Sort.Preset => new Preset(this, native),
                    Sort.Member => new Member(this, native),
                    Sort.Effect => new Effect(this, native),
                    Sort.Parameter => new Parameter(this, native),
                    Sort.Event => new GameEvent(this, native),
                    Sort.Action => new GameAction(this, native),
                    Sort.Function => new GameFunction(this, native),
                    Sort.Layer => new Layer(this, native),
                    Sort.Enum => new Enumeration(this, native),
                    Sort.Constant => new Constant(this, native),
                    Sort.Phase => new Phase(this, native),
                    Sort.Revision => new Revision(this, native),
                    _ => new Variant(this, native),
                };
            }
        }
    }
}
