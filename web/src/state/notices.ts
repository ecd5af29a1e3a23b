import { signal } from "@preact/signals";

export const notice = signal<{ text: string; bad: boolean; undo?: () => void } | undefined>(undefined);

let timer: number | undefined;

/** Shows a message at the foot of the page. Good news leaves by itself. */
export function notify(text: string, bad = false): void {
  clearTimeout(timer);
  notice.value = { text, bad };
  if (!bad) timer = window.setTimeout(() => (notice.value = undefined), 4000);
}

/** Stays until it is dismissed, or another message comes. */
export function offerUndo(text: string, undo: () => void): void {
  clearTimeout(timer);
  notice.value = { text, bad: false, undo };
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const notifyOfError = (error: unknown) => notify(messageOf(error), true);

export async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${what} copied.`);
  } catch {
    // Pages served without HTTPS have no clipboard.
    prompt(`${what}, to copy:`, text);
  }
}
