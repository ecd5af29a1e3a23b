#nullable enable
#if NET5_0_OR_GREATER
using System;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Statwright
{
    // .NET looks for a native library beside the assembly's file. Godot loads assemblies from memory, so there is none.
    internal static partial class Native
    {
        static Native() => AssemblyLoadContext.GetLoadContext(typeof(Native).Assembly)!.ResolvingUnmanagedDll += Resolve;

        private static IntPtr Resolve(Assembly assembly, string name)
        {
            if (name != Library && name != ToolsLibrary) return IntPtr.Zero;
            (string system, string file) =
                OperatingSystem.IsWindows() ? ("win", $"{name}.dll") :
                OperatingSystem.IsMacOS() ? ("osx", $"lib{name}.dylib") : ("linux", $"lib{name}.so");
            string processor = RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant();
            foreach (string folder in new[] { "", $"runtimes/{system}-{processor}/native" })
            {
                string path = Path.Combine(AppContext.BaseDirectory, folder, file);
                if (File.Exists(path)) return NativeLibrary.Load(path);
            }
            return IntPtr.Zero;
        }
    }
}
#endif
