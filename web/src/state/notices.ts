// The one message at the foot of the page.
import { computed, signal } from "@preact/signals";

export interface Notice {
  text: string;
  bad?: boolean;
  action?: { label: string; run: () => void };
  /** Whether its cause is still there. Without this, it goes when the user next does something. */
  holds?: () => boolean;
}

const latest = signal<Notice | undefined>(undefined);

export const notice = computed(() => (latest.value?.holds?.() === false ? undefined : latest.value));

let timer: number | undefined;

export function announce(next?: Notice): void {
  clearTimeout(timer);
  latest.value = next;
}

export const dismiss = () => announce();

export function moveOn(): void {
  if (!latest.peek()?.holds || !notice.peek()) dismiss();
}

/** Good news leaves by itself. */
export function notify(text: string, bad = false): void {
  announce({ text, bad });
  if (!bad) timer = window.setTimeout(dismiss, 4000);
}

/** Stays until it is dismissed, or another message comes. */
export const offerUndo = (text: string, run: () => void) =>
  announce({ text, action: { label: "Undo", run }, holds: () => true });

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
