// The browser's store of work, which all tabs share. Each save reads, merges and writes in one transaction.
import { openDB, type IDBPDatabase } from "idb";
import type { Files } from "./content";
import { differ, mergeWork } from "./merge";
import { NewerWork, readWork, type Work } from "./work";

/** Both go from a project's name to JSON. `imported` is what localStorage held when it was last taken in. */
type Schema = Record<"work" | "imported", { key: string; value: string }>;

/** Tells a tab that still has the project that it was removed, and not lost by the browser. */
const removed = "";

let opened: Promise<IDBPDatabase<Schema>> | undefined;

export async function database(): Promise<IDBPDatabase<Schema>> {
  try {
    return await (opened ??= openDB<Schema>("statwright", undefined, {
      upgrade(made) {
        made.createObjectStore("work");
        made.createObjectStore("imported");
      },
      terminated: () => (opened = undefined),
    }));
  } catch (error) {
    opened = undefined;
    throw error;
  }
}

/** A tab's copy of a project. `base` is missing if the project is new, and `now` if it is removed. */
export interface Draft {
  /** As the store had it when the tab last looked. */
  base?: Work;
  now?: Work;
  /** Its game's files, once the engine has given them. */
  bundled?: Files;
}

/** Why stored work cannot be opened. It is then never written to. */
export type Lock = "newer" | "damaged";

export function parseWork(json: string): { work?: Work; lock?: Lock } {
  try {
    return { work: readWork(JSON.parse(json)) };
  } catch (error) {
    return { lock: error instanceof NewerWork ? "newer" : "damaged" };
  }
}

export function freeName(title: string, taken: string[]): string {
  let name = title;
  for (let copy = 2; taken.includes(name); ++copy) name = `${title} ${copy}`;
  return name;
}

export interface Saved {
  /** What the project now is. */
  work?: Work;
  lock?: Lock;
  /** The draft's new name, where its own is another's. */
  movedTo?: string;
  /** The name given to another tab's version, where the two clashed. */
  copy?: string;
}

/** Puts the draft's changes, if it has any, into the stored project. */
export async function save(id: string, { base, now, bundled }: Draft, taken: string[]): Promise<Saved> {
  const { store, done } = (await database()).transaction("work", "readwrite");

  const add = async (title: string, work: Work) => {
    const name = freeName(title, [...taken, ...(await store.getAllKeys())]);
    await store.put(JSON.stringify(work), name);
    return name;
  };
  const put = async (work?: Work) => {
    await store.put(work ? JSON.stringify(work) : removed, id);
    return { work };
  };
  const settle = async (): Promise<Saved> => {
    const json = await store.get(id);
    if (json === undefined) return now === base ? { work: now } : put(now);
    if (json === removed) return differ(base, now) ? put(now) : {};

    const { work: theirs, lock } = parseWork(json);
    if (!theirs) return { lock, movedTo: now && differ(base, now) ? await add(`${id}, a copy`, now) : undefined };
    if (now === base) return { work: theirs };
    if (!now) return differ(base, theirs) ? { work: theirs } : put(undefined);
    if (!base) return { work: theirs, movedTo: differ(now, theirs) ? await add(id, now) : undefined };

    const { work, clashed } = mergeWork(base, now, theirs, bundled);
    return { copy: clashed ? await add(`${id}, from another tab`, theirs) : undefined, ...(await put(work)) };
  };
  return (await Promise.all([settle(), done]))[0];
}
