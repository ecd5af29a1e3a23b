import type { Tools } from "statwright";
import { Lane, type CallOptions } from "./lane";
import { forThePage } from "./wording";

// Long work has an engine of its own, so that a slider never waits behind it. Searches and tables bring theirs.
const quick = new Lane();
const slow = new Lane();

const lanes: Partial<Record<Tools.Command, Lane>> = {
  run: slow,
  odds: slow,
  diff: slow,
  test: slow,
  worth: slow,
};

export async function ask<C extends Tools.Command>(
  request: Tools.Request<C>,
  options: CallOptions & { lane?: Lane } = {},
): Promise<Tools.Reply<C>> {
  const mayTakeLong = "after" in request || ("stat" in request && /\b(odds|mean)\(/.test(request.stat));
  const lane = options.lane ?? lanes[request.command] ?? (mayTakeLong ? slow : quick);
  const reply = (await lane.call(request, options)) as Tools.Reply<C>;
  return { ...reply, diagnostics: reply.diagnostics.map(forThePage) };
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
