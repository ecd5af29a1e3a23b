import type { Tools } from "statwright";
import { Lane, type CallOptions } from "./lane";

// Long work has engines of its own, so that a slider never waits behind a search.
const quick = new Lane();
const slow = new Lane();
const search = new Lane();

const lanes: Partial<Record<Tools.Command, Lane>> = {
  run: slow,
  odds: slow,
  table: slow,
  diff: slow,
  test: slow,
  best: search,
};

export function ask<C extends Tools.Command>(request: Tools.Request<C>, options: CallOptions = {}) {
  const mayTakeLong = "after" in request || ("stat" in request && /\b(odds|mean)\(/.test(request.stat));
  const lane = lanes[request.command] ?? (mayTakeLong ? slow : quick);
  return lane.call(request, options) as Promise<Tools.Reply<C>>;
}

export const errorsOf = (reply: { diagnostics: Tools.Diagnostic[] }) =>
  reply.diagnostics.filter(({ severity }) => severity === "error");

export const reasonOf = (reply: { diagnostics: Tools.Diagnostic[] }) =>
  errorsOf(reply)[0]?.message ?? "The engine gave no reason.";

/** For requests that have no reason to fail. */
export async function demand<C extends Tools.Command>(request: Tools.Request<C>, options?: CallOptions) {
  const reply = await ask(request, options);
  if (!reply.ok) throw new Error(reasonOf(reply));
  return reply as Tools.Data<C> & { text?: string };
}
