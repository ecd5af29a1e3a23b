#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Statwright
{
    // The functions of statwright.h and tools.h.
    internal static unsafe class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "statwright";
#endif
        private const string ToolsLibrary = "statwright-tools";
        private const CallingConvention C = CallingConvention.Cdecl;

        public const uint AbiVersion = 1;
        public const ulong Any = 0x1FFFFFFFFFFFFF;
        public const ulong StandardLayer = 1;

        [DllImport(Library, CallingConvention = C)]
        public static extern NativeVersions* sw_version();
        [DllImport(Library, CallingConvention = C)]
        public static extern long sw_to_ticks(double units);
        [DllImport(Library, CallingConvention = C)]
        public static extern double sw_pack_dice(Dice* dice);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte sw_unpack_dice(double value, Dice* dice);

        [DllImport(Library, CallingConvention = C)]
        public static extern RulesHandle sw_rules_load(NativeString path, NativeLoadOptions* options);
        [DllImport(Library, CallingConvention = C)]
        public static extern RulesHandle sw_rules_parse(NativeString text, NativeLoadOptions* options);
        [DllImport(Library, CallingConvention = C)]
        public static extern void sw_rules_release(IntPtr rules);
        [DllImport(Library, CallingConvention = C)]
        public static extern NativeRulesInfo* sw_rules_about(RulesHandle rules);
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong sw_find(RulesHandle rules, Sort sort, ulong owner, NativeString name);
        [DllImport(Library, CallingConvention = C)]
        public static extern UIntPtr sw_list(RulesHandle rules, Sort sort, ulong owner, ulong* ids, UIntPtr capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern NativeDeclaration* sw_describe(RulesHandle rules, ulong id);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte sw_get_constant(RulesHandle rules, ulong owner, ulong parameter, double* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern UIntPtr sw_format(RulesHandle rules, ulong id, double value, byte* text, UIntPtr capacity);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr sw_world_new(RulesHandle rules, NativeWorldOptions* options);
        [DllImport(Library, CallingConvention = C)]
        public static extern void sw_world_free(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern NativeDiagnostic* sw_error(IntPtr world);

        [DllImport(Library, CallingConvention = C)]
        public static extern ulong sw_world_entity(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_create(IntPtr world, ulong kind, Arg* args, UIntPtr count, Entity* entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_destroy(IntPtr world, ulong entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte sw_exists(IntPtr world, ulong handle);
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong sw_kind_of(IntPtr world, ulong entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_list_entities(
            IntPtr world, ulong kind, Entity* entities, UIntPtr capacity, UIntPtr* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_set_user_data(IntPtr world, ulong entity, ulong data);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_get_user_data(IntPtr world, ulong entity, ulong* data);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_get(IntPtr world, ulong handle, ulong id, double* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_set(IntPtr world, ulong handle, ulong id, double value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_get_many(
            IntPtr world, Entity* entities, UIntPtr count, ulong member, double* values);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_set_many(
            IntPtr world, Entity* entities, UIntPtr count, ulong member, double* values);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_get_with(
            IntPtr world, ulong entity, ulong member, Arg* args, UIntPtr count, double* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_get_base(IntPtr world, ulong entity, ulong member, double* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_get_bounds(IntPtr world, ulong entity, ulong pool, double* low, double* high);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_list_linked(
            IntPtr world, ulong entity, ulong link, Entity* entities, UIntPtr capacity, UIntPtr* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_link(IntPtr world, ulong entity, ulong link, ulong other);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_unlink(IntPtr world, ulong entity, ulong link, ulong other);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_roll(
            IntPtr world, ulong entity, ulong member, Arg* args, UIntPtr count, double* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_reseed(IntPtr world, ulong seed);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_explain(
            IntPtr world, ulong entity, ulong member, Arg* args, UIntPtr count, int depth, NativeLine** explanation);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_apply(
            IntPtr world, ulong entity, ulong effect, Arg* args, UIntPtr count, ulong source, Instance* instance);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_add_modifiers(
            IntPtr world, ulong entity, NativeModifier* modifiers, UIntPtr count, ulong source, Instance* instance);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_remove(IntPtr world, ulong instance);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_remove_all(
            IntPtr world, ulong entity, ulong family, ulong source, UIntPtr* removed);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_list_instances(
            IntPtr world, ulong entity, ulong family, Instance* instances, UIntPtr capacity, UIntPtr* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_inspect(IntPtr world, ulong instance, NativeInstanceInfo** info);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_set_remaining(IntPtr world, ulong instance, long remaining);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_emit(
            IntPtr world, ulong entity, ulong id, Arg* args, UIntPtr count, NativeOutcome** outcome);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_call(IntPtr world, ulong id, Arg* args, UIntPtr count, double* result);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_advance(IntPtr world, long ticks);
        [DllImport(Library, CallingConvention = C)]
        public static extern long sw_now(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_begin_batch(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_end_batch(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_cancel_batch(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_begin_preview(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_end_preview(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_watch(IntPtr world, ulong entity, ulong member);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_unwatch(IntPtr world, ulong entity, ulong member);
        [DllImport(Library, CallingConvention = C)]
        public static extern NativeNotice* sw_poll(IntPtr world);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_hash(IntPtr world, ulong* hash);
        [DllImport(Library, CallingConvention = C)]
        public static extern SnapshotHandle sw_snapshot_new(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern void sw_snapshot_free(IntPtr snapshot);
        [DllImport(Library, CallingConvention = C)]
        public static extern UIntPtr sw_snapshot_size(SnapshotHandle snapshot);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_take_snapshot(IntPtr world, SnapshotHandle snapshot);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_restore(IntPtr world, SnapshotHandle snapshot);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_save(IntPtr world, NativeString* bytes);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_save_entity(IntPtr world, ulong entity, NativeString* bytes);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_load(IntPtr world, NativeString bytes, Misfits flags);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_load_entity(IntPtr world, NativeString bytes, Misfits flags, Entity* entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status sw_reload(IntPtr world, RulesHandle rules, Misfits flags);
        [DllImport(Library, CallingConvention = C)]
        public static extern NativeString* sw_misfits(IntPtr world, UIntPtr* count);

        [DllImport(ToolsLibrary, CallingConvention = C)]
        public static extern byte* sw_tools_call(NativeString request, NativeToolsOptions* options);
        [DllImport(ToolsLibrary, CallingConvention = C)]
        public static extern void sw_tools_free(byte* reply);
    }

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
}
