#nullable enable
using System;
using System.Collections.Generic;

namespace Statwright
{
    /// <summary>One line of an explanation, ready for a tooltip.</summary>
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
        /// </summary>
        public LineRole Role => _native.Role;
        public IReadOnlyList<Line> Children { get; }

        /// <summary>The member, layer or effect, if there is one.</summary>
        public Declaration? Subject { get; }

        /// <summary>Whose member it is. For a modifier that came by a path: who bears it.</summary>
        public Entity Entity => _native.Entity;
        public Instance Instance => _native.Instance;
        public string Name { get; }
        public string Label { get; }
        public string Formula { get; }
        public string Condition { get; }

        /// <summary>"level = 3": those of the instance that differ from their defaults.</summary>
        public string Parameters { get; }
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

        public override string ToString() => $"{Label}: {Shown}";

        internal static unsafe Line From(Rules rules, NativeLine* root) =>
            new Line(rules, root, new Dictionary<IntPtr, List<Line>>());
    }
}
