import type { Diagnostic } from "./error.js";
import * as c from "./generated/c.js";
import type { Native } from "./native.js";

export function readDiagnostics(native: Native, first: number): Diagnostic[] {
  return native.chain(c.diagnostic, first).map(({ status: code, message, hint, file, line, column, text }) => {
    const status = c.status.nameOf(code);
    return { status: status === "ok" ? "warning" : status, message, hint, file, line, column, text };
  });
}
