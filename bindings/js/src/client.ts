import type { Bridge } from "./bridge.js";
import type { Entity } from "./entity.js";
import { invalid, StatwrightError } from "./error.js";
import * as c from "./generated/c.js";
import type { NameIn } from "./layout.js";
import type { Declaration } from "./rules.js";
import type { Value } from "./values.js";

export type Sight = NameIn<typeof c.sight>;
export type Audience = NameIn<typeof c.audience>;

/** A client can ask for any action with any arguments, so check both. */
export interface Request {
  action: string;
  /** Those that the client gave. */
  args: Record<string, Value>;
}

/** A server's end of the link to one replica. */
export class Client {
  /** Why the action of the latest `answer` failed, if it did. */
  failure?: StatwrightError;

  /** @internal */
  constructor(
    private bridge: Bridge,
    private handle: bigint,
  ) {}

  show(entity: Entity, sight: Sight = "seen"): void {
    this.bridge.run("_sw_show", this.handle, this.bridge.handleOf(entity), c.sight.valueFor(sight, "sight"));
  }

  /** For all entities, present and future, that `show` has not named. */
  showOthers(sight: Sight = "seen"): void {
    this.bridge.run("_sw_show", this.handle, c.any, c.sight.valueFor(sight, "sight"));
  }

  /** As `world.subscribe`, for the replica's notices. */
  subscribe(subject: string | Declaration): void {
    for (const id of this.bridge.rules.subjects(subject)) this.bridge.run("_sw_subscribe_client", this.handle, id, 1);
  }

  unsubscribe(subject: string | Declaration): void {
    for (const id of this.bridge.rules.subjects(subject)) this.bridge.run("_sw_subscribe_client", this.handle, id, 0);
  }

  /** All that has changed since the last update that this client has acknowledged. */
  writeUpdate(): Uint8Array {
    const { bridge } = this;
    return bridge.native.scope(() => bridge.native.bytes(bridge.result("_sw_write_update", this.handle)));
  }

  readReply(packet: Uint8Array | ArrayBuffer): void {
    const { bridge } = this;
    bridge.native.scope(() => bridge.run("_sw_read_reply", this.handle, bridge.native.string(packet)));
  }

  /** The oldest request that you have not answered. */
  nextRequest(): Request | null {
    const { bridge } = this;
    const address = bridge.native.scope(() => bridge.native.u32(bridge.result("_sw_next_request", this.handle)));
    if (address === 0) return null;
    const { action, args, count } = c.request.read(bridge.native, address);
    return { action: bridge.rules.nameOf(action) ?? "", args: bridge.named(args, count) };
  }

  /**
   * Calls that request's action if it is allowed. Gives its result, or undefined if it was not carried out. The client
   * chose the arguments, so no failure of the action throws; see `failure`.
   */
  answer(allowed: boolean): Value | undefined {
    const { bridge } = this;
    const { native, rules } = bridge;
    const request = this.nextRequest();
    if (!request) throw invalid("this client has no request that waits");
    this.failure = undefined;
    try {
      const result = native.scope(() => native.f64(bridge.result("_sw_answer", this.handle, allowed ? 1 : 0)));
      return allowed ? bridge.decode(rules.need("action", request.action), result) : undefined;
    } catch (error) {
      if (!(error instanceof StatwrightError)) throw error;
      this.failure = error;
      return undefined;
    }
  }

  remove(): void {
    this.bridge.run("_sw_remove_client", this.handle);
  }
}
