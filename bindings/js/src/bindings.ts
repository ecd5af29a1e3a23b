// What the output of `statwright bindings PACK --for typescript` is made of.
import type { Request } from "./client.js";
import type { Entity, Instance } from "./entity.js";
import { invalid, StatwrightError } from "./error.js";
import type { Declaration, Rules, Sort } from "./rules.js";
import type { Args, Notice, Value } from "./values.js";
import type { World } from "./world.js";

/** The rules are not those that the bindings were written for. */
export class BindingError extends StatwrightError {
  /** `problems` has one for each name that is missing, or is not what it was. */
  constructor(readonly problems: string[]) {
    super(
      "bad_rules",
      ["the rules do not fit the bindings; run `statwright bindings` again:", ...problems].join("\n  "),
    );
  }
}

export type NoArgs = Record<string, never>;

/** Every object has a `constructor` and the like, which must not count as a wrong argument of that name. */
type Given<A> = {
  [K in keyof A]: K extends keyof typeof Object.prototype ? A[K] | (typeof Object.prototype)[K] : A[K];
};

/** The arguments may be left out if each has a default. */
type Taking<A, More extends unknown[] = []> =
  NoArgs extends Given<A> ? [args?: Given<A>, ...More] : [args: Given<A>, ...More];

type Signatures = Record<string, string>;

export interface Id {
  /** Its `name` is what the untyped methods take. */
  declaration: Declaration;
}

export interface Creatable<A> extends Id {
  create(world: World, args?: Given<A>): Entity;
}

export interface Stat<T, A = NoArgs> extends Id {
  get(entity: Entity, ...context: Taking<A>): T;
  /** Reads the `before` or `after` of a notice. */
  decode(entity: Entity, value: number): T;
}

/** An input, a pool or a link. */
export interface Stored<T, A = NoArgs> extends Stat<T, A> {
  set(entity: Entity, value: T): void;
}

export interface Indexed<Cell, A> {
  cell(index: Required<A>): Cell;
}

export interface Roll<T, A = NoArgs> extends Id {
  roll(entity: Entity, ...context: Taking<A>): T;
}

export interface Many extends Id {
  linked(entity: Entity): Entity[];
  link(entity: Entity, other: Entity): void;
  unlink(entity: Entity, other: Entity): void;
}

export interface Parameter<T> extends Id {
  get(instance: Instance): T;
  set(instance: Instance, value: T): void;
}

/** An abstract effect. */
export interface Family<A> extends Id {
  parameters: { [K in keyof A]-?: Parameter<Exclude<A[K], undefined>> };
  /** Those of its parameters that are constant for it, or for an effect of its family. */
  constants(effect?: string): Partial<A>;
}

export interface Effect<A> extends Family<A> {
  apply(bearer: Entity, ...rest: Taking<A, [source?: Entity]>): Instance | null;
}

export interface Outcome<A> {
  args: Required<A>;
  cancelled: boolean;
}

export interface Event<A> extends Id {
  emit(entity: Entity, ...args: Taking<A>): Outcome<A>;
  /** Undefined if the notice is about something else. */
  read(notice: Notice): Outcome<A> | undefined;
}

export interface Callable<T, A = NoArgs> extends Id {
  call(world: World, ...args: Taking<A>): T;
}

export interface Action<T, A = NoArgs> extends Callable<T, A> {
  ask(replica: World, ...args: Taking<A>): number;
  predict(replica: World, ...args: Taking<A>): number;
  /** The arguments that a client gave; undefined if it asked for another action. */
  read(request: Request): Partial<A> | undefined;
}

export interface Enum<E, Fields = NoArgs> extends Id {
  members: E[];
  fields(member: E): Fields;
}

const typeOf = ({ type, typeOf, isOptional }: Declaration) =>
  `${type}${typeOf ? ` ${typeOf.name}` : ""}${type === "enum" && isOptional ? " or none" : ""}`;

/** As src/report/bindings/interface.cpp words it. */
function signatureOf(rules: Rules, declaration: Declaration): string {
  const { sort, form, isAbstract } = declaration;
  const abstract = isAbstract ? "abstract " : "";
  if (sort === "effect") return `${abstract}for ${declaration.typeOf?.name ?? ""}`;
  if (sort !== "kind" && sort !== "preset") return `${abstract}${form ? `${form} ` : ""}${typeOf(declaration)}`;
  const owner = rules.ownerOf(declaration);
  return owner ? `of ${owner.name}` : "";
}

function stored(declaration: Declaration | null, name: string) {
  return {
    declaration,
    get: (entity: Entity, context?: Args) => entity.value(name, context),
    decode: (entity: Entity, value: number) => entity.bridge.decode(entity.declaration(name), value),
    set: (entity: Entity, value: Value) => entity.set(name, value),
  };
}

/** Where names are looked up: the pack, or one declaration of it. */
class Scope {
  /** @internal */
  constructor(
    protected rules: Rules,
    protected problems: string[] = [],
    readonly declaration: Declaration | null = null,
    private path = "",
  ) {}

  /** @internal Notes a name that is missing or whose signature differs, and likewise its parameters. */
  find(sort: Sort, name: string, signature?: string, parameters: Signatures = {}): Scope {
    const isInMissing = this.path !== "" && !this.declaration;
    const declaration = isInMissing ? null : this.rules.find(sort, name, this.declaration);
    const found = new Scope(this.rules, this.problems, declaration, this.path ? `${this.path}.${name}` : name);
    const now = declaration && signatureOf(this.rules, declaration);
    if (isInMissing) return found;
    if (!declaration) found.report(sort, "is missing");
    else if (declaration.name !== name) found.report(sort, `is now named \`${declaration.name}\``);
    else if (signature !== undefined && now !== signature)
      found.report(sort, `was \`${signature}\`, and is now \`${now ?? ""}\``);
    for (const [parameter, type] of Object.entries(parameters)) found.find("parameter", parameter, type);
    return found;
  }

  /** @internal */
  report(sort: Sort, problem: string): void {
    this.problems.push(`${sort} \`${this.path}\` ${problem}`);
  }
}

// The types below are the generated file's promise, which `find` has checked.
/* eslint-disable @typescript-eslint/no-unnecessary-type-parameters */
const promised = (id: object) => id as never;

const creatable = ({ declaration }: Scope, sort: Sort, name: string) =>
  promised({ declaration, create: (world: World, args?: Args) => world.make([sort], name, args) });

export class KindBinder<Creation> {
  readonly id: Creatable<Creation>;

  /** @internal */
  constructor(
    private rules: Rules,
    private kind: Scope,
    name: string,
  ) {
    this.id = creatable(kind, "kind", name);
  }

  stat<T, A = NoArgs>(name: string, signature: string, context?: Signatures): Stat<T, A> {
    return this.stored<T, A>(name, signature, context);
  }

  stored<T, A = NoArgs>(name: string, signature: string, context?: Signatures): Stored<T, A> {
    return promised(stored(this.kind.find("member", name, signature, context).declaration, name));
  }

  indexedStat<T, A>(name: string, signature: string, index: Signatures): Stat<T, A> & Indexed<Stat<T>, A> {
    return this.indexedStored<T, A>(name, signature, index);
  }

  indexedStored<T, A>(name: string, signature: string, index: Signatures): Stored<T, A> & Indexed<Stored<T>, A> {
    const { rules } = this;
    const found = this.kind.find("member", name, signature, index);
    const { declaration: whole } = found;
    const members = whole ? rules.list("member", this.kind.declaration) : [];
    const cells = new Map(members.filter(({ indexed }) => indexed === whole).map((cell) => [cell.name, cell]));
    if (whole && cells.size === 0) found.report("member", "no longer has cells");
    const axes = whole ? rules.list("parameter", whole) : [];
    const cell = (given: Record<string, string | number | boolean>) => {
      const cellName = `${name}(${axes.map((axis) => String(given[axis.name])).join(", ")})`;
      const declaration = cells.get(cellName);
      if (!declaration) throw invalid(`there is no cell '${cellName}'`);
      return stored(declaration, cellName);
    };
    return promised({ ...stored(whole, name), cell });
  }

  roll<T, A = NoArgs>(name: string, signature: string, context?: Signatures): Roll<T, A> {
    const { declaration, decode } = stored(this.kind.find("member", name, signature, context).declaration, name);
    return promised({ declaration, roll: (entity: Entity, args?: Args) => decode(entity, entity.roll(name, args)) });
  }

  many(name: string, signature: string): Many {
    return promised({
      declaration: this.kind.find("member", name, signature).declaration,
      linked: (entity: Entity) => entity.linked(name),
      link: (entity: Entity, other: Entity) => entity.link(name, other),
      unlink: (entity: Entity, other: Entity) => entity.unlink(name, other),
    });
  }
}

export class Binder {
  private problems: string[] = [];
  private pack: Scope;

  constructor(private rules: Rules) {
    this.pack = new Scope(rules, this.problems);
  }

  finish<Names>(names: Names): Names {
    if (this.problems.length > 0) throw new BindingError(this.problems);
    return names;
  }

  kind<A>(name: string, signature: string): KindBinder<A> {
    return new KindBinder(this.rules, this.pack.find("kind", name, signature), name);
  }

  preset<A>(name: string, signature: string): Creatable<A> {
    return creatable(this.pack.find("preset", name, signature), "preset", name);
  }

  family<A>(name: string, signature: string, signatures: Signatures): Family<A> {
    return this.effect<A>(name, signature, signatures);
  }

  effect<A>(name: string, signature: string, signatures: Signatures): Effect<A> {
    const found = this.pack.find("effect", name, signature);
    const parameter = (key: string, type: string) => ({
      declaration: found.find("parameter", key, type).declaration,
      get: (instance: Instance) => instance.value(key),
      set: (instance: Instance, value: Value) => instance.set(key, value),
    });
    return promised({
      declaration: found.declaration,
      parameters: Object.fromEntries(Object.entries(signatures).map(([key, type]) => [key, parameter(key, type)])),
      constants: (effect = name) => this.rules.constants(effect),
      apply: (bearer: Entity, args?: Args, source?: Entity) => bearer.apply(name, args, source),
    });
  }

  event<A>(name: string, signature: string, parameters?: Signatures): Event<A> {
    return promised({
      declaration: this.pack.find("event", name, signature, parameters).declaration,
      emit: (entity: Entity, args?: Args) => entity.emit(name, args),
      read: (notice: Notice) => (notice.kind === "event" && notice.name === name ? notice.outcome : undefined),
    });
  }

  action<T, A = NoArgs>(name: string, signature: string, parameters?: Signatures): Action<T, A> {
    return promised({
      ...this.callable("action", name, signature, parameters),
      ask: (replica: World, args?: Args) => replica.ask(name, args),
      predict: (replica: World, args?: Args) => replica.predict(name, args),
      read: (request: Request) => (request.action === name ? request.args : undefined),
    });
  }

  function<T, A = NoArgs>(name: string, signature: string, parameters?: Signatures): Callable<T, A> {
    return promised(this.callable("function", name, signature, parameters));
  }

  constant<T>(name: string, signature: string): Id & { value: T } {
    const { declaration } = this.pack.find("constant", name, signature);
    return promised({ declaration, value: declaration && this.rules.decode(declaration, declaration.value) });
  }

  layer(name: string, signature: string): Id {
    return promised({ declaration: this.pack.find("layer", name, signature).declaration });
  }

  /** Members cross by name, so their positions may change. */
  enum<E extends string, Fields = NoArgs>(
    name: string,
    signature: string,
    members: E[],
    fields?: Signatures,
  ): Enum<E, Fields> {
    const found = this.pack.find("enum", name, signature, fields);
    for (const member of members) found.find("constant", member);
    return promised({
      declaration: found.declaration,
      members,
      fields: (member: E) => this.rules.fields(name, member),
    });
  }

  private callable(sort: Sort, name: string, signature: string, parameters?: Signatures) {
    const { declaration } = this.pack.find(sort, name, signature, parameters);
    return { declaration, call: (world: World, args?: Args) => world.call(name, args) };
  }
}
