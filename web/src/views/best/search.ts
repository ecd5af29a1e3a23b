// The search lives outside its view, so that it goes on while other views are open.
import { signal } from "@preact/signals";
import type { Tools } from "statwright";
import { ask } from "../../engine/ask";
import { messageOf } from "../../state/notices";
import type { Character } from "../../state/work";

export interface Search {
  project: string;
  request: Tools.Request<"best">;
  /** What the builds add to. */
  start: Character;
  progress?: Tools.Progress;
  reply?: Tools.Reply<"best">;
  failure?: string;
  /** While it runs. */
  cancel?: () => void;
}

/** How long a cancelled search has to hand over its best so far, before its worker is ended. */
const handOverMs = 2000;

export const search = signal<Search | undefined>(undefined);

let running: AbortController | undefined;

export function startSearch(question: Pick<Search, "project" | "request" | "start">): void {
  running?.abort();
  const control = (running = new AbortController());
  const stop = new AbortController();
  const cancel = () => {
    stop.abort();
    setTimeout(() => control.abort(new Error("Cancelled.")), handOverMs);
  };
  const report = (state: Partial<Search>) => {
    if (running === control) search.value = { ...question, ...state };
  };
  report({ cancel });
  ask(question.request, {
    signal: control.signal,
    stop: stop.signal,
    onProgress: (progress) => report({ cancel, progress }),
  }).then(
    (reply) => report({ reply }),
    (error: unknown) => report({ failure: messageOf(error) }),
  );
}
