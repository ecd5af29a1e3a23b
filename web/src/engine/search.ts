// A search that a button starts. It lives outside its view, so that it goes on while other views are open.
import { signal } from "@preact/signals";
import type { Tools } from "statwright";
import { messageOf } from "../state/notices";
import { ask } from "./ask";
import { Lane } from "./lane";

export interface SearchState<C extends Tools.Command, About> {
  project: string;
  request: Tools.Request<C>;
  /** What its view needs to make sense of the reply. */
  about: About;
  progress?: Tools.Progress;
  reply?: Tools.Reply<C>;
  failure?: string;
  /** While it runs. */
  cancel?: () => void;
}

/** How long a cancelled search has to hand over its best so far, before its worker is ended. */
const handOverMs = 2000;

export class Search<C extends Tools.Command, About = undefined> {
  private state = signal<SearchState<C, About> | undefined>(undefined);
  private running?: AbortController;
  private lane = new Lane();

  start(question: Pick<SearchState<C, About>, "project" | "request" | "about">): void {
    this.running?.abort();
    const control = (this.running = new AbortController());
    const stop = new AbortController();
    const cancel = () => {
      stop.abort();
      setTimeout(() => control.abort(new Error("Cancelled.")), handOverMs);
    };
    const report = (state: Partial<SearchState<C, About>>) => {
      if (this.running === control) this.state.value = { ...question, ...state };
    };
    report({ cancel });
    ask(question.request, {
      lane: this.lane,
      signal: control.signal,
      stop: stop.signal,
      onProgress: (progress) => report({ cancel, progress }),
    }).then(
      (reply) => report({ reply }),
      (error: unknown) => report({ failure: messageOf(error) }),
    );
  }

  /** Stops without waiting for what it has so far. */
  abandon(): void {
    this.running?.abort(new Error("Cancelled."));
  }

  /** The last search, if it was for just this request. */
  of(project: string, key: string) {
    const last = this.state.value;
    return last?.project === project && JSON.stringify(last.request) === key ? last : undefined;
  }

  /** The last search, beside the question as it now stands. A complaint goes with the question that it was about. */
  since(project: string, request: Tools.Request<C>, hasResults: (reply: Tools.Reply<C>) => boolean) {
    const last = this.state.value;
    if (last?.project !== project) return undefined;
    const isOutdated = !last.cancel && JSON.stringify(last.request) !== JSON.stringify(request);
    return isOutdated && !(last.reply && hasResults(last.reply)) ? undefined : { ...last, isOutdated };
  }
}
