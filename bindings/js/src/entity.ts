import { invalid, StatwrightError } from "./error.js";
import { any, type Link } from "./link.js";
import type { Native } from "./native.js";
import type { Declaration } from "./rules.js";
import { chain, modifier, nameAt, never, readInstanceInfo, readLine } from "./structs.js";
import {
  operators,
  roles,
  type Args,
  type Line,
  type Modifier,
  type Outcome,
  type Range,
  type Value,
} from "./values.js";

const standardLayer = 1;

function readLines(native: Native, first: number): Line[] {
  return chain(native, first, readLine).map((line) => {
    const { name, label, formula, condition, parameters, applied, whyNot, shown } = line;
    const { amount, counted, before, after, rank, stacks, remaining } = line;
    return {
      role: nameAt(roles, line.role),
      operator: nameAt(operators, line.op),
      ...{ name, label, formula, condition, parameters, applied, whyNot, shown },
      ...{ amount, counted, before, after, rank, stacks, remaining },
      children: readLines(native, line.children),
    };
  });
}

/** What entities and instances share: a handle, and values by name. */
export abstract class Thing {
  /** @internal */
  readonly link: Link;
  /** Two objects stand for the same thing if their handles are equal. */
  readonly handle: number;

  /** @internal */
  constructor(link: Link, handle: number) {
    this.link = link;
    this.handle = handle;
  }

  get exists(): boolean {
    return this.link.native.call("_sw_exists", this.link.pointer, BigInt(this.handle)) !== 0;
  }

  /** A number. Any other value comes as the engine holds it, a bool as 0 or 1. Never draws. */
  get(name: string, context?: Args): number {
    const { link } = this;
    const target = this.declaration(name);
    const words = [BigInt(this.handle), BigInt(target.id)];
    return link.native.scope(() =>
      link.native.f64(
        context
          ? link.result("_sw_get_with", ...words, ...link.args(target, context))
          : link.result("_sw_get", ...words),
      ),
    );
  }

  /** The same in its own type: a bool, an enum member's name, an entity. */
  value(name: string, context?: Args): Value {
    return this.link.decode(this.declaration(name), this.get(name, context));
  }

  /** Stores an input, a pool, a link, or an instance's parameter. */
  set(name: string, value: Value): void {
    const target = this.declaration(name);
    this.link.run("_sw_set", BigInt(this.handle), BigInt(target.id), this.link.encode(target, value));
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
    const { link } = this;
    return link.native.scope(() => link.native.f64(link.result("_sw_get_base", ...this.words(member))));
  }

  bounds(pool: string): Range {
    const { native } = this.link;
    return native.scope(() => {
      const low = native.allocate(8);
      const high = this.link.result("_sw_get_bounds", ...this.words(pool), low);
      return { low: native.f64(low), high: native.f64(high) };
    });
  }

  /** Draws from the world's generator. */
  roll(member: string, context: Args = {}): number {
    const { link } = this;
    return link.native.scope(() =>
      link.native.f64(link.result("_sw_roll", ...this.words(member), ...link.args(this.declaration(member), context))),
    );
  }

  /** Each level of `depth` beyond 1 also explains what the formulas read. */
  explain(member: string, context: Args = {}, depth = 1): Line {
    const { link } = this;
    return link.native.scope(() => {
      const args = link.args(this.declaration(member), context);
      const first = link.native.u32(link.result("_sw_explain", ...this.words(member), ...args, depth));
      return nameAt(readLines(link.native, first), 0);
    });
  }

  /** Gives null if a handler cancels the effect. A refusal throws, with the status "refused" and the reason. */
  apply(effect: string, args: Args = {}, source?: Entity): Instance | null {
    const { link } = this;
    const applied = link.rules.need("effect", effect);
    return link.native.scope(() => {
      const words = [BigInt(this.handle), BigInt(applied.id), ...link.args(applied, args), link.handleOf(source)];
      return link.instance(link.native.u64(link.result("_sw_apply", ...words)));
    });
  }

  /** Puts the modifiers on as one instance. They stack, explain and save like any other. */
  addModifiers(modifiers: Modifier[], source?: Entity): Instance {
    const { link } = this;
    const { native } = link;
    return native.scope(() => {
      const first = native.allocate(modifiers.length * modifier.size);
      modifiers.forEach((each, index) => this.writeModifier(each, first + index * modifier.size));
      const words = [BigInt(this.handle), first, modifiers.length, link.handleOf(source)];
      return new Instance(link, native.u64(link.result("_sw_add_modifiers", ...words)));
    });
  }

  /** Removes a family's instances, or only those from one source, and gives how many there were. */
  remove(family: string, source?: Entity): number {
    const { link } = this;
    const words = [BigInt(this.handle), BigInt(link.rules.need("effect", family).id)];
    return link.native.scope(() =>
      link.native.u32(link.result("_sw_remove_all", ...words, source ? link.handleOf(source) : any)),
    );
  }

  /** Oldest first, in force or not. */
  effects(family?: string): Instance[] {
    const { link } = this;
    const filter = family === undefined ? any : BigInt(link.rules.need("effect", family).id);
    return link.handles("_sw_list_instances", BigInt(this.handle), filter).map((handle) => new Instance(link, handle));
  }

  emit(event: string, args: Args = {}): Outcome {
    const { link } = this;
    const emitted = link.rules.need("event", event);
    return link.native.scope(() => {
      const words = [BigInt(this.handle), BigInt(emitted.id), ...link.args(emitted, args)];
      return link.outcome(link.native.u32(link.result("_sw_emit", ...words)));
    });
  }

  /** From now on, the member's changes come from `world.poll()`. */
  watch(member: string): void {
    this.link.run("_sw_watch", ...this.words(member));
  }

  unwatch(member: string): void {
    this.link.run("_sw_unwatch", ...this.words(member));
  }

  /** For `world.loadEntity`. Links and sources to other entities become none. */
  save(): Uint8Array {
    const { link } = this;
    return link.native.scope(() => link.native.bytes(link.result("_sw_save_entity", BigInt(this.handle))));
  }

  destroy(): void {
    this.link.run("_sw_destroy", BigInt(this.handle));
  }

  /** @internal */
  declaration(name: string): Declaration {
    return this.link.rules.need("member", name, this.kindDeclaration());
  }

  private words(member: string): [bigint, bigint] {
    return [BigInt(this.handle), BigInt(this.declaration(member).id)];
  }

  private kindDeclaration(): Declaration {
    const { link } = this;
    const kind = link.rules.describe(link.native.call("_sw_kind_of", link.pointer, BigInt(this.handle)));
    if (!kind) throw new StatwrightError("stale", "this entity no longer exists");
    return kind;
  }

  private writeModifier({ member, operator, amount, label = "", layer, priority = 0 }: Modifier, at: number): void {
    const { native, rules } = this.link;
    if (!operators.includes(operator)) throw invalid(`no operator '${operator}'; there are: ${operators.join(", ")}`);
    const target = this.declaration(member);
    const number = this.link.encode(target, amount);
    const layerId = layer === undefined ? standardLayer : rules.need("layer", layer).id;
    native.string(label, at + modifier.label);
    native.view.setBigUint64(at + modifier.member, BigInt(target.id), true);
    native.view.setInt32(at + modifier.op, operators.indexOf(operator), true);
    native.view.setFloat64(at + modifier.amount, number, true);
    native.view.setBigUint64(at + modifier.layer, BigInt(layerId), true);
    native.view.setInt32(at + modifier.priority, priority, true);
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
  stacks: number;
  active: boolean;
}

/** An effect on its bearer. */
export class Instance extends Thing {
  inspect(): InstanceInfo {
    const { link } = this;
    const info = this.info();
    return {
      ...info,
      effect: link.rules.describe(info.effect)?.name ?? null,
      phase: link.rules.describe(info.phase)?.name ?? null,
      bearer: new Entity(link, info.bearer),
      source: link.entity(info.source),
    };
  }

  /** `Infinity` makes it stay until it is removed. */
  setRemaining(time: number): void {
    this.link.run("_sw_set_remaining", BigInt(this.handle), time === Infinity ? never : this.link.ticks(time));
  }

  remove(): void {
    this.link.run("_sw_remove", BigInt(this.handle));
  }

  /** @internal */
  declaration(name: string): Declaration {
    const { rules } = this.link;
    return rules.need("parameter", name, rules.describe(this.info().effect));
  }

  private info() {
    const { native } = this.link;
    return native.scope(() =>
      readInstanceInfo(native, native.u32(this.link.result("_sw_inspect", BigInt(this.handle)))),
    );
  }
}
