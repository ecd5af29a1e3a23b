import type { Instance } from "./entity.js";
import type * as c from "./generated/c.js";
import type { NameIn } from "./layout.js";

export type Status = Exclude<NameIn<typeof c.status>, "ok"> | "warning";

export interface Diagnostic {
  status: Status;
  /** The cause alone. */
  message: string;
  hint: string;
  file: string;
  /** From 1; 0 if there is no place in the rules. */
  line: number;
  column: number;
  /** All of it laid out for a console. */
  text: string;
}

/** Why the rules said no. */
export interface Refusal {
  kind: NameIn<typeof c.refusalKind>;
  /** Null for `refuse`. */
  effect: string | null;
  slot: string | null;
  /** The one that is in the way. */
  instance: Instance | null;
  /** For the player, in the rules' language. */
  reason: string;
}

/** A call that failed, and so changed nothing. */
export class StatwrightError extends Error {
  override name = "StatwrightError";

  constructor(
    readonly status: Status,
    message: string,
    readonly diagnostics: Diagnostic[] = [],
    readonly refusal?: Refusal,
  ) {
    super(message);
  }
}

export const invalid = (message: string) => new StatwrightError("invalid", message);
