import * as c from "./generated/c.js";
import type { NameIn } from "./layout.js";
import type { Native } from "./native.js";

export type Status = Exclude<NameIn<typeof c.status>, "ok"> | "warning";

export interface Diagnostic {
  status: Status;
  /** The cause alone, fit to show to a player. */
  message: string;
  hint: string;
  file: string;
  /** From 1; 0 if there is no place in the rules. */
  line: number;
  column: number;
  /** All of it laid out for a console. */
  text: string;
}

/** A call that failed, and so changed nothing. */
export class StatwrightError extends Error {
  override name = "StatwrightError";

  constructor(
    readonly status: Status,
    message: string,
    readonly diagnostics: Diagnostic[] = [],
  ) {
    super(message);
  }
}

export const invalid = (message: string) => new StatwrightError("invalid", message);

/** @internal */
export function readDiagnostics(native: Native, first: number): Diagnostic[] {
  return native.chain(c.diagnostic, first).map(({ status: code, message, hint, file, line, column, text }) => {
    const status = c.status.nameOf(code);
    return { status: status === "ok" ? "warning" : status, message, hint, file, line, column, text };
  });
}
