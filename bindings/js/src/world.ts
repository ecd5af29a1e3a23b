import { readDiagnostics } from "./diagnostics.js";
import { Client, type Audience } from "./client.js";
import { Entity, Instance } from "./entity.js";
import { invalid } from "./error.js";
import { Bridge } from "./bridge.js";
import * as c from "./generated/c.js";
import * as layout from "./layout.js";
import { tooltip } from "./lines.js";
import type { Native } from "./native.js";
import type { Declaration, Rules, Sort } from "./rules.js";
import { fromTicks, toTicks } from "./time.js";
import type { Args, Line, Notice, NoticeKind, Value } from "./values.js";

export interface WorldOptions {
  seed?: number | bigint;
  /** What `poll` reports, besides watched changes, faults, overflow and overfull slots. */
  notices?: NoticeKind[];
  /** By default the queue grows, up to a quarter of `memoryLimit`. */
  noticeCapacity?: number;
  /** For one operation. */
  statementBudget?: number;
  /** For one `advance`. */
  firingLimit?: number;
  /** Steps for all that one call does. By default a billion. */
  workBudget?: number;
  /** Bytes. By default 1 GiB. */
  memoryLimit?: number;
  /** It is a client's copy of a server's world. */
  replica?: boolean;
}

export interface LoadOptions {
  /** Drops what no longer fits the rules, in place of failing. */
  dropMisfits?: boolean;
  /** A number outside its range takes the nearest value inside. */
  clampMisfits?: boolean;
  /** Fails unless it was made under rules with this fingerprint. */
  sameRules?: boolean;
}

export interface PreviewOptions {
  /** Every `requires` is met, for "if you could wear it". */
  ignoreRequirements?: boolean;
}

const noticeBits = (kinds: NoticeKind[] = []) =>
  kinds.reduce((bits, kind) => bits | c.noticeKind.valueFor(kind, "notice"), 0);

function newWorld(native: Native, rules: Rules, options: WorldOptions): number {
  const notices = noticeBits(options.notices);
  const { seed, noticeCapacity, statementBudget, firingLimit, workBudget, memoryLimit, replica } = options;
  const given = { seed, notices, noticeCapacity, statementBudget, firingLimit, workBudget, memoryLimit, replica };
  return native.scope(() =>
    native.c._sw_world_new(rules.pointer, native.lend(c.worldOptions, { size: c.worldOptions.size, ...given })),
  );
}

const loadFlags = (options: LoadOptions) =>
  (options.dropMisfits ? c.dropMisfits : 0) |
  (options.clampMisfits ? c.clampMisfits : 0) |
  (options.sameRules ? c.sameRules : 0);

/** A copy of a world's memory, cheap enough for every frame of rollback. */
export class Snapshot {
  /** @internal */
  constructor(
    private native: Native,
    private address: number,
  ) {}

  dispose(): void {
    if (this.address !== 0) this.native.c._sw_snapshot_free(this.address);
    this.address = 0;
  }

  /** @internal */
  pointer(native: Native): number {
    if (native !== this.native) throw invalid("this snapshot was taken by another engine");
    if (this.address === 0) throw invalid("this snapshot has been disposed of");
    return this.address;
  }
}

/** Entities, their effects, a clock and a random generator. A call that throws has changed nothing. */
export class World {
  private bridge: Bridge;

  /** @internal */
  constructor(
    private native: Native,
    rules: Rules,
    options: WorldOptions,
  ) {
    const address = newWorld(native, rules, options);
    this.bridge = new Bridge(native, rules.retain(native), address);
    const error = this.bridge.error();
    if (error) {
      this.dispose();
      throw error;
    }
  }

  /** The one entity that has the members of `world { ... }`. */
  get entity(): Entity {
    return new Entity(this.bridge, Number(this.native.c._sw_world_entity(this.bridge.pointer)));
  }

  /** In the clock's unit. */
  get now(): number {
    return fromTicks(this.native.c._sw_now(this.bridge.pointer));
  }

  /** The arguments set inputs, pools and links. */
  create(kindOrPreset = "entity", args: Args = {}): Entity {
    return this.make(["kind", "preset"], kindOrPreset, args);
  }

  /** @internal A kind and a preset may share a name. */
  make(sorts: Sort[], name: string, args: Args = {}): Entity {
    const { bridge, native } = this;
    const made = bridge.rules.need(sorts, name);
    const kind = made.sort === "preset" ? bridge.rules.ownerOf(made) : made;
    return native.scope(() => {
      const handle = bridge.result("_sw_create", BigInt(made.id), ...bridge.args(kind, args));
      return new Entity(bridge, native.u64(handle));
    });
  }

  /** Oldest first. */
  entities(kind?: string): Entity[] {
    const { bridge } = this;
    const filter = kind === undefined ? c.any : BigInt(bridge.rules.need("kind", kind).id);
    return bridge.handles("_sw_list_entities", filter).map((handle) => new Entity(bridge, handle));
  }

  /** The entity of that handle, which is the same on a server and on its replicas. It may not exist. */
  entityAt(handle: number): Entity {
    return new Entity(this.bridge, handle);
  }

  instanceAt(handle: number): Instance {
    return new Instance(this.bridge, handle);
  }

  /** One member of a whole crowd, in one call. */
  getMany(entities: Entity[], member: string): Float64Array {
    const { native } = this;
    return this.withCrowd(entities, member, (words, values) => {
      this.bridge.run("_sw_get_many", ...words, values);
      return new Float64Array(native.view.buffer, values, entities.length).slice();
    });
  }

  setMany(entities: Entity[], member: string, numbers: ArrayLike<number>): void {
    if (numbers.length !== entities.length) throw invalid(`${numbers.length} values for ${entities.length} entities`);
    this.withCrowd(entities, member, (words, values) => {
      new Float64Array(this.native.view.buffer, values, entities.length).set(numbers);
      this.bridge.run("_sw_set_many", ...words, values);
    });
  }

  /** Calls an action or a function. */
  call(name: string, args: Args = {}): Value {
    const { bridge, native } = this;
    const called = bridge.rules.need(["action", "function"], name);
    return native.scope(() =>
      bridge.decode(called, native.f64(bridge.result("_sw_call", BigInt(called.id), ...bridge.args(called, args)))),
    );
  }

  /** For a shop's window: what an effect would do on a new entity of its kind. */
  tooltip(effect: string, args: Args = {}, source?: Entity): Line {
    return tooltip(this.bridge, 0, effect, args, source);
  }

  /** For loot: an effect's arguments, with those that you leave out drawn from their defaults by `seed` alone. */
  rollArguments(effect: string, seed: number | bigint, args: Args = {}): Record<string, Value> {
    const { bridge, native } = this;
    const rolled = bridge.rules.need("effect", effect);
    return native.scope(() => {
      const outcome = bridge.result(
        "_sw_roll_arguments",
        BigInt(rolled.id),
        ...bridge.args(rolled, args),
        BigInt(seed),
      );
      return bridge.outcome(native.u32(outcome)).args;
    });
  }

  /** Moves the clock on, in seconds or turns. One long step gives the same state as many short ones. */
  advance(time: number): void {
    this.bridge.run("_sw_advance", toTicks(this.native, time));
  }

  reseed(seed: number | bigint): void {
    this.bridge.run("_sw_reseed", BigInt(seed));
  }

  /** Settles once, at the end, so that a gear swap clips no pool. If `work` throws, all of it is undone. */
  batch<T>(work: () => T): T {
    this.bridge.run("_sw_begin_batch");
    let result: T;
    try {
      result = work();
    } catch (error) {
      this.bridge.run("_sw_cancel_batch");
      throw error;
    }
    this.bridge.run("_sw_end_batch");
    return result;
  }

  /** "What if I equip this?" Gives what `work` gives, and undoes what it did. */
  preview<T>(work: () => T, options: PreviewOptions = {}): T {
    this.bridge.run("_sw_begin_preview");
    try {
      if (options.ignoreRequirements) this.bridge.run("_sw_ignore_requirements");
      return work();
    } finally {
      this.bridge.run("_sw_end_preview");
    }
  }

  /**
   * From now on `poll` tells of each such event, or each change of such a pool, input or link, on any entity. A name
   * stands for all that have it.
   */
  subscribe(subject: string | Declaration): void {
    for (const id of this.bridge.rules.subjects(subject)) this.bridge.run("_sw_subscribe", id, 1);
  }

  unsubscribe(subject: string | Declaration): void {
    for (const id of this.bridge.rules.subjects(subject)) this.bridge.run("_sw_subscribe", id, 0);
  }

  /** What has happened since the last poll, oldest first. */
  poll(): Notice[] {
    const notices: Notice[] = [];
    for (let address; (address = this.native.c._sw_poll(this.bridge.pointer));) notices.push(this.notice(address));
    return notices;
  }

  /** The same rules, seed and calls give the same hash here and in every native build. */
  hash(): bigint {
    const { native } = this;
    return native.scope(() => {
      const hash = this.bridge.result("_sw_hash");
      return native.view.getBigUint64(hash, true);
    });
  }

  /** Taking it `into` an earlier snapshot reuses that one's room. */
  snapshot(into?: Snapshot): Snapshot {
    const snapshot = into ?? new Snapshot(this.native, this.native.c._sw_snapshot_new(this.bridge.pointer));
    try {
      this.bridge.run("_sw_take_snapshot", snapshot.pointer(this.native));
    } catch (error) {
      if (!into) snapshot.dispose();
      throw error;
    }
    return snapshot;
  }

  restore(snapshot: Snapshot): void {
    this.bridge.run("_sw_restore", snapshot.pointer(this.native));
  }

  /** A save loads on any platform, and under later rules. */
  save(): Uint8Array {
    return this.native.scope(() => this.native.bytes(this.bridge.result("_sw_save")));
  }

  /** Replaces all that is in the world. */
  load(save: Uint8Array, options: LoadOptions = {}): void {
    this.native.scope(() => this.bridge.run("_sw_load", this.native.string(save), loadFlags(options)));
  }

  loadEntity(save: Uint8Array, options: LoadOptions = {}): Entity {
    const { bridge, native } = this;
    return native.scope(() => {
      const handle = bridge.result("_sw_load_entity", native.string(save), loadFlags(options));
      return new Entity(bridge, native.u64(handle));
    });
  }

  /** Hot reload: moves to other rules, keeping entities, timers, watches and subscriptions. */
  reload(rules: Rules, options: LoadOptions = {}): void {
    let spare = rules.retain(this.native);
    try {
      this.bridge.run("_sw_reload", spare.pointer, loadFlags(options));
      [this.bridge.rules, spare] = [spare, this.bridge.rules];
    } finally {
      spare.dispose();
    }
  }

  /** What did not fit in the latest load or reload. */
  misfits(): string[] {
    const { native } = this;
    return native.scope(() => {
      const count = native.allocate(4);
      const first = native.c._sw_misfits(this.bridge.pointer, count);
      return native.list(layout.string, first, native.u32(count));
    });
  }

  /** It is sent these notices about the entities that it sees, which at first is only the world's own. */
  addClient(notices: NoticeKind[] = []): Client {
    const { bridge, native } = this;
    return native.scope(
      () => new Client(bridge, layout.u64.read(native, bridge.result("_sw_add_client", noticeBits(notices)))),
    );
  }

  /**
   * Says which clients get a member; a name stands for all that have it. Any other goes to all who may know all that it
   * is computed from.
   */
  share(member: string | Declaration, audience: Audience): void {
    const { bridge } = this;
    const members = typeof member === "string" ? bridge.rules.membersNamed(member) : [member];
    if (typeof member === "string" && members.length === 0) throw invalid(`the rules have no member '${member}'`);
    for (const { id } of members) bridge.run("_sw_share", BigInt(id), c.audience.valueFor(audience, "audience"));
  }

  readUpdate(packet: Uint8Array | ArrayBuffer): void {
    this.native.scope(() => this.bridge.run("_sw_read_update", this.native.string(packet)));
  }

  writeReply(): Uint8Array {
    return this.native.scope(() => this.native.bytes(this.bridge.result("_sw_write_reply")));
  }

  /** Puts a request into each reply until it is answered, and gives its number. */
  ask(action: string, args: Args = {}): number {
    return this.request(action, args, 0);
  }

  /** The same, and the action also runs here at once. If that throws, nothing is asked. */
  predict(action: string, args: Args = {}): number {
    return this.request(action, args, 1);
  }

  /** Frees the world's memory, which the garbage collector cannot see. */
  dispose(): void {
    this.bridge.dispose();
  }

  private request(name: string, args: Args, predict: number): number {
    const { bridge, native } = this;
    const action = bridge.rules.need("action", name);
    return native.scope(() =>
      native.u64(bridge.result("_sw_ask", BigInt(action.id), ...bridge.args(action, args), predict)),
    );
  }

  private withCrowd<T>(
    entities: Entity[],
    member: string,
    work: (words: [number, number, bigint], values: number) => T,
  ) {
    const { native } = this;
    const { id } = entities[0]?.declaration(member) ?? this.bridge.rules.need("member", member);
    return native.scope(() => {
      const handles = native.lendList(
        layout.id,
        entities.map((entity) => this.bridge.handleOf(entity)),
      );
      return work([...handles, BigInt(id)], native.allocate(entities.length * layout.f64.size));
    });
  }

  private notice(address: number): Notice {
    const { bridge, native } = this;
    const raw = c.notice.read(native, address);
    const kind = c.noticeKind.nameOf(raw.kind);
    return {
      kind,
      name: bridge.rules.nameOf(raw.id) ?? "",
      time: fromTicks(raw.time),
      entity: bridge.entity(raw.entity),
      instance: bridge.instance(raw.instance),
      before: raw.before,
      after: raw.after,
      asked: raw.asked,
      cause: bridge.rules.nameOf(raw.cause),
      source: bridge.entity(raw.source),
      depth: raw.depth,
      userData: raw.userData,
      sourceUserData: raw.sourceUserData,
      instanceUserData: raw.instanceUserData,
      foretold: raw.foretold ? c.noticeKind.nameOf(raw.foretold) : undefined,
      request: Number(raw.request),
      reason: kind === "ended" || kind === "destroyed" ? c.endReason.nameOf(raw.reason) : undefined,
      outcome: raw.outcome ? bridge.outcome(raw.outcome) : undefined,
      fault: readDiagnostics(native, raw.fault)[0],
    };
  }
}
