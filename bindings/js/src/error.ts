import type { Native } from "./native.js";
import { chain, nameAt, readDiagnostic } from "./structs.js";

const statuses = [
  "warning",
  "refused",
  "fault",
  "stale",
  "budget",
  "memory",
  "invalid",
  "bad_save",
  "unfinished",
  "bad_rules",
] as const;

export type Status = (typeof statuses)[number];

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
  return chain(native, first, readDiagnostic).map(({ status, message, hint, file, line, column, text }) => ({
    status: nameAt(statuses, status),
    ...{ message, hint, file, line, column, text },
  }));
}
