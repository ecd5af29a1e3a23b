#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Statwright
{
    /// <summary>
    /// Gives a file's bytes, or null if there is none. <c>use demo</c> asks for "demo/pack.stat", in a pack.
    /// </summary>
    public delegate byte[]? FileReader(string path, bool inPack);

    public sealed class LoadOptions
    {
        /// <summary>"@2024-04-30", "+hard_mode" or both. By default, every revision and no variant.</summary>
        public string Selection { get; set; } = "";

        /// <summary>What diagnostics call the text of <see cref="Rules.Parse"/>.</summary>
        public string Name { get; set; } = "";

        /// <summary>
        /// Only files inside these can be read, and <c>use demo</c> looks in them. With none, only those inside the
        /// entry file's folder.
        /// </summary>
        public IList<string> Folders { get; } = new List<string>();

        /// <summary>
        /// If set, all files come from here, and the disk is not touched. It is asked only for packs by name, and for
        /// paths inside the entry file's folder or <see cref="Folders"/>.
        /// </summary>
        public FileReader? Read { get; set; }

        /// <summary>The text of a gettext .po file. Labels, docs and reasons are then in its language.</summary>
        public string Translation { get; set; } = "";
    }

    // What one native call borrows: pinned memory, and a way back to the game's callbacks.
    internal sealed unsafe class CallScope : IDisposable
    {
        private static readonly NativeReadFn ReadCallback = OnRead;
        private static readonly NativeProgressFn ProgressCallback = OnProgress;

        private readonly List<GCHandle> _handles = new List<GCHandle>();
        private FileReader? _read;
        private Func<ToolsProgress, bool>? _progress;

        // An exception must not cross native frames, so it waits here until they have returned.
        private ExceptionDispatchInfo? _thrown;

        public NativeString Lend(string text) => Lend(Encoding.UTF8.GetBytes(text));

        public NativeLoadOptions Lend(LoadOptions options)
        {
            var folders = new NativeString[options.Folders.Count];
            for (int i = 0; i < folders.Length; ++i) folders[i] = Lend(options.Folders[i]);
            _read = options.Read;
            return new NativeLoadOptions
            {
                Size = (uint)sizeof(NativeLoadOptions),
                Selection = Lend(options.Selection),
                Name = Lend(options.Name),
                Translation = Lend(options.Translation),
                Folders = Pin(folders),
                FolderCount = (UIntPtr)folders.Length,
                Read = _read == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(ReadCallback),
                User = (IntPtr)Hold(this, GCHandleType.Normal),
            };
        }

        public NativeToolsOptions Lend(Func<ToolsProgress, bool> progress)
        {
            _progress = progress;
            return new NativeToolsOptions
            {
                Size = (uint)sizeof(NativeToolsOptions),
                Progress = Marshal.GetFunctionPointerForDelegate(ProgressCallback),
                User = (IntPtr)Hold(this, GCHandleType.Normal),
            };
        }

        public T* Pin<T>(T[] items) where T : unmanaged => (T*)Hold(items, GCHandleType.Pinned).AddrOfPinnedObject();

        public void Rethrow() => _thrown?.Throw();

        public void Dispose()
        {
            foreach (GCHandle handle in _handles) handle.Free();
            _handles.Clear();
        }

        private NativeString Lend(byte[] bytes) => new NativeString(Pin(bytes), bytes.Length);

        private GCHandle Hold(object target, GCHandleType type)
        {
            GCHandle handle = GCHandle.Alloc(target, type);
            _handles.Add(handle);
            return handle;
        }

        [MonoPInvokeCallback(typeof(NativeReadFn))]
        private static byte OnRead(IntPtr user, NativeString path, byte inPack, NativeString* bytes)
        {
            var scope = (CallScope)GCHandle.FromIntPtr(user).Target!;
            try
            {
                byte[]? found = scope._read!(path.ToString(), inPack != 0);
                if (found == null) return 0;
                *bytes = scope.Lend(found);
                return 1;
            }
            catch (Exception exception)
            {
                scope._thrown ??= ExceptionDispatchInfo.Capture(exception);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(NativeProgressFn))]
        private static byte OnProgress(IntPtr user, NativeString doing, double done, double total)
        {
            var scope = (CallScope)GCHandle.FromIntPtr(user).Target!;
            try
            {
                return scope._progress!(new ToolsProgress(doing.ToString(), done, total)) ? (byte)1 : (byte)0;
            }
            catch (Exception exception)
            {
                scope._thrown ??= ExceptionDispatchInfo.Capture(exception);
                return 0;
            }
        }
    }
}
