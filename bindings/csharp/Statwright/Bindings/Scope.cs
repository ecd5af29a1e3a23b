#nullable enable
using System;
using System.Collections.Generic;

// What the output of `statwright bindings PACK --for c#` is made of.
namespace Statwright.Bindings
{
    /// <summary>The rules are not those that the bindings were written for.</summary>
    public sealed class BindingException : Exception
    {
        internal BindingException(IReadOnlyList<string> problems)
            : base("the rules do not fit the bindings; run `statwright bindings` again:\n  " +
                string.Join("\n  ", problems)) => Problems = problems;

        /// <summary>One for each name that is missing, or is not what it was.</summary>
        public IReadOnlyList<string> Problems { get; }
    }

    /// <summary>Where names are looked up: the pack, or one declaration of it.</summary>
    public class Scope
    {
        private readonly Rules _rules;
        private readonly List<string> _problems;
        private readonly Declaration? _owner;
        private readonly string _path = ""; // "creature.strength"

        private Scope(Rules rules) => (_rules, _problems) = (rules, new List<string>());

        private protected Scope(Scope outer, string name, Declaration? owner)
        {
            (_rules, _problems, _owner) = (outer._rules, outer._problems, owner);
            _path = outer._path.Length == 0 ? name : $"{outer._path}.{name}";
        }

        internal bool IsMissing => _owner is null && _path.Length != 0;

        public static T Bind<T>(Rules rules, Func<Scope, T> make)
        {
            var pack = new Scope(rules);
            T names = make(pack);
            return pack._problems.Count == 0 ? names : throw new BindingException(pack._problems);
        }

        /// <summary>Notes a name that is missing, or whose signature differs.</summary>
        public Found<T> Find<T>(string name, string signature) where T : Declaration
        {
            Found<T> found = Within<T>(name);
            if (IsMissing) return found;
            if (found.IsMissing) found.Report("is missing");
            else if (found.Declaration.Name != name) found.Report($"is now named `{found.Declaration.Name}`");
            else if (SignatureOf(found.Declaration) is var now && now != signature)
            {
                found.Report($"was `{signature}`, and is now `{now}`");
            }
            return found;
        }

        /// <summary>The same for a name that has been checked already.</summary>
        public Found<T> Within<T>(string name) where T : Declaration =>
            new Found<T>(this, name, IsMissing ? null : _rules.Find<T>(name, _owner));

        private protected void Report(Sort sort, string problem) => _problems.Add($"{Word(sort)} `{_path}` {problem}");

        private static string Word(Enum value) => value.ToString().ToLowerInvariant();

        // As src/report/bindings/interface.cpp words it.
        private static string SignatureOf(Declaration declaration) => declaration switch
        {
            Kind or Preset => declaration.Owner is null ? "" : $"of {declaration.Owner}",
            Effect effect => $"{(effect.IsAbstract ? "abstract " : "")}for {effect.Bearer}",
            Constant { Owner: not null } member => $"at {(int)member.Value}",
            GameAction { IsScenario: true } scenario => $"abstract {TypeOf(scenario)}",
            Member member => $"{Word(member.Form)} {TypeOf(member)}",
            Typed typed => TypeOf(typed),
            _ => "none",
        };

        private static string TypeOf(Typed typed) =>
            Word(typed.Type) + (typed.TypeOf is null ? "" : $" {typed.TypeOf}") +
            (typed.Type == StatType.Enum && typed.IsOptional ? " or none" : "");
    }

    public sealed class Found<T> : Scope where T : Declaration
    {
        internal Found(Scope outer, string name, T? declaration) : base(outer, name, declaration) =>
            Declaration = declaration!;

        /// <summary>Null if it is missing, and then Bind throws before a game can see it.</summary>
        public T Declaration { get; }

        internal void Report(string problem) => Report(Rules.SortOf<T>(), problem);
    }
}
