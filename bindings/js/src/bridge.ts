import { Entity, Instance } from "./entity.js";
import { invalid, readDiagnostics, StatwrightError } from "./error.js";
import type { Native } from "./native.js";
import type { Declaration, Rules } from "./rules.js";
import type { Word } from "./statwright.js";
import { arg, readOutcome } from "./structs.js";
import type { Args, Outcome, Value } from "./values.js";

/** SW_ANY: a filter that lets everything through. */
export const any = 0x1fffffffffffffn;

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
    if (this.address !== 0) this.native.call("_sw_world_free", this.address);
    this.address = 0;
    this.rules.dispose();
  }

  /** Why the latest failed call failed. */
  error(): StatwrightError | undefined {
    const diagnostics = readDiagnostics(this.native, this.native.call("_sw_error", this.pointer));
    const [first] = diagnostics;
    return first && new StatwrightError(first.status, first.message, diagnostics);
  }

  /** Calls a function that takes the world first and gives a status. */
  run(name: `_${string}`, ...words: Word[]): void {
    if (this.native.call(name, this.pointer, ...words) !== 0) throw this.error() ?? invalid(`${name} failed`);
  }

  /** The same, where the last parameter receives a result. Gives its address, so call this inside a scope. */
  result(name: `_${string}`, ...words: Word[]): number {
    const address = this.native.allocate(8);
    this.run(name, ...words, address);
    return address;
  }

  /** The same, for a function that lists handles. */
  handles(name: `_${string}`, ...words: Word[]): number[] {
    const { native } = this;
    return native.scope(() => {
      const count = native.u32(this.result(name, ...words, 0, 0));
      const handles = native.allocate(count * 8);
      this.run(name, ...words, handles, count, 0);
      return native.array(handles, count, 8, (at) => native.u64(at));
    });
  }

  handleOf(thing: Entity | Instance | null | undefined): bigint {
    if (thing && thing.bridge !== this) throw invalid("that entity or effect belongs to another world");
    return BigInt(thing?.handle ?? 0);
  }

  /** Writes an sw_arg array, and gives its address and length. The names are members of a kind, or else parameters. */
  args(owner: Declaration | null, args: Args): [number, number] {
    const { native } = this;
    const given = Object.entries(args).filter((entry): entry is [string, Value] => entry[1] !== undefined);
    const first = native.allocate(given.length * arg.size);
    given.forEach(([name, value], index) => {
      const target = this.rules.need(owner?.sort === "kind" ? "member" : "parameter", name, owner);
      const number = this.encode(target, value);
      native.view.setBigUint64(first + index * arg.size + arg.id, BigInt(target.id), true);
      native.view.setFloat64(first + index * arg.size + arg.value, number, true);
    });
    return [first, given.length];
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
    const { native } = this;
    const { args, count, cancelled } = readOutcome(native, address);
    const entries = native.array(args, count, arg.size, (at): [string, Value][] => {
      const parameter = this.rules.describe(native.u64(at + arg.id));
      return parameter ? [[parameter.name, this.decode(parameter, native.f64(at + arg.value))]] : [];
    });
    return { args: Object.fromEntries(entries.flat()), cancelled };
  }

  ticks(time: number): bigint {
    const ticks = this.native.callExact("_sw_to_ticks", time);
    if (ticks < 0) throw invalid(`${time} is not a length of time that the clock can count`);
    return BigInt(ticks);
  }
}
