import { readDiagnostics } from "./diagnostics.js";
import { packDice, unpackDice } from "./dice.js";
import { invalid, StatwrightError, type Diagnostic } from "./error.js";
import * as c from "./generated/c.js";
import * as layout from "./layout.js";
import type { Native } from "./native.js";
import type { Value } from "./values.js";
import { World, type WorldOptions } from "./world.js";

export type Sort = layout.NameIn<typeof c.sort>;

/** Something that the rules declare. */
export interface Declaration {
  id: number;
  sort: Sort;
  name: string;
  label: string;
  doc: string;
  file: string;
  line: number;
  form: layout.NameIn<typeof c.form> | null;
  type: layout.NameIn<typeof c.type>;
  /** The enum, kind or effect of that type. For an effect, the kind that can bear it. */
  typeOf: Declaration | null;
  /** Of a constant; the position of an enum's member, an effect or a phase. */
  value: number;
  low: number;
  high: number;
  whole: boolean;
  isAbstract: boolean;
  /** An enum or an effect that may be `none`. */
  isOptional: boolean;
  /** It is `not shown`. */
  isHidden: boolean;
  lowerIsBetter: boolean;
  /** Of a cell, such as `resist(fire)`: the member that it belongs to. */
  indexed: Declaration | null;
}

/** Loaded rules. They never change, and any number of worlds may share them. */
export class Rules {
  readonly name: string;
  readonly title: string;
  readonly doc: string;
  readonly clock: "seconds" | "turns";
  /** Of all that the rules do. Labels, docs, comments, layout and tests play no part. */
  readonly fingerprint: bigint;
  readonly warnings: Diagnostic[];

  private byId = new Map<number, Declaration>();
  private byName = new Map<string, Declaration | null>();
  private parameters?: Declaration[];
  /** The texts that have been read, so that they can be given back. */
  private texts = new Map<Value, number>();
  private choicesOf = new Map<Declaration | null, Declaration[]>();

  /** @internal Takes over one share of the C rules. */
  constructor(
    private native: Native,
    private address: number,
  ) {
    const info = c.rulesInfo.read(native, native.c._sw_rules_about(address));
    const diagnostics = readDiagnostics(native, info.diagnostics);
    if (!info.ok) {
      this.dispose();
      throw new StatwrightError("bad_rules", info.report, diagnostics);
    }
    this.name = info.name;
    this.title = info.title;
    this.doc = info.doc;
    this.clock = info.countsTurns ? "turns" : "seconds";
    this.fingerprint = info.fingerprint;
    this.warnings = diagnostics;
  }

  createWorld(options: WorldOptions = {}): World {
    return new World(this.native, this, options);
  }

  /** `owner` is the kind of a member, the enum of a constant, or what a parameter or a phase belongs to. */
  find(sort: Sort, name: string, owner?: Declaration | null): Declaration | null {
    const key = `${sort} ${owner?.id ?? 0} ${name}`;
    let found = this.byName.get(key);
    if (found === undefined) {
      const { native } = this;
      const id = native.scope(() =>
        native.c._sw_find(this.pointer, c.sort.values[sort], BigInt(owner?.id ?? 0), native.string(name)),
      );
      this.byName.set(key, (found = this.describe(Number(id))));
    }
    return found;
  }

  list(sort: Sort, owner?: Declaration | null): Declaration[] {
    const { native } = this;
    const list = (ids: number, capacity: number) =>
      native.c._sw_list(this.pointer, c.sort.values[sort], BigInt(owner?.id ?? 0), ids, capacity);
    return native.scope(() => {
      const count = list(0, 0);
      const ids = native.allocate(count * layout.id.size);
      list(ids, count);
      return native.list(layout.id, ids, count).flatMap((id) => this.describe(id) ?? []);
    });
  }

  /** The fields of an enum's member. */
  fields(enumeration: string, member: string): Record<string, Value> {
    const owner = this.need("enum", enumeration);
    return this.constantsOf(this.need("constant", member, owner), this.list("parameter", owner));
  }

  /** Those parameters of an effect that are constant for it, whether bound or defaults. */
  constants(effect: string): Record<string, Value> {
    // An effect's own list leaves out the parameters that it binds.
    return this.constantsOf(this.need("effect", effect), (this.parameters ??= this.list("parameter")));
  }

  /** Frees the rules. Worlds made from them live on. */
  dispose(): void {
    if (this.address !== 0) this.native.c._sw_rules_release(this.address);
    this.address = 0;
  }

  /** @internal */
  get pointer(): number {
    if (this.address === 0) throw invalid("these rules have been disposed of");
    return this.address;
  }

  /** @internal A share of the same rules, with a life of its own. */
  retain(native: Native): Rules {
    if (native !== this.native) throw invalid("these rules were loaded by another engine");
    return new Rules(native, native.c._sw_rules_retain(this.pointer));
  }

  /** @internal Finds a name of one of these sorts, or throws. */
  need(wanted: Sort | Sort[], name: string, owner?: Declaration | null): Declaration {
    const choices = typeof wanted === "string" ? [wanted] : wanted;
    for (const sort of choices) {
      const found = this.find(sort, name, owner);
      if (found) return found;
    }
    throw invalid(`${owner ? `'${owner.name}' has` : "the rules have"} no ${choices.join(" or ")} '${name}'`);
  }

  /** @internal */
  describe(id: number): Declaration | null {
    const known = this.byId.get(id);
    if (known) return known;
    const raw = this.raw(id);
    if (!raw) return null;
    const { name, label, doc, file, line, value, low, high, whole } = raw;
    const { isAbstract, isOptional, isHidden, lowerIsBetter } = raw;
    const declaration: Declaration = {
      ...{ id, name, label, doc, file, line, value, low, high, whole },
      ...{ isAbstract, isOptional, isHidden, lowerIsBetter },
      sort: c.sort.nameOf(raw.sort),
      form: raw.form ? c.form.nameOf(raw.form) : null,
      type: c.type.nameOf(raw.type),
      typeOf: null,
      indexed: this.describe(raw.indexed),
    };
    this.byId.set(id, declaration);
    declaration.typeOf = this.describe(raw.typeOf);
    return declaration;
  }

  /** @internal The members of that name, in whatever kind. */
  membersNamed(name: string): Declaration[] {
    return [...new Set(this.list("kind").flatMap((kind) => this.find("member", name, kind) ?? []))];
  }

  /** @internal The ids of the events and stored members of that name. With none, the engine is to say what is wrong. */
  subjects(subject: string | Declaration): bigint[] {
    if (typeof subject !== "string") return [BigInt(subject.id)];
    const members = this.membersNamed(subject);
    const found = members.filter(({ form }) => form !== "stat" && form !== "roll" && form !== "slot");
    const event = this.find("event", subject);
    if (event) found.push(event);
    if (found.length === 0) found.push(members[0] ?? this.need(["member", "event"], subject));
    return found.map(({ id }) => BigInt(id));
  }

  /** @internal */
  nameOf(id: number): string | null {
    return this.describe(id)?.name ?? null;
  }

  /** @internal A kind's parent, or a preset's kind. */
  ownerOf(declaration: Declaration): Declaration | null {
    return this.describe(this.raw(declaration.id)?.owner ?? 0);
  }

  /** @internal For what needs no world: all but entities and instances. */
  encode(target: Declaration, value: Value): number {
    const position = (name: string) => this.need("constant", name, target.typeOf).value;
    const { type } = target;
    if (typeof value === "number") return value;
    if (type === "bool" && typeof value === "boolean") return Number(value);
    if ((type === "enum" || type === "effect") && value === null) return c.noChoice;
    if (type === "enum" && typeof value === "string") return position(value);
    if (type === "effect" && typeof value === "string") return this.need("effect", value).value;
    if (type === "set" && Array.isArray(value)) {
      return [...new Set(value)].reduce((bits, name) => bits + 2 ** position(name), 0);
    }
    if (type === "dice" && typeof value === "object" && value && "terms" in value) return packDice(this.native, value);
    const text = type === "text" ? this.texts.get(value) : undefined;
    if (text !== undefined) return text;
    if (type === "text") throw invalid(`'${target.name}' is a text, which only the rules can give`);
    throw invalid(`'${target.name}' takes a value of type ${type}`);
  }

  /** @internal Likewise. */
  decode(target: Declaration, number: number): Value {
    switch (target.type) {
      case "none":
      case "entity":
      case "instance":
        return null;
      case "number":
        return number;
      case "bool":
        return number !== 0;
      case "enum":
        return this.choices(target.typeOf)[number]?.name ?? null;
      case "effect":
        return this.choices(null)[number]?.name ?? null;
      case "set":
        return this.choices(target.typeOf).flatMap(({ name, value }) =>
          Math.floor(number / 2 ** value) % 2 ? [name] : [],
        );
      case "dice":
        return unpackDice(this.native, number);
      case "text": {
        const text = this.format(target, number);
        this.texts.set(text, number);
        return text;
      }
    }
  }

  /** @internal */
  format(target: Declaration, number: number): string {
    const { native } = this;
    return native.written((text, capacity) =>
      native.c._sw_format(this.pointer, BigInt(target.id), number, text, capacity),
    );
  }

  /** An enum's members, or with null the effects, by position. */
  private choices(enumeration: Declaration | null): Declaration[] {
    let known = this.choicesOf.get(enumeration);
    if (!known) this.choicesOf.set(enumeration, (known = this.list(enumeration ? "constant" : "effect", enumeration)));
    return known;
  }

  private constantsOf(holder: Declaration, parameters: Declaration[]): Record<string, Value> {
    const { native } = this;
    return native.scope(() => {
      const value = native.allocate(8);
      const entries = parameters.flatMap((parameter): [string, Value][] =>
        native.c._sw_get_constant(this.pointer, BigInt(holder.id), BigInt(parameter.id), value)
          ? [[parameter.name, this.decode(parameter, native.f64(value))]]
          : [],
      );
      return Object.fromEntries(entries);
    });
  }

  private raw(id: number) {
    const address = id && this.native.c._sw_describe(this.pointer, BigInt(id));
    return address ? c.declaration.read(this.native, address) : null;
  }
}
