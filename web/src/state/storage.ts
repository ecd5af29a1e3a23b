import { signal } from "@preact/signals";

const prefix = "statwright/";

/** Set while the browser refuses to keep work, being full or forbidden to. */
export const storageFailed = signal(false);

function attempt<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(localStorage);
  } catch {
    storageFailed.value = true;
    return undefined;
  }
}

export const recall = (key: string) => attempt((storage) => storage.getItem(prefix + key)) ?? undefined;

export const forget = (key: string) => attempt((storage) => storage.removeItem(prefix + key));

export function remember(key: string, value: string): void {
  attempt((storage) => storage.setItem(prefix + key, value));
}

export function keysUnder(folder: string): string[] {
  const keys = attempt((storage) => Object.keys(storage)) ?? [];
  return keys.filter((key) => key.startsWith(prefix + folder)).map((key) => key.slice(prefix.length + folder.length));
}
