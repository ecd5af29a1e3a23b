#nullable enable
using System;
using System.Collections.Generic;

namespace Statwright
{
    /// <summary>Why the rules said no.</summary>
    public sealed class Refusal
    {
        internal Refusal(Rules rules, in NativeRefusal native)
        {
            Kind = native.Kind;
            Effect = (Effect?)rules.Describe(native.Effect);
            Slot = (Member?)rules.Describe(native.Slot);
            Instance = native.Instance;
            Reason = native.Reason.ToString();
        }

        public RefusalKind Kind { get; }

        /// <summary>Null for <c>refuse</c>.</summary>
        public Effect? Effect { get; }
        public Member? Slot { get; }

        /// <summary>The one that is in the way, if any is.</summary>
        public Instance Instance { get; }

        /// <summary>For the player, in the rules' language.</summary>
        public string Reason { get; }

        public override string ToString() => Reason;
    }

    public sealed class Diagnostic
    {
        internal unsafe Diagnostic(NativeDiagnostic* native, Rules? rules = null)
        {
            Status = native->Status;
            Message = native->Message.ToString();
            Hint = native->Hint.ToString();
            File = native->File.ToString();
            Line = (int)native->Line;
            Column = (int)native->Column;
            Text = native->Text.ToString();
            Refusal = native->Refusal == null || rules is null ? null : new Refusal(rules, *native->Refusal);
        }

        /// <summary>Ok for a warning.</summary>
        public Status Status { get; }

        /// <summary>The cause alone.</summary>
        public string Message { get; }
        public string Hint { get; }
        public string File { get; }

        /// <summary>From 1; 0 if there is no place in the rules.</summary>
        public int Line { get; }
        public int Column { get; }

        /// <summary>All of it, laid out for a console.</summary>
        public string Text { get; }

        /// <summary>If the status is Refused.</summary>
        public Refusal? Refusal { get; }

        public override string ToString() => Text;
    }

    /// <summary>A call failed, and left the world as it was.</summary>
    public sealed class StatwrightException : Exception
    {
        internal StatwrightException(Status status, IReadOnlyList<Diagnostic> diagnostics)
            : base(string.Join("\n", diagnostics))
        {
            Status = status;
            Diagnostics = diagnostics;
        }

        public Status Status { get; }
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
        public Refusal? Refusal => Status == Status.Refused ? Diagnostics[0].Refusal : null;
    }
}
