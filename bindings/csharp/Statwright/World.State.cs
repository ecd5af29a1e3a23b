#nullable enable
using System;
using System.Collections.Generic;

namespace Statwright
{
    /// <summary>What to do with the parts of a save or a world that no longer fit the rules.</summary>
    [Flags]
    public enum Misfits
    {
        Fail = 0,

        /// <summary>A value takes its default, and an entity or instance is left out.</summary>
        Drop = (int)Native.DropMisfits,

        /// <summary>A number outside its range takes the nearest value inside.</summary>
        Clamp = (int)Native.ClampMisfits,

        /// <summary>Fail unless it was made under rules with this fingerprint.</summary>
        SameRules = (int)Native.SameRules,
    }

    /// <summary>A copy of a world's memory. Taking it again reuses its room.</summary>
    public sealed class Snapshot : IDisposable
    {
        /// <summary>In bytes.</summary>
        public long Size => (long)Native.sw_snapshot_size(Handle);

        internal SnapshotHandle Handle { get; } = Native.sw_snapshot_new(IntPtr.Zero);

        public void Dispose() => Handle.Dispose();
    }

    /// <summary>Settles once, on Commit. Disposing of it before that undoes it.</summary>
    public readonly struct Batch : IDisposable
    {
        private readonly World _world;
        private readonly long _scope;

        internal Batch(World world, long scope) => (_world, _scope) = (world, scope);

        public void Commit() => _world.CommitBatch(_scope);
        public void Dispose() => _world?.UndoScope(_scope);
    }

    /// <summary>Disposing of it undoes all that was done to the world meanwhile.</summary>
    public readonly struct Preview : IDisposable
    {
        private readonly World _world;
        private readonly long _scope;

        internal Preview(World world, long scope) => (_world, _scope) = (world, scope);

        /// <summary>Until this preview ends, every <c>requires</c> is met.</summary>
        public void IgnoreRequirements() => _world.IgnoreRequirements(_scope);
        public void Dispose() => _world?.UndoScope(_scope);
    }

    public sealed unsafe partial class World
    {
        // The open batches and previews. A struct may be copied, so only the world can know which have ended.
        private readonly List<(long Number, bool IsBatch)> _scopes = new();
        private long _lastScope;

        /// <summary>The same rules, seed and calls give the same hash on every platform.</summary>
        public ulong Hash()
        {
            ulong hash;
            Check(Native.sw_hash(_world, &hash));
            return hash;
        }

        /// <summary>What did not fit in the latest load or reload, whatever became of it.</summary>
        public string[] LastMisfits()
        {
            UIntPtr count;
            NativeString* first = Native.sw_misfits(_world, &count);
            return Alive(NativeString.ToStrings(first, count));
        }

        public Batch BeginBatch() => new Batch(this, OpenScope(Native.sw_begin_batch(_world), isBatch: true));

        /// <summary>It leaves no notice, and draws from a generator of its own.</summary>
        public Preview BeginPreview() => new Preview(this, OpenScope(Native.sw_begin_preview(_world), isBatch: false));

        public void Take(Snapshot snapshot) => Check(Native.sw_take_snapshot(_world, snapshot.Handle));
        public void Restore(Snapshot snapshot) => Check(Native.sw_restore(_world, snapshot.Handle));

        public byte[] Save()
        {
            NativeString bytes;
            Check(Native.sw_save(_world, &bytes));
            return Alive(bytes.Bytes.ToArray());
        }

        /// <summary>Links and sources to other entities become none.</summary>
        public byte[] Save(Entity entity)
        {
            NativeString bytes;
            Check(Native.sw_save_entity(_world, entity.Handle, &bytes));
            return Alive(bytes.Bytes.ToArray());
        }

        /// <summary>Replaces all that is in the world.</summary>
        public void Load(ReadOnlySpan<byte> save, Misfits misfits = Misfits.Fail)
        {
            fixed (byte* first = &First(save))
            {
                Check(Native.sw_load(_world, new NativeString(first, save.Length), (uint)misfits));
            }
        }

        public Entity LoadEntity(ReadOnlySpan<byte> save, Misfits misfits = Misfits.Fail)
        {
            Entity entity;
            fixed (byte* first = &First(save))
            {
                Check(Native.sw_load_entity(_world, new NativeString(first, save.Length), (uint)misfits, &entity));
            }
            return entity;
        }

        /// <summary>
        /// Moves the world to other rules, keeping handles, timers, watches and subscriptions.
        /// </summary>
        public void Reload(Rules rules, Misfits misfits = Misfits.Fail)
        {
            Check(Native.sw_reload(_world, rules.Handle, (uint)misfits));
            Rules = rules;
        }

        internal void IgnoreRequirements(long number)
        {
            CheckInnermost(number, "preview");
            Check(Native.sw_ignore_requirements(_world));
        }

        internal void CommitBatch(long number)
        {
            CheckInnermost(number, "batch");
            _scopes.RemoveAt(_scopes.Count - 1);
            Check(Native.sw_end_batch(_world));
        }

        // Any scope that was left open inside it goes too.
        internal void UndoScope(long number)
        {
            int position = _scopes.Count - 1;
            while (position >= 0 && _scopes[position].Number != number) --position;
            while (position >= 0 && _scopes.Count > position && _world != IntPtr.Zero)
            {
                bool isBatch = _scopes[^1].IsBatch;
                _scopes.RemoveAt(_scopes.Count - 1);
                Check(isBatch ? Native.sw_cancel_batch(_world) : Native.sw_end_preview(_world));
            }
        }

        private void CheckInnermost(long number, string what)
        {
            if (_scopes.Count == 0 || _scopes[^1].Number != number)
            {
                throw new InvalidOperationException($"The {what} has ended, or a batch or preview inside it has not.");
            }
        }

        private long OpenScope(Status begun, bool isBatch)
        {
            Check(begun);
            _scopes.Add((++_lastScope, isBatch));
            return _lastScope;
        }
    }
}
