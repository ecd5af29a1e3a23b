#nullable enable
using System;
using System.Collections.Generic;

namespace Statwright
{
    public sealed class Diagnostic
    {
        internal unsafe Diagnostic(NativeDiagnostic* native)
        {
            Status = native->Status;
            Message = native->Message.ToString();
            Hint = native->Hint.ToString();
            File = native->File.ToString();
            Line = (int)native->Line;
            Column = (int)native->Column;
            Text = native->Text.ToString();
        }

        /// <summary>Ok for a warning.</summary>
        public Status Status { get; }

        /// <summary>The cause alone. A refusal's can be shown to the player.</summary>
        public string Message { get; }
        public string Hint { get; }
        public string File { get; }

        /// <summary>From 1; 0 if there is no place in the rules.</summary>
        public int Line { get; }
        public int Column { get; }

        /// <summary>All of it, laid out for a console.</summary>
        public string Text { get; }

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
    }
}
