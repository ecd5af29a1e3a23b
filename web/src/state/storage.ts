// The page's keys in localStorage, which a browser may forbid or find full.
const prefix = "statwright/";

function attempt<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}

export const recall = (key: string) => attempt((storage) => storage.getItem(prefix + key)) ?? undefined;

export const forget = (key: string) => attempt((storage) => storage.removeItem(prefix + key));

/** Gives whether it was kept. */
export function remember(key: string, value: string): boolean {
  attempt((storage) => storage.setItem(prefix + key, value));
  return recall(key) === value;
}

export function keysUnder(folder: string): string[] {
  const keys = attempt((storage) => Object.keys(storage)) ?? [];
  return keys.filter((key) => key.startsWith(prefix + folder)).map((key) => key.slice(prefix.length + folder.length));
}
