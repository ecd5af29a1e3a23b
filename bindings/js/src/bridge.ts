import { readDiagnostics } from "./diagnostics.js";
import { Entity, Instance } from "./entity.js";
import { invalid, StatwrightError, type Refusal } from "./error.js";
import * as c from "./generated/c.js";
import { id } from "./layout.js";
import type { Native } from "./native.js";
import type { Declaration, Rules } from "./rules.js";
import type { Args, Outcome, Value } from "./values.js";

/** The parameters of a C function after the world, without as many at the end as `Last` has. */
type Words<Name extends keyof c.Calls, Last extends number[] = []> =
  Parameters<c.Calls[Name]> extends [number, ...infer Given, ...Last] ? Given : never;

/** What a world shares with its entities: the C world, and the way values cross into it. */
export class Bridge {
  constructor(
    readonly native: Native,
    public rules: Rules,
    private address: number,
  ) {}

  get pointer(): number {
    if (this.address === 0) throw invalid("this world has been disposed of");
    return this.address;
  }

  dispose(): void {
    if (this.address !== 0) this.native.c._sw_world_free(this.address);
    this.address = 0;
    this.rules.dispose();
  }

  /** Why the latest failed call failed. */
  error(): StatwrightError | undefined {
    const address = this.native.c._sw_error(this.pointer);
    const diagnostics = readDiagnostics(this.native, address);
    const [first] = diagnostics;
    if (!first) return undefined;
    const { refusal } = c.diagnostic.read(this.native, address);
    return new StatwrightError(first.status, first.message, diagnostics, refusal ? this.refusal(refusal) : undefined);
  }

  /** Calls a function that takes the world first and gives a status. */
  run<Name extends keyof c.Calls>(name: Name, ...words: Words<Name>): void {
    this.check(name, words);
  }

  /** The same, where the last parameter receives a result. Gives its address, so call this inside a scope. */
  result<Name extends keyof c.Calls>(name: Name, ...words: Words<Name, [number]>): number {
    const address = this.native.allocate(8);
    this.check(name, [...words, address]);
    return address;
  }

  /** The same, for a function that lists handles. */
  handles<Name extends keyof c.Calls>(name: Name, ...words: Words<Name, [number, number, number]>): number[] {
    const { native } = this;
    return native.scope(() => {
      const counted = native.allocate(4);
      this.check(name, [...words, 0, 0, counted]);
      const count = native.u32(counted);
      const handles = native.allocate(count * id.size);
      this.check(name, [...words, handles, count, 0]);
      return native.list(id, handles, count);
    });
  }

  handleOf(thing: Entity | Instance | null | undefined): bigint {
    if (thing && thing.bridge !== this) throw invalid("that entity or effect belongs to another world");
    return BigInt(thing?.handle ?? 0);
  }

  /** Writes an sw_arg array, and gives its address and length. */
  args(owner: Declaration | null, args: Args): [number, number] {
    return this.native.lendList(c.arg, this.encodeArgs(owner, args));
  }

  /** The names are members of a kind, or else parameters. */
  encodeArgs(owner: Declaration | null, args: Args): { id: number; value: number }[] {
    const given = Object.entries(args).filter((entry): entry is [string, Value] => entry[1] !== undefined);
    return given.map(([name, value]) => {
      const target = this.rules.need(owner?.sort === "kind" ? "member" : "parameter", name, owner);
      return { id: target.id, value: this.encode(target, value) };
    });
  }

  encode(target: Declaration, value: Value): number {
    const { type } = target;
    if (type === "entity" && (value === null || value instanceof Entity)) return Number(this.handleOf(value));
    if (type === "instance" && (value === null || value instanceof Instance)) return Number(this.handleOf(value));
    return this.rules.encode(target, value);
  }

  decode(target: Declaration, number: number): Value {
    if (target.type === "entity") return this.entity(number);
    return target.type === "instance" ? this.instance(number) : this.rules.decode(target, number);
  }

  entity(handle: number): Entity | null {
    return handle ? new Entity(this, handle) : null;
  }

  instance(handle: number): Instance | null {
    return handle ? new Instance(this, handle) : null;
  }

  outcome(address: number): Outcome {
    const { args, count, cancelled } = c.outcome.read(this.native, address);
    return { args: this.named(args, count), cancelled };
  }

  /** Reads an sw_arg array. */
  named(first: number, count: number): Record<string, Value> {
    const entries = this.native.list(c.arg, first, count).flatMap((arg): [string, Value][] => {
      const parameter = this.rules.describe(arg.id);
      return parameter ? [[parameter.name, this.decode(parameter, arg.value)]] : [];
    });
    return Object.fromEntries(entries);
  }

  private refusal(address: number): Refusal {
    const { kind, effect, slot, instance, reason } = c.refusal.read(this.native, address);
    const { rules } = this;
    return {
      kind: c.refusalKind.nameOf(kind),
      effect: rules.nameOf(effect),
      slot: rules.nameOf(slot),
      instance: this.instance(instance),
      reason,
    };
  }

  private check(name: keyof c.Calls, words: unknown[]): void {
    const status = (this.native.c[name] as (...words: unknown[]) => unknown)(this.pointer, ...words);
    if (status !== c.status.values.ok) throw this.error() ?? invalid(`${name} failed`);
  }
}
