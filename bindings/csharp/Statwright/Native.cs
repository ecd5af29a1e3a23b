#nullable enable
using System;
using System.Text;

namespace Statwright
{
    // What Native.g.cs cannot learn from the headers.
    internal static unsafe partial class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "statwright";
#endif
        private const string ToolsLibrary = "statwright-tools";

        // An older library of the same ABI hands out shorter structs. It is known by its lack of a later call.
        public static bool Fits()
        {
            try
            {
                return sw_version()->Abi == AbiVersion && sw_write_reply(IntPtr.Zero, null) == Status.Invalid;
            }
            catch (EntryPointNotFoundException)
            {
                return false;
            }
        }
    }

    internal unsafe partial struct NativeString
    {
        public NativeString(byte* data, int size)
        {
            Data = data;
            Size = (UIntPtr)size;
        }

        public ReadOnlySpan<byte> Bytes => new ReadOnlySpan<byte>(Data, checked((int)Size));

        public override string ToString() => Data == null ? "" : Encoding.UTF8.GetString(Bytes);

        public static string[] ToStrings(NativeString* first, UIntPtr count)
        {
            var strings = new string[(int)count];
            for (int i = 0; i < strings.Length; ++i) strings[i] = first[i].ToString();
            return strings;
        }
    }

    // Ahead-of-time compilers know a callback by an attribute of this name.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
