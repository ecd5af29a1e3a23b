#nullable enable
#pragma warning disable CS0649 // The library fills in the fields.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Statwright
{
    // The structs of statwright.h, field for field. A C bool is a byte here, which keeps them blittable.

    internal unsafe struct NativeString
    {
        public byte* Data;
        public UIntPtr Size;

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

    internal struct NativeVersions
    {
        public NativeString Release;
        public uint Abi, Save, Numerics;
    }

    internal unsafe struct NativeDiagnostic
    {
        public NativeDiagnostic* Next;
        public Status Status;
        public int Line, Column;
        public NativeString File, Message, Hint, Text;
    }

    internal unsafe struct NativeLoadOptions
    {
        public int Size;
        public NativeString Selection, Name;
        public NativeString* Folders;
        public UIntPtr FolderCount;
        public IntPtr Read, User;
    }

    internal unsafe struct NativeRulesInfo
    {
        public byte Ok, CountsTurns;
        public NativeString Name, Title, Doc;
        public NativeDiagnostic* Diagnostics;
        public NativeString Report;
        public NativeString* Files;
        public UIntPtr FileCount;
    }

    internal enum Sort
    {
        Kind = 1, Preset, Member, Effect, Parameter, Event, Action, Function, Layer, Enum, Constant,
        Phase, Revision, Variant,
    }

    internal struct NativeDeclaration
    {
        public ulong Id, Owner;
        public NativeString Name, Label, Doc, File;
        public int Line;
        public Sort Sort;
        public MemberForm Form;
        public StatType Type;
        public ulong TypeOf;
        public double Value, Low, High;
        public byte Whole, IsAbstract, IsOptional, IsHidden, LowerIsBetter;
        public ulong Indexed;
    }

    internal struct NativeWorldOptions
    {
        public int Size;
        public NoticeKinds Notices;
        public uint NoticeCapacity;
        public ulong Seed, StatementBudget, FiringLimit;
        public IntPtr Reallocate, User;
        public ulong WorkBudget, MemoryLimit;
    }

    internal struct NativeModifier
    {
        public ulong Member;
        public ModifierOperator Operator;
        public double Amount;
        public NativeString Label;
        public ulong Layer;
        public int Priority;
    }

    internal unsafe struct NativeInstanceInfo
    {
        public ulong Effect, Phase;
        public Entity Bearer, Source;
        public long Elapsed, Remaining;
        public int Stacks;
        public byte Active;
        public NativeModifier* Modifiers;
        public UIntPtr ModifierCount;
    }

    internal unsafe struct NativeOutcome
    {
        public Arg* Args;
        public UIntPtr Count;
        public byte Cancelled;
    }

    internal unsafe struct NativeNotice
    {
        public NoticeKinds Kind;
        public EndReason Reason;
        public ulong Id;
        public long Time;
        public Entity Entity;
        public Instance Instance;
        public ulong UserData;
        public double Before, After;
        public NativeOutcome* Outcome;
        public NativeDiagnostic* Fault;
    }

    internal unsafe struct NativeLine
    {
        public NativeLine* Next, Children;
        public LineRole Role;
        public ModifierOperator Operator;
        public ulong Id;
        public Entity Entity;
        public Instance Instance;
        public NativeString Name, Label, Formula, Condition, Parameters, WhyNot, Shown;
        public Extent Amount, Counted, Before, After;
        public long Remaining;
        public int Stacks, Rank;
        public byte Applied;
    }

    internal unsafe struct NativeToolsOptions
    {
        public int Size, Threads;
        public IntPtr Progress, User;
        public NativeLoadOptions* Files;
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    internal unsafe delegate byte NativeRead(IntPtr user, NativeString path, byte inPack, NativeString* bytes);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    internal delegate byte NativeProgress(IntPtr user, NativeString doing, double done, double total);

    // Ahead-of-time compilers know a callback by an attribute of this name.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
