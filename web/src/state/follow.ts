import type { ReadonlySignal } from "@preact/signals";
import { notifyOfError } from "./notices";

/** Runs `task` whenever `key` changes, and aborts the run before. */
export function follow(key: ReadonlySignal, task: (signal: AbortSignal) => Promise<void>, delayMs = () => 0): void {
  let control: AbortController | undefined;
  key.subscribe(() => {
    control?.abort();
    const { signal } = (control = new AbortController());
    setTimeout(() => {
      if (!signal.aborted) task(signal).catch((error: unknown) => signal.aborted || notifyOfError(error));
    }, delayMs());
  });
}
