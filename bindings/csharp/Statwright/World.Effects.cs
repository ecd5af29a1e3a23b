#nullable enable
using System;
using System.Collections.Generic;

namespace Statwright
{
    /// <summary>A modifier that no rules file mentions, such as one on generated loot.</summary>
    public readonly struct Modifier
    {
        private readonly Arg[]? _context;

        /// <summary>With no layer, it goes into the operator's standard one.</summary>
        public Modifier(Member member, ModifierOperator op, double amount, string label, Layer? layer = null,
            int priority = 0) =>
            (Member, Operator, Amount, Label, Layer, Priority, _context) =
                (member, op, amount, label, layer, priority, null);

        private Modifier(in Modifier unlimited, Arg[] context)
        {
            this = unlimited;
            _context = context;
        }

        public Member Member { get; }
        public ModifierOperator Operator { get; }
        public double Amount { get; }
        public string Label { get; }
        public Layer? Layer { get; }
        public int Priority { get; }

        /// <summary>It counts only where the context equals each of these, or as a set holds all of it.</summary>
        public IReadOnlyList<Arg> Context => _context ?? Array.Empty<Arg>();

        /// <summary>The same, further limited to a context: <c>.When(element.Is(fire))</c>.</summary>
        public Modifier When(Arg limit) => new Modifier(this, new List<Arg>(Context) { limit }.ToArray());
    }

    public readonly struct InstanceInfo
    {
        private readonly NativeInstanceInfo _native;

        internal InstanceInfo(Rules rules, in NativeInstanceInfo native)
        {
            _native = native;
            Effect = (Effect?)rules.Describe(native.Effect);
            Phase = (Phase?)rules.Describe(native.Phase);
        }

        /// <summary>Null for a group of modifiers.</summary>
        public Effect? Effect { get; }
        public Phase? Phase { get; }
        public Entity Bearer => _native.Bearer;
        public Entity Source => _native.Source;
        public double Elapsed => Ticks.ToUnits(_native.Elapsed);

        /// <summary>In seconds or turns; infinite if it has no end.</summary>
        public double Remaining => Ticks.ToUnits(_native.Remaining);

        /// <summary>In the last phase, or with none, the same as <see cref="Remaining"/>.</summary>
        public double PhaseRemaining => Ticks.ToUnits(_native.PhaseRemaining);
        public int Stacks => _native.Stacks;

        /// <summary>Null with no <c>stacks up to</c>.</summary>
        public int? MaxStacks => _native.MaxStacks < 0 ? null : _native.MaxStacks;

        /// <summary>The fewest events that it still lasts for; null if it counts none.</summary>
        public long? Charges => _native.Charges < 0 ? null : _native.Charges;
        public ulong UserData => _native.UserData;
        public bool IsActive => _native.Active != 0;

        /// <summary>On a replica: IsActive and MaxStacks cannot be told, and are false and null.</summary>
        public bool RestsOnSecret => _native.RestsOnSecret != 0;
    }

    public sealed unsafe partial class World
    {
        /// <summary>Gives none if a handler cancels the effect.</summary>
        public Instance Apply(Entity entity, Effect effect, ReadOnlySpan<Arg> args = default, Entity source = default)
        {
            if (!TryApply(entity, effect, out Instance instance, args, source)) Check(Status.Refused);
            return instance;
        }

        public Instance Apply(Entity entity, Effect effect, params Arg[] args) => Apply(entity, effect, args, default);

        /// <summary>False if the rules refuse it; <see cref="LastError"/> says why. Other failures throw.</summary>
        public bool TryApply(Entity entity, Effect effect, out Instance instance, ReadOnlySpan<Arg> args = default,
            Entity source = default)
        {
            fixed (Arg* first = &First(args))
            fixed (Instance* applied = &instance)
            {
                var count = (UIntPtr)args.Length;
                return Check(Native.sw_apply(_world, entity.Handle, effect.Id, first, count, source.Handle, applied),
                    Status.Refused);
            }
        }

        /// <summary>
        /// Puts the modifiers on the entity as one instance. They stack, explain and save like any other.
        /// </summary>
        public Instance AddModifiers(Entity entity, ReadOnlySpan<Modifier> modifiers, Entity source = default)
        {
            using var scope = new CallScope();
            var native = new List<NativeModifier>();
            foreach (Modifier given in modifiers.ToArray())
            {
                native.Add(new NativeModifier
                {
                    Member = given.Member.Id,
                    Op = given.Operator,
                    Amount = given.Amount,
                    Label = scope.Lend(given.Label),
                    Layer = given.Layer?.Id ?? Native.StandardLayer,
                    Priority = given.Priority,
                });
                foreach (Arg limit in given.Context)
                {
                    native.Add(new() { Member = limit.Id, Op = ModifierOperator.When, Amount = limit.Value.Number });
                }
            }
            Instance instance;
            Check(Native.sw_add_modifiers(_world, entity.Handle, scope.Pin(native.ToArray()), (UIntPtr)native.Count,
                source.Handle, &instance));
            return instance;
        }

        public Instance AddModifiers(Entity entity, params Modifier[] modifiers) =>
            AddModifiers(entity, modifiers, default);

        public bool Exists(Instance instance) => Alive(Native.sw_exists(_world, instance.Handle) != 0);
        public void Remove(Instance instance) => Check(Native.sw_remove(_world, instance.Handle));

        /// <summary>Removes the instances of that family from that source, and counts them. Null matches any.</summary>
        public int RemoveAll(Entity entity, Effect? family = null, Entity? source = null)
        {
            UIntPtr removed;
            Check(Native.sw_remove_all(_world, entity.Handle, family?.Id ?? Native.Any, source?.Handle ?? Native.Any,
                &removed));
            return (int)removed;
        }

        /// <summary>Writes as many as fit, oldest first, and gives how many there are.</summary>
        public int Instances(Entity entity, Span<Instance> instances, Effect? family = null)
        {
            UIntPtr count;
            fixed (Instance* first = instances)
            {
                var capacity = (UIntPtr)instances.Length;
                Check(Native.sw_list_instances(_world, entity.Handle, family?.Id ?? Native.Any, first, capacity,
                    &count));
            }
            return (int)count;
        }

        public Instance[] Instances(Entity entity, Effect? family = null)
        {
            var instances = new Instance[Instances(entity, Span<Instance>.Empty, family)];
            Instances(entity, instances, family);
            return instances;
        }

        public InstanceInfo Inspect(Instance instance)
        {
            NativeInstanceInfo* info;
            Check(Native.sw_inspect(_world, instance.Handle, &info));
            return Alive(new InstanceInfo(Rules, *info));
        }

        /// <summary>What AddModifiers put into this instance.</summary>
        public Modifier[] Modifiers(Instance instance)
        {
            NativeInstanceInfo* info;
            Check(Native.sw_inspect(_world, instance.Handle, &info));
            var modifiers = new List<Modifier>();
            for (int i = 0; i < (int)info->ModifierCount; ++i)
            {
                NativeModifier native = info->Modifiers[i];
                if (native.Op == ModifierOperator.When)
                {
                    modifiers[^1] = modifiers[^1].When(new Arg(native.Member, native.Amount));
                    continue;
                }
                var member = (Member)Rules.Describe(native.Member)!;
                var layer = (Layer?)Rules.Describe(native.Layer);
                string label = native.Label.ToString();
                modifiers.Add(new Modifier(member, native.Op, native.Amount, label, layer, native.Priority));
            }
            return Alive(modifiers.ToArray());
        }

        /// <summary>
        /// For loot: an effect's arguments, with those that you leave out drawn from their defaults by the seed alone.
        /// </summary>
        public Arg[] RollArguments(Effect effect, ulong seed, params Arg[] args)
        {
            NativeOutcome* rolled;
            fixed (Arg* first = args)
            {
                Check(Native.sw_roll_arguments(_world, effect.Id, first, (UIntPtr)args.Length, seed, &rolled));
            }
            return Alive(new ReadOnlySpan<Arg>(rolled->Args, (int)rolled->Count).ToArray());
        }

        public void SetUserData(Instance instance, ulong data) =>
            Check(Native.sw_set_user_data(_world, instance.Handle, data));

        public ulong GetUserData(Instance instance) => GetUserData(instance.Handle);

        public double Get(Instance instance, Parameter parameter) => Get(instance.Handle, parameter.Id);

        public void Set(Instance instance, Parameter parameter, Value value) =>
            Check(Native.sw_set(_world, instance.Handle, parameter.Id, value.Number));

        /// <summary>In seconds or turns, or infinite.</summary>
        public void SetRemaining(Instance instance, double units) =>
            Check(Native.sw_set_remaining(_world, instance.Handle,
                double.IsPositiveInfinity(units) ? Ticks.Never : Ticks.From(units)));
    }
}
