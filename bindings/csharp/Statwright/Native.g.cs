// Generated from include/statwright by `python3 bindings/generator/generate.py`. Do not edit.
#pragma warning disable CS0649 // The library fills in the fields.
using System;
using System.Runtime.InteropServices;

namespace Statwright
{
    /// <summary>The sw_status of statwright.h.</summary>
    public enum Status
    {
        Ok = 0,
        Refused = 1,
        Fault = 2,
        Stale = 3,
        Budget = 4,
        Memory = 5,
        Invalid = 6,
        BadSave = 7,
        Unfinished = 8,
        BadRules = 9,
        BadPacket = 10,
        Hidden = 11,
    }

    /// <summary>The sw_refusal_kind of statwright.h.</summary>
    public enum RefusalKind
    {
        Stated = 0,
        Requirement = 1,
        Slot = 2,
        Conflict = 3,
        Bearer = 4,
        Source = 5,
    }

    /// <summary>The sw_sort of statwright.h.</summary>
    internal enum Sort
    {
        Kind = 1,
        Preset = 2,
        Member = 3,
        Effect = 4,
        Parameter = 5,
        Event = 6,
        Action = 7,
        Function = 8,
        Layer = 9,
        Enum = 10,
        Constant = 11,
        Phase = 12,
        Revision = 13,
        Variant = 14,
    }

    /// <summary>The sw_form of statwright.h.</summary>
    public enum MemberForm
    {
        Input = 1,
        Stat = 2,
        Roll = 3,
        Pool = 4,
        Link = 5,
        Slot = 6,
        Many = 7,
    }

    /// <summary>The sw_type of statwright.h.</summary>
    public enum StatType
    {
        None = 0,
        Number = 1,
        Bool = 2,
        Enum = 3,
        Set = 4,
        Entity = 5,
        Instance = 6,
        Dice = 7,
        Text = 8,
        Effect = 9,
    }

    /// <summary>The sw_operator of statwright.h.</summary>
    public enum ModifierOperator
    {
        Add = 0,
        Subtract = 1,
        Increase = 2,
        Reduce = 3,
        Multiply = 4,
        Divide = 5,
        Set = 6,
        AtLeast = 7,
        AtMost = 8,
        When = 9,
    }

    /// <summary>The sw_notice_kind of statwright.h.</summary>
    [Flags]
    public enum NoticeKinds
    {
        None = 0,
        Changed = 1,
        Started = 2,
        Ended = 4,
        Event = 8,
        Fault = 16,
        Created = 32,
        Destroyed = 64,
        Renewed = 128,
        Phase = 256,
        Overflow = 512,
        Stored = 1024,
        Overfull = 2048,
        Answered = 4096,
        Corrected = 8192,
        Retracted = 16384,
    }

    /// <summary>The sw_end_reason of statwright.h.</summary>
    public enum EndReason
    {
        Removed = 0,
        Expired = 1,
        Condition = 2,
        UsedUp = 3,
        Destroyed = 4,
    }

    /// <summary>The sw_role of statwright.h.</summary>
    public enum LineRole
    {
        Member = 0,
        Base = 1,
        Step = 2,
        Layer = 3,
        Modifier = 4,
        Reading = 5,
        Effect = 6,
        Aura = 7,
        Duration = 8,
        Requirement = 9,
    }

    /// <summary>The sw_sight of statwright.h.</summary>
    public enum Sight
    {
        Unseen = 0,
        Seen = 1,
        Owned = 2,
    }

    /// <summary>The sw_audience of statwright.h.</summary>
    public enum Audience
    {
        All = 0,
        Owner = 1,
        Nobody = 2,
    }

    internal unsafe partial struct NativeString
    {
        public byte* Data;
        public UIntPtr Size;
    }

    internal unsafe partial struct NativeVersions
    {
        public NativeString Release;
        public uint Abi;
        public uint Save;
        public uint Numerics;
    }

    public readonly partial struct Dice
    {
        private readonly int _count0, _count1;
        private readonly int _sides0, _sides1;
        private readonly int _bonus;
    }

    public readonly partial struct Arg
    {
        private readonly ulong _id;
        private readonly double _value;
    }

    internal unsafe partial struct NativeRefusal
    {
        public RefusalKind Kind;
        public ulong Effect;
        public ulong Slot;
        public Instance Instance;
        public NativeString Reason;
    }

    internal unsafe partial struct NativeDiagnostic
    {
        public NativeDiagnostic* Next;
        public Status Status;
        public uint Line;
        public uint Column;
        public NativeString File;
        public NativeString Message;
        public NativeString Hint;
        public NativeString Text;
        public NativeRefusal* Refusal;
    }

    internal unsafe partial struct NativeLoadOptions
    {
        public uint Size;
        public NativeString Selection;
        public NativeString Name;
        public NativeString* Folders;
        public UIntPtr FolderCount;
        public IntPtr Read;
        public IntPtr User;
        public NativeString Translation;
    }

    internal unsafe partial struct NativeRulesInfo
    {
        public byte Ok;
        public byte CountsTurns;
        public NativeString Name;
        public NativeString Title;
        public NativeString Doc;
        public NativeDiagnostic* Diagnostics;
        public NativeString Report;
        public NativeString* Files;
        public UIntPtr FileCount;
        public ulong Fingerprint;
    }

    internal unsafe partial struct NativeDeclaration
    {
        public ulong Id;
        public ulong Owner;
        public NativeString Name;
        public NativeString Label;
        public NativeString Doc;
        public NativeString File;
        public uint Line;
        public Sort Sort;
        public MemberForm Form;
        public StatType Type;
        public ulong TypeOf;
        public double Value;
        public double Low;
        public double High;
        public byte Whole;
        public byte IsAbstract;
        public byte IsOptional;
        public byte IsHidden;
        public byte LowerIsBetter;
        public ulong Indexed;
    }

    internal unsafe partial struct NativeWorldOptions
    {
        public uint Size;
        public uint Notices;
        public uint NoticeCapacity;
        public ulong Seed;
        public ulong StatementBudget;
        public ulong FiringLimit;
        public IntPtr Reallocate;
        public IntPtr User;
        public ulong WorkBudget;
        public ulong MemoryLimit;
        public byte Replica;
    }

    internal unsafe partial struct NativeModifier
    {
        public ulong Member;
        public ModifierOperator Op;
        public double Amount;
        public NativeString Label;
        public ulong Layer;
        public int Priority;
    }

    internal unsafe partial struct NativeInstanceInfo
    {
        public ulong Effect;
        public ulong Phase;
        public Entity Bearer;
        public Entity Source;
        public long Elapsed;
        public long Remaining;
        public int Stacks;
        public byte Active;
        public NativeModifier* Modifiers;
        public UIntPtr ModifierCount;
        public long PhaseRemaining;
        public int MaxStacks;
        public long Charges;
        public ulong UserData;
        public byte RestsOnSecret;
    }

    internal unsafe partial struct NativeOutcome
    {
        public Arg* Args;
        public UIntPtr Count;
        public byte Cancelled;
    }

    internal unsafe partial struct NativeNotice
    {
        public NoticeKinds Kind;
        public EndReason Reason;
        public ulong Id;
        public long Time;
        public Entity Entity;
        public Instance Instance;
        public ulong UserData;
        public double Before;
        public double After;
        public NativeOutcome* Outcome;
        public NativeDiagnostic* Fault;
        public double Asked;
        public ulong Cause;
        public Entity Source;
        public ulong SourceUserData;
        public ulong InstanceUserData;
        public int Depth;
        public NoticeKinds Foretold;
        public ulong Request;
    }

    public readonly partial struct Extent
    {
        private readonly double _low;
        private readonly double _high;
    }

    internal unsafe partial struct NativeLine
    {
        public NativeLine* Next;
        public NativeLine* Children;
        public LineRole Role;
        public ModifierOperator Op;
        public ulong Id;
        public Entity Entity;
        public Instance Instance;
        public NativeString Name;
        public NativeString Label;
        public NativeString Formula;
        public NativeString Condition;
        public NativeString Parameters;
        public NativeString WhyNot;
        public NativeString Shown;
        public Extent Amount;
        public Extent Counted;
        public Extent Before;
        public Extent After;
        public long Remaining;
        public int Stacks;
        public int Rank;
        public byte Applied;
        public byte Varies;
        public Arg* Context;
        public UIntPtr ContextCount;
        public NativeString Text;
        public NativeString File;
        public uint Line;
    }

    internal unsafe partial struct NativeRequest
    {
        public ulong Action;
        public Arg* Args;
        public UIntPtr Count;
    }

    internal unsafe partial struct NativeToolsOptions
    {
        public uint Size;
        public uint Threads;
        public IntPtr Progress;
        public IntPtr User;
        public NativeLoadOptions* Files;
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    internal unsafe delegate byte NativeReadFn(IntPtr @argument0, NativeString @argument1, byte @argument2, NativeString* @argument3);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    internal unsafe delegate IntPtr NativeReallocateFn(IntPtr @argument0, IntPtr @argument1, UIntPtr @argument2, UIntPtr @argument3);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    internal unsafe delegate byte NativeProgressFn(IntPtr @argument0, NativeString @argument1, double @argument2, double @argument3);

    internal sealed class RulesHandle : SafeHandle
    {
        public RulesHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.sw_rules_release(handle);
            return true;
        }
    }

    internal sealed class SnapshotHandle : SafeHandle
    {
        public SnapshotHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.sw_snapshot_free(handle);
            return true;
        }
    }

    internal static unsafe partial class Native
    {
        public const int AbiVersion = 1;
        public const ulong Any = 9007199254740991;
        public const double NoChoice = -1;
        public const long TicksPerUnit = 705600000;
        public const long Never = 9223372036854775807;
        public const ulong StandardLayer = 1;
        public const uint DropMisfits = 1;
        public const uint ClampMisfits = 2;
        public const uint SameRules = 4;

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern NativeVersions* sw_version();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern double sw_pack_dice(Dice* @dice);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte sw_unpack_dice(double @value, Dice* @dice);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern long sw_to_ticks(double @units);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern RulesHandle sw_rules_load(NativeString @path, NativeLoadOptions* @options);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern RulesHandle sw_rules_parse(NativeString @text, NativeLoadOptions* @options);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern RulesHandle sw_rules_retain(RulesHandle @rules);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void sw_rules_release(IntPtr @rules);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern NativeRulesInfo* sw_rules_about(RulesHandle @rules);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern ulong sw_find(RulesHandle @rules, Sort @sort, ulong @owner, NativeString @name);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr sw_list(RulesHandle @rules, Sort @sort, ulong @owner, ulong* @ids, UIntPtr @capacity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern NativeDeclaration* sw_describe(RulesHandle @rules, ulong @id);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte sw_get_constant(RulesHandle @rules, ulong @memberOrEffect, ulong @parameter, double* @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr sw_format(RulesHandle @rules, ulong @id, double @value, byte* @text, UIntPtr @capacity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr sw_world_new(RulesHandle @rules, NativeWorldOptions* @options);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void sw_world_free(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr sw_world_rules(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern NativeDiagnostic* sw_error(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern ulong sw_world_entity(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_create(IntPtr @world, ulong @kindOrPreset, Arg* @args, UIntPtr @count, Entity* @entity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_destroy(IntPtr @world, ulong @entity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte sw_exists(IntPtr @world, ulong @handle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern ulong sw_kind_of(IntPtr @world, ulong @entity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_list_entities(IntPtr @world, ulong @kind, Entity* @entities, UIntPtr @capacity, UIntPtr* @count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_set_user_data(IntPtr @world, ulong @handle, ulong @data);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_get_user_data(IntPtr @world, ulong @handle, ulong* @data);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_get(IntPtr @world, ulong @handle, ulong @id, double* @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_set(IntPtr @world, ulong @handle, ulong @id, double @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_get_many(IntPtr @world, Entity* @entities, UIntPtr @count, ulong @member, double* @values);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_set_many(IntPtr @world, Entity* @entities, UIntPtr @count, ulong @member, double* @values);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_get_with(IntPtr @world, ulong @entity, ulong @member, Arg* @args, UIntPtr @count, double* @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_get_base(IntPtr @world, ulong @entity, ulong @member, double* @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_get_bounds(IntPtr @world, ulong @entity, ulong @pool, double* @low, double* @high);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_list_linked(IntPtr @world, ulong @entity, ulong @link, Entity* @entities, UIntPtr @capacity, UIntPtr* @count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_link(IntPtr @world, ulong @entity, ulong @link, ulong @other);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_unlink(IntPtr @world, ulong @entity, ulong @link, ulong @other);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_roll(IntPtr @world, ulong @entity, ulong @member, Arg* @args, UIntPtr @count, double* @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_reseed(IntPtr @world, ulong @seed);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_apply(IntPtr @world, ulong @entity, ulong @effect, Arg* @args, UIntPtr @count, ulong @source, Instance* @instance);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_add_modifiers(IntPtr @world, ulong @entity, NativeModifier* @modifiers, UIntPtr @count, ulong @source, Instance* @instance);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_remove(IntPtr @world, ulong @instance);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_remove_all(IntPtr @world, ulong @entity, ulong @family, ulong @source, UIntPtr* @removed);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_list_instances(IntPtr @world, ulong @entity, ulong @family, Instance* @instances, UIntPtr @capacity, UIntPtr* @count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_inspect(IntPtr @world, ulong @instance, NativeInstanceInfo** @info);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_set_remaining(IntPtr @world, ulong @instance, long @remaining);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_emit(IntPtr @world, ulong @entity, ulong @event, Arg* @args, UIntPtr @count, NativeOutcome** @outcome);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_roll_arguments(IntPtr @world, ulong @effect, Arg* @args, UIntPtr @count, ulong @seed, NativeOutcome** @rolled);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_call(IntPtr @world, ulong @actionOrFunction, Arg* @args, UIntPtr @count, double* @result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_advance(IntPtr @world, long @ticks);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern long sw_now(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_begin_batch(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_end_batch(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_cancel_batch(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_begin_preview(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_ignore_requirements(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_end_preview(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_subscribe(IntPtr @world, ulong @memberOrEvent, byte @wanted);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_watch(IntPtr @world, ulong @entity, ulong @member);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_unwatch(IntPtr @world, ulong @entity, ulong @member);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern NativeNotice* sw_poll(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_explain(IntPtr @world, ulong @entity, ulong @member, Arg* @args, UIntPtr @count, int @depth, NativeLine** @explanation);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_tooltip(IntPtr @world, ulong @entityOrInstance, ulong @effect, Arg* @args, UIntPtr @count, ulong @source, NativeLine** @tooltip);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr sw_print(NativeLine* @line, byte* @text, UIntPtr @capacity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_hash(IntPtr @world, ulong* @hash);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern SnapshotHandle sw_snapshot_new(IntPtr @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void sw_snapshot_free(IntPtr @snapshot);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr sw_snapshot_size(SnapshotHandle @snapshot);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_take_snapshot(IntPtr @world, SnapshotHandle @snapshot);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_restore(IntPtr @world, SnapshotHandle @snapshot);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_save(IntPtr @world, NativeString* @bytes);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_save_entity(IntPtr @world, ulong @entity, NativeString* @bytes);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_load(IntPtr @world, NativeString @bytes, uint @flags);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_load_entity(IntPtr @world, NativeString @bytes, uint @flags, Entity* @entity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_reload(IntPtr @world, RulesHandle @rules, uint @flags);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern NativeString* sw_misfits(IntPtr @world, UIntPtr* @count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_add_client(IntPtr @server, uint @notices, ulong* @client);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_remove_client(IntPtr @server, ulong @client);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_subscribe_client(IntPtr @server, ulong @client, ulong @memberOrEvent, byte @wanted);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_show(IntPtr @server, ulong @client, ulong @entity, Sight @sight);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_share(IntPtr @server, ulong @member, Audience @audience);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_write_update(IntPtr @server, ulong @client, NativeString* @bytes);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_read_reply(IntPtr @server, ulong @client, NativeString @bytes);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_next_request(IntPtr @server, ulong @client, NativeRequest** @request);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_answer(IntPtr @server, ulong @client, byte @allowed, double* @result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_read_update(IntPtr @replica, NativeString @bytes);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_write_reply(IntPtr @replica, NativeString* @bytes);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sw_ask(IntPtr @replica, ulong @action, Arg* @args, UIntPtr @count, byte @predict, ulong* @request);

        [DllImport(ToolsLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte* sw_tools_call(NativeString @request, NativeToolsOptions* @options);

        [DllImport(ToolsLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern void sw_tools_free(byte* @reply);
    }
}
