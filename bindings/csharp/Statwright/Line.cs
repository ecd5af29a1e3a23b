#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Statwright
{
    /// <summary>One line of an explanation or a tooltip.</summary>
    public sealed class Line
    {
        private readonly NativeLine _native;

        private unsafe Line(Rules rules, NativeLine* native, Dictionary<IntPtr, List<Line>> copied)
        {
            _native = *native;
            Subject = rules.Describe(native->Id);
            Name = native->Name.ToString();
            Label = native->Label.ToString();
            Formula = native->Formula.ToString();
            Condition = native->Condition.ToString();
            Parameters = native->Parameters.ToString();
            WhyNot = native->WhyNot.ToString();
            Shown = native->Shown.ToString();
            Text = native->Text.ToString();
            File = native->File.ToString();
            Context = new ReadOnlySpan<Arg>(native->Context, (int)native->ContextCount).ToArray();

            // What is read twice shares its children, here as in the library.
            if (!copied.TryGetValue((IntPtr)native->Children, out List<Line>? children))
            {
                copied[(IntPtr)native->Children] = children = new List<Line>();
                for (NativeLine* next = native->Children; next != null; next = next->Next)
                {
                    children.Add(new Line(rules, next, copied));
                }
            }
            Children = children;
        }

        /// <summary>
        /// A member holds its base, steps and layers; a layer holds modifiers; the others hold what they read.
        /// An effect holds its parameters, modifiers, auras, durations and requirements.
        /// An aura holds the modifiers of what it gives, unless it varies.
        /// </summary>
        public LineRole Role => _native.Role;
        public IReadOnlyList<Line> Children { get; }

        /// <summary>The member, layer, effect, phase or event, if there is one.</summary>
        public Declaration? Subject { get; }

        /// <summary>Whose member it is. For a modifier that came by a path: who bears it.</summary>
        public Entity Entity => _native.Entity;
        public Instance Instance => _native.Instance;

        /// <summary>The line in words: "+12% Damage (Fire)".</summary>
        public string Text { get; }
        public string Name { get; }
        public string Label { get; }
        public string Formula { get; }
        public string Condition { get; }

        /// <summary>"level = 3": those of the instance that differ from their defaults.</summary>
        public string Parameters { get; }

        /// <summary>Of a requirement: it is met.</summary>
        public bool Applied => _native.Applied != 0;
        public string WhyNot { get; }
        public ModifierOperator Operator => _native.Op;
        public Extent Amount => _native.Amount;

        /// <summary>What a modifier's layer made of its signed amount.</summary>
        public Extent Counted => _native.Counted;
        public Extent Before => _native.Before;
        public Extent After => _native.After;

        /// <summary>After, as the rules show it: "28.03", "77%", "2 to 12".</summary>
        public string Shown { get; }

        /// <summary>Of the instance, in seconds or turns; infinite if it has no end.</summary>
        public double Remaining => Ticks.ToUnits(_native.Remaining);
        public int Stacks => _native.Stacks;

        /// <summary>Among a layer's modifiers in force, from 0; otherwise -1.</summary>
        public int Rank => _native.Rank;

        /// <summary>In a tooltip: the arguments that a modifier is limited to.</summary>
        public IReadOnlyList<Arg> Context { get; }

        /// <summary>In a tooltip: only the formula tells the amount, which rests on the context or the target.</summary>
        public bool Varies => _native.Varies != 0;
        public string File { get; }

        /// <summary>From 1; 0 if there is no place in the rules.</summary>
        public int LineNumber => (int)_native.Line;

        public override string ToString() => $"{Label}: {Shown}";

        /// <summary>This line and all below it as indented text, with their places in the rules.</summary>
        public unsafe string Print()
        {
            using var scope = new CallScope();
            NativeLine* root = Lend(new[] { this }, scope, new Dictionary<IReadOnlyList<Line>, IntPtr>());
            var text = new byte[(int)Native.sw_print(root, null, UIntPtr.Zero) + 1];
            fixed (byte* first = text) Native.sw_print(root, first, (UIntPtr)text.Length);
            return Encoding.UTF8.GetString(text, 0, text.Length - 1);
        }

        internal static unsafe Line From(Rules rules, NativeLine* root) =>
            new Line(rules, root, new Dictionary<IntPtr, List<Line>>());

        // The library's own lines are gone by now, so it gets back as much of them as it prints.
        private static unsafe NativeLine* Lend(
            IReadOnlyList<Line> lines, CallScope scope, Dictionary<IReadOnlyList<Line>, IntPtr> lent)
        {
            if (lines.Count == 0) return null;
            if (lent.TryGetValue(lines, out IntPtr known)) return (NativeLine*)known;
            NativeLine* first = scope.Pin(new NativeLine[lines.Count]);
            lent[lines] = (IntPtr)first;
            for (int i = 0; i < lines.Count; ++i)
            {
                first[i] = new NativeLine
                {
                    Next = i + 1 < lines.Count ? first + i + 1 : null,
                    Children = Lend(lines[i].Children, scope, lent),
                    Text = scope.Lend(lines[i].Text),
                    WhyNot = scope.Lend(lines[i].WhyNot),
                    File = scope.Lend(lines[i].File),
                    Line = lines[i]._native.Line,
                };
            }
            return first;
        }
    }

    public sealed unsafe partial class World
    {
        /// <summary>
        /// How a value came about. Each level of depth beyond 1 explains what it read. It draws nothing.
        /// </summary>
        public Line Explain(Entity entity, Member member, ReadOnlySpan<Arg> context = default, int depth = 1)
        {
            NativeLine* line;
            fixed (Arg* first = &First(context))
            {
                Check(Native.sw_explain(_world, entity.Handle, member.Id, first, (UIntPtr)context.Length, depth,
                    &line));
            }
            return Alive(Line.From(Rules, line));
        }

        /// <summary>
        /// What an effect would do on an entity, whether or not it could be applied; with the default entity, on a new
        /// one of its kind. Arguments that would be drawn give ranges.
        /// </summary>
        public Line Tooltip(Entity entity, Effect effect, ReadOnlySpan<Arg> args = default, Entity source = default) =>
            Tooltip(entity.Handle, effect.Id, args, source);

        public Line Tooltip(Entity entity, Effect effect, params Arg[] args) => Tooltip(entity, effect, args, default);
        public Line Tooltip(Instance instance) => Tooltip(instance.Handle, 0, default, default);

        private Line Tooltip(ulong handle, ulong effect, ReadOnlySpan<Arg> args, Entity source)
        {
            NativeLine* line;
            fixed (Arg* first = &First(args))
            {
                Check(Native.sw_tooltip(_world, handle, effect, first, (UIntPtr)args.Length, source.Handle, &line));
            }
            return Alive(Line.From(Rules, line));
        }
    }
}
