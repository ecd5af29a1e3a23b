import { invalid, StatwrightError } from "./error.js";
import type { Bridge } from "./bridge.js";
import * as c from "./generated/c.js";
import { u64 } from "./layout.js";
import { readLine, tooltip } from "./lines.js";
import type { Declaration } from "./rules.js";
import { fromTicks, toTicks } from "./time.js";
import { operators, type Args, type Line, type Modifier, type Outcome, type Range, type Value } from "./values.js";

/** What entities and instances share: a handle, and values by name. */
export abstract class Thing {
  /** @internal */
  readonly bridge: Bridge;
  /** Two objects stand for the same thing if their handles are equal. */
  readonly handle: number;

  /** @internal */
  constructor(bridge: Bridge, handle: number) {
    this.bridge = bridge;
    this.handle = handle;
  }

  get exists(): boolean {
    return this.bridge.native.c._sw_exists(this.bridge.pointer, BigInt(this.handle)) !== 0;
  }

  /** 64 bits of your own. They are saved, and come with its notices. */
  get userData(): bigint {
    const { bridge } = this;
    return bridge.native.scope(() => u64.read(bridge.native, bridge.result("_sw_get_user_data", BigInt(this.handle))));
  }

  set userData(data: bigint | number) {
    this.bridge.run("_sw_set_user_data", BigInt(this.handle), BigInt(data));
  }

  /** A number. Any other value comes as the engine holds it, a bool as 0 or 1. A cell is "resist(fire)". Never draws. */
  get(name: string, context?: Args): number {
    const { bridge } = this;
    const target = this.declaration(name);
    const words = [BigInt(this.handle), BigInt(target.id)] as const;
    return bridge.native.scope(() =>
      bridge.native.f64(
        context
          ? bridge.result("_sw_get_with", ...words, ...bridge.args(target, context))
          : bridge.result("_sw_get", ...words),
      ),
    );
  }

  /** The same in its own type: a bool, an enum member's name, dice, an entity. */
  value(name: string, context?: Args): Value {
    return this.bridge.decode(this.declaration(name), this.get(name, context));
  }

  /** The same as the rules show it: "12.5", "77%", "2d6 + 1". */
  shown(name: string, context?: Args): string {
    return this.bridge.rules.format(this.declaration(name), this.get(name, context));
  }

  /** Stores an input, a pool, a link, or an instance's parameter. */
  set(name: string, value: Value): void {
    const target = this.declaration(name);
    this.bridge.run("_sw_set", BigInt(this.handle), BigInt(target.id), this.bridge.encode(target, value));
  }

  /** @internal */
  abstract declaration(name: string): Declaration;
}

export class Entity extends Thing {
  get kind(): string {
    return this.kindDeclaration().name;
  }

  /** The value before any step or modifier. */
  base(member: string): number {
    const { bridge } = this;
    return bridge.native.scope(() => bridge.native.f64(bridge.result("_sw_get_base", ...this.words(member))));
  }

  bounds(pool: string): Range {
    const { native } = this.bridge;
    return native.scope(() => {
      const low = native.allocate(8);
      const high = this.bridge.result("_sw_get_bounds", ...this.words(pool), low);
      return { low: native.f64(low), high: native.f64(high) };
    });
  }

  /** The entities of a `many` link, in its order. */
  linked(list: string): Entity[] {
    const { bridge } = this;
    return bridge.handles("_sw_list_linked", ...this.words(list)).map((handle) => new Entity(bridge, handle));
  }

  /** The `+=` of a stored list. */
  link(list: string, other: Entity): void {
    this.bridge.run("_sw_link", ...this.words(list), this.bridge.handleOf(other));
  }

  unlink(list: string, other: Entity): void {
    this.bridge.run("_sw_unlink", ...this.words(list), this.bridge.handleOf(other));
  }

  /** Draws from the world's generator. */
  roll(member: string, context: Args = {}): number {
    const { bridge } = this;
    return bridge.native.scope(() =>
      bridge.native.f64(
        bridge.result("_sw_roll", ...this.words(member), ...bridge.args(this.declaration(member), context)),
      ),
    );
  }

  /** Each level of `depth` beyond 1 also explains what the formulas read. */
  explain(member: string, context: Args = {}, depth = 1): Line {
    const { bridge } = this;
    return bridge.native.scope(() => {
      const args = bridge.args(this.declaration(member), context);
      const first = bridge.native.u32(bridge.result("_sw_explain", ...this.words(member), ...args, depth));
      return readLine(bridge, first);
    });
  }

  /** What an effect would do here, whether or not it could be applied. Arguments that would be drawn give ranges. */
  tooltip(effect: string, args: Args = {}, source?: Entity): Line {
    return tooltip(this.bridge, this.handle, effect, args, source);
  }

  /** Gives null if a handler cancels the effect. A refusal throws, with the status "refused" and a `refusal`. */
  apply(effect: string, args: Args = {}, source?: Entity): Instance | null {
    const { bridge } = this;
    const applied = bridge.rules.need("effect", effect);
    return bridge.native.scope(() => {
      const words = [
        BigInt(this.handle),
        BigInt(applied.id),
        ...bridge.args(applied, args),
        bridge.handleOf(source),
      ] as const;
      return bridge.instance(bridge.native.u64(bridge.result("_sw_apply", ...words)));
    });
  }

  /** Puts the modifiers on as one instance. They stack, explain and save like any other. */
  addModifiers(modifiers: Modifier[], source?: Entity): Instance {
    const { bridge } = this;
    const { native } = bridge;
    return native.scope(() => {
      const list = native.lendList(
        c.modifier,
        modifiers.flatMap((each) => this.encodeModifier(each)),
      );
      const words = [BigInt(this.handle), ...list, bridge.handleOf(source)] as const;
      return new Instance(bridge, native.u64(bridge.result("_sw_add_modifiers", ...words)));
    });
  }

  /** Removes a family's instances, or only those from one source, and gives how many there were. */
  remove(family: string, source?: Entity): number {
    const { bridge } = this;
    const words = [BigInt(this.handle), BigInt(bridge.rules.need("effect", family).id)] as const;
    return bridge.native.scope(() =>
      bridge.native.u32(bridge.result("_sw_remove_all", ...words, source ? bridge.handleOf(source) : c.any)),
    );
  }

  /** Oldest first, in force or not. */
  effects(family?: string): Instance[] {
    const { bridge } = this;
    const filter = family === undefined ? c.any : BigInt(bridge.rules.need("effect", family).id);
    return bridge
      .handles("_sw_list_instances", BigInt(this.handle), filter)
      .map((handle) => new Instance(bridge, handle));
  }

  emit(event: string, args: Args = {}): Outcome {
    const { bridge } = this;
    const emitted = bridge.rules.need("event", event);
    return bridge.native.scope(() => {
      const words = [BigInt(this.handle), BigInt(emitted.id), ...bridge.args(emitted, args)] as const;
      return bridge.outcome(bridge.native.u32(bridge.result("_sw_emit", ...words)));
    });
  }

  /** From now on, the member's changes come from `world.poll()`. */
  watch(member: string): void {
    this.bridge.run("_sw_watch", ...this.words(member));
  }

  unwatch(member: string): void {
    this.bridge.run("_sw_unwatch", ...this.words(member));
  }

  /** For `world.loadEntity`. Links and sources to other entities become none. */
  save(): Uint8Array {
    const { bridge } = this;
    return bridge.native.scope(() => bridge.native.bytes(bridge.result("_sw_save_entity", BigInt(this.handle))));
  }

  destroy(): void {
    this.bridge.run("_sw_destroy", BigInt(this.handle));
  }

  /** @internal */
  declaration(name: string): Declaration {
    return this.bridge.rules.need("member", name, this.kindDeclaration());
  }

  private words(member: string): [bigint, bigint] {
    return [BigInt(this.handle), BigInt(this.declaration(member).id)];
  }

  private kindDeclaration(): Declaration {
    const { bridge } = this;
    const kind = bridge.rules.describe(Number(bridge.native.c._sw_kind_of(bridge.pointer, BigInt(this.handle))));
    if (!kind) throw new StatwrightError("stale", "this entity no longer exists");
    return kind;
  }

  private encodeModifier({ member, operator, amount, label = "", layer, priority = 0, when = {} }: Modifier) {
    const op = c.operator.names.find((name) => name !== "when" && operators[name] === operator);
    if (!op) throw invalid(`no operator '${operator}'; there are: ${Object.values(operators).join(", ")}`);
    const target = this.declaration(member);
    const modifier = {
      member: target.id,
      op: c.operator.values[op],
      amount: this.bridge.encode(target, amount),
      label,
      layer: layer === undefined ? c.standardLayer : this.bridge.rules.need("layer", layer).id,
      priority,
    };
    const limits = this.bridge.encodeArgs(target, when);
    return [modifier, ...limits.map(({ id, value }) => ({ member: id, op: c.operator.values.when, amount: value }))];
  }
}

export interface InstanceInfo {
  /** Null for a group of modifiers. */
  effect: string | null;
  phase: string | null;
  bearer: Entity;
  source: Entity | null;
  elapsed: number;
  /** Infinity if it has no end. */
  remaining: number;
  /** In the last phase, or with none, the same as `remaining`. */
  phaseRemaining: number;
  stacks: number;
  /** Null with no `stacks up to`. */
  maxStacks: number | null;
  /** The fewest events that it still lasts for; null if it counts none. */
  charges: number | null;
  active: boolean;
  /** On a replica: `active` and `maxStacks` cannot be told, and are false and null. */
  restsOnSecret: boolean;
}

/** An effect on its bearer. */
export class Instance extends Thing {
  inspect(): InstanceInfo {
    const { bridge } = this;
    const info = this.info();
    return {
      effect: bridge.rules.nameOf(info.effect),
      phase: bridge.rules.nameOf(info.phase),
      bearer: new Entity(bridge, info.bearer),
      source: bridge.entity(info.source),
      elapsed: fromTicks(info.elapsed),
      remaining: fromTicks(info.remaining),
      phaseRemaining: fromTicks(info.phaseRemaining),
      stacks: info.stacks,
      maxStacks: info.maxStacks < 0 ? null : info.maxStacks,
      charges: info.charges < 0 ? null : Number(info.charges),
      active: info.active,
      restsOnSecret: info.restsOnSecret,
    };
  }

  /** What it does. */
  tooltip(): Line {
    return tooltip(this.bridge, this.handle);
  }

  /** `Infinity` makes it stay until it is removed. */
  setRemaining(time: number): void {
    this.bridge.run(
      "_sw_set_remaining",
      BigInt(this.handle),
      time === Infinity ? c.never : toTicks(this.bridge.native, time),
    );
  }

  remove(): void {
    this.bridge.run("_sw_remove", BigInt(this.handle));
  }

  /** @internal */
  declaration(name: string): Declaration {
    const { rules } = this.bridge;
    return rules.need("parameter", name, rules.describe(this.info().effect));
  }

  private info() {
    const { native } = this.bridge;
    return native.scope(() =>
      c.instanceInfo.read(native, native.u32(this.bridge.result("_sw_inspect", BigInt(this.handle)))),
    );
  }
}
