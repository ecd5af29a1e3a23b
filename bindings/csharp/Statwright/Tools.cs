#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Statwright
{
    public readonly struct ToolsProgress
    {
        internal ToolsProgress(string doing, double done, double total) => (Doing, Done, Total) = (doing, done, total);

        public string Doing { get; }
        public double Done { get; }

        /// <summary>0 if the end is not known.</summary>
        public double Total { get; }
    }

    /// <summary>The command line's tools, for editor scripts. They need the native library statwright-tools.</summary>
    public static class Tools
    {
        /// <summary>
        /// Takes a JSON request and gives a JSON reply; a failure or a cancellation is a reply too. Without
        /// <paramref name="files"/>, a request can use only the bundled packs and the files that it brings.
        /// </summary>
        public static unsafe string Call(
            string request, LoadOptions? files = null, IProgress<ToolsProgress>? progress = null,
            CancellationToken cancellation = default)
        {
            using var scope = new CallScope();
            NativeToolsOptions options = scope.Lend(report =>
            {
                progress?.Report(report);
                return !cancellation.IsCancellationRequested;
            });
            NativeLoadOptions nativeFiles = files == null ? default : scope.Lend(files);
            options.Files = files == null ? null : &nativeFiles;
            byte* native = Native.sw_tools_call(scope.Lend(request), &options);
            string? reply = Marshal.PtrToStringUTF8((IntPtr)native);
            Native.sw_tools_free(native);
            scope.Rethrow();
            return reply ?? throw new InsufficientMemoryException();
        }
    }
}
