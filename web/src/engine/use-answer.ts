import { useEffect, useState } from "preact/hooks";
import type { Tools } from "statwright";
import { messageOf } from "../state/notices";
import { ask } from "./ask";
import type { Search } from "./search";

export interface Answer<C extends Tools.Command> {
  /** While `busy`, this is still the reply to the previous request. */
  reply?: Tools.Reply<C>;
  /** The request that `reply` answers. */
  request?: Tools.Request<C>;
  busy: boolean;
  progress?: Tools.Progress;
  /** Why there is no reply: the work was cancelled, or the engine stopped. */
  failure?: string;
  cancel: () => void;
  retry: () => void;
}

type Settled<C extends Tools.Command> = Pick<Answer<C>, "reply" | "request" | "failure"> & { key?: string };

/** Keeps the engine's reply up to date with a request, giving up on work that the request has outrun. */
export function useAnswer<C extends Tools.Command>(request: Tools.Request<C> | undefined, delayMs = 0): Answer<C> {
  const key = request && JSON.stringify(request);
  const [settled, setSettled] = useState<Settled<C>>({});
  const [progress, setProgress] = useState<Tools.Progress>();
  const busy = key !== undefined && settled.key !== key;

  useEffect(() => {
    if (!busy) return;
    const asked = JSON.parse(key) as Tools.Request<C>;
    const control = new AbortController();
    const { signal } = control;
    const timer = setTimeout(() => {
      ask(asked, { signal, onProgress: setProgress }).then(
        (reply) => signal.aborted || setSettled({ key, reply, request: asked }),
        (error: unknown) => signal.aborted || setSettled({ key, failure: messageOf(error) }),
      );
    }, delayMs);
    return () => {
      clearTimeout(timer);
      control.abort();
      setProgress(undefined);
    };
  }, [key, busy, delayMs]);

  return {
    ...(request && settled),
    busy,
    progress,
    cancel: () => setSettled({ key, failure: "Cancelled." }),
    retry: () => setSettled({}),
  };
}

/** For long work: it goes on while its view is closed, and the reply is still there afterwards. */
export function useLastingAnswer<C extends Tools.Command>(
  search: Search<C>,
  project: string,
  request: Tools.Request<C> | undefined,
): Answer<C> {
  const key = request && JSON.stringify(request);
  const last = key === undefined ? undefined : search.of(project, key);
  const isDue = key !== undefined && !last;
  useEffect(() => {
    if (isDue) search.start({ project, request: JSON.parse(key) as Tools.Request<C>, about: undefined });
  }, [search, project, key, isDue]);
  return {
    ...last,
    busy: isDue || !!last?.cancel,
    cancel: () => search.abandon(),
    retry: () => request && search.start({ project, request, about: undefined }),
  };
}
