import { invalid, readDiagnostics, StatwrightError, type Diagnostic } from "./error.js";
import type { Native } from "./native.js";
import { nameAt, readDeclaration, readRulesInfo } from "./structs.js";
import { World, type WorldOptions } from "./world.js";

// prettier-ignore
const sorts = [
  "kind", "preset", "member", "effect", "parameter", "event", "action", "function", "layer", "enum", "constant",
  "phase", "revision", "variant",
] as const;
const forms = [null, "input", "stat", "roll", "pool", "link", "slot"] as const;
const types = ["none", "number", "bool", "enum", "set", "entity", "instance"] as const;

export type Sort = (typeof sorts)[number];

/** Something that the rules declare. */
export interface Declaration {
  id: number;
  sort: Sort;
  name: string;
  label: string;
  doc: string;
  file: string;
  line: number;
  form: (typeof forms)[number];
  type: (typeof types)[number];
  /** The enum, kind or effect of that type. For an effect, the kind that can bear it. */
  typeOf: Declaration | null;
  /** Of a constant; the position of an enum's member or a phase. */
  value: number;
  low: number;
  high: number;
  whole: boolean;
  isAbstract: boolean;
}

/** Loaded rules. They never change, and any number of worlds may share them. */
export class Rules {
  readonly name: string;
  readonly title: string;
  readonly doc: string;
  readonly clock: "seconds" | "turns";
  readonly warnings: Diagnostic[];

  private byId = new Map<number, Declaration>();
  private byName = new Map<string, Declaration | null>();

  /** @internal Takes over one share of the C rules. */
  constructor(
    private native: Native,
    private address: number,
  ) {
    const info = readRulesInfo(native, native.call("_sw_rules_about", address));
    const diagnostics = readDiagnostics(native, info.diagnostics);
    if (!info.ok) {
      this.dispose();
      throw new StatwrightError("bad_rules", info.report, diagnostics);
    }
    this.name = info.name;
    this.title = info.title;
    this.doc = info.doc;
    this.clock = info.countsTurns ? "turns" : "seconds";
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
        native.call("_sw_find", this.pointer, sorts.indexOf(sort) + 1, BigInt(owner?.id ?? 0), native.string(name)),
      );
      this.byName.set(key, (found = this.describe(id)));
    }
    return found;
  }

  list(sort: Sort, owner?: Declaration | null): Declaration[] {
    const { native } = this;
    const list = (ids: number, capacity: number) =>
      native.call("_sw_list", this.pointer, sorts.indexOf(sort) + 1, BigInt(owner?.id ?? 0), ids, capacity);
    return native.scope(() => {
      const count = list(0, 0);
      const ids = native.allocate(count * 8);
      list(ids, count);
      return native.array(ids, count, 8, (at) => this.describe(native.u64(at)) ?? []).flat();
    });
  }

  /** Frees the rules. Worlds made from them live on. */
  dispose(): void {
    if (this.address !== 0) this.native.call("_sw_rules_release", this.address);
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
    return new Rules(native, native.call("_sw_rules_retain", this.pointer));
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
    const { name, label, doc, file, line, value, low, high, whole, isAbstract } = raw;
    const declaration: Declaration = {
      ...{ id, name, label, doc, file, line, value, low, high, whole, isAbstract },
      sort: nameAt(sorts, raw.sort - 1),
      form: nameAt(forms, raw.form),
      type: nameAt(types, raw.type),
      typeOf: null,
    };
    this.byId.set(id, declaration);
    declaration.typeOf = this.describe(raw.typeOf);
    return declaration;
  }

  /** @internal A preset's kind, or the kind itself. */
  kindOf(made: Declaration): Declaration | null {
    return made.sort === "preset" ? this.describe(this.raw(made.id)?.owner ?? 0) : made;
  }

  private raw(id: number) {
    const address = id && this.native.call("_sw_describe", this.pointer, BigInt(id));
    return address ? readDeclaration(this.native, address) : null;
  }
}
