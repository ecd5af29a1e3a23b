// This tab's copy of every project, kept in step with the store, and through it with other tabs.
import { batch, computed, signal } from "@preact/signals";
import { database, save, type Draft, type Lock, type Saved } from "./database";
import { differ, mergeWork, outlookOf } from "./merge";
import { announce, notify } from "./notices";
import { firstGame } from "./starters";

interface Held extends Draft {
  lock?: Lock;
  /** Whether the store refused the last save, being full or forbidden. */
  failed?: boolean;
  /** Called once, when the store has the changes, with the name that it has them under. */
  onSaved?: (id: string) => void;
}

export const drafts = signal<ReadonlyMap<string, Held>>(new Map());

/** The open one: a bundled game's name, or the title of any other project. */
export const project = signal(firstGame);

export const storageFailed = computed(() => [...drafts.value.values()].some(({ failed }) => failed));

export const draftOf = (id: string): Held => drafts.value.get(id) ?? {};

export function hold(id: string, changes: Held): void {
  drafts.value = new Map(drafts.value).set(id, { ...draftOf(id), ...changes });
}

interface News {
  id: string;
  copy?: string;
  renamedTo?: string;
}

const otherTabs = new BroadcastChannel("statwright");

function hear({ id, copy, renamedTo }: News): void {
  if (renamedTo) {
    // Changes that this tab has not saved yet go along.
    const { base, now, bundled } = draftOf(id);
    batch(() => {
      if (now) hold(renamedTo, { base, now, bundled });
      if (project.value === id) project.value = renamedTo;
      hold(id, { base: undefined, now: undefined });
    });
    return void sync(renamedTo);
  }
  void sync(id);
  if (!copy) return;
  void sync(copy).then(() =>
    announce({
      text: `Two tabs changed the same part of "${id}". The other version is in the list of games, as "${copy}".`,
      bad: true,
      holds: () => !!draftOf(copy).now,
    }),
  );
}

export const tellOfRenaming = (id: string, renamedTo: string) =>
  otherTabs.postMessage({ id, renamedTo } satisfies News);

otherTabs.onmessage = ({ data }: MessageEvent<News>) => hear(data);

function follow(id: string, sent: Held, { work, lock, movedTo }: Saved): void {
  const { now, bundled } = draftOf(id);
  if (movedTo) {
    hold(movedTo, { base: sent.now, now, bundled });
    hold(id, { base: work ?? sent.base, now: work ?? sent.base });
    if (project.value === id) project.value = movedTo;
    notify(`Other work has the name "${id}", so yours is kept as "${movedTo}".`, true);
    void sync(movedTo);
  } else if (now !== sent.now) {
    // What was changed during the save goes into the next one, which is already waiting. A renaming in another tab may
    // have brought it a base of its own meanwhile.
    if (!lock && draftOf(id).base === sent.base) hold(id, { base: sent.now });
  } else if (!lock) {
    const seen =
      !work || !now ? work : differ(work, now) ? { ...mergeWork(now, now, work).work, ...outlookOf(now) } : now;
    hold(id, { base: seen, now: seen });
  } else {
    hold(id, { base: now });
  }
  hold(id, { lock, failed: false });
}

async function saveDraft(id: string): Promise<void> {
  const sent = draftOf(id);
  let saved: Saved;
  try {
    saved = await save(id, sent, [...drafts.value.keys()]);
  } catch {
    return hold(id, { failed: true });
  }
  batch(() => follow(id, sent, saved));
  if (sent.onSaved === draftOf(id).onSaved) hold(id, { onSaved: undefined });
  sent.onSaved?.(saved.movedTo ?? id);
  if (sent.now === sent.base) return;
  const news: News = { id: saved.movedTo ?? id, copy: saved.copy };
  otherTabs.postMessage(news);
  if (news.copy) hear(news);
}

const waiting = new Set<string>();
let saving: Promise<void> | undefined;

async function saveWaiting(): Promise<void> {
  for (const id of waiting) {
    waiting.delete(id);
    await saveDraft(id);
  }
  saving = undefined;
}

/** Saves this tab's changes to a project, and takes in those of other tabs. */
export function sync(id: string): Promise<void> {
  waiting.add(id);
  return (saving ??= saveWaiting());
}

export async function syncAll(): Promise<void> {
  const stored = await database()
    .then((opened) => opened.getAllKeys("work"))
    .catch(() => []);
  await Promise.all([...new Set([...drafts.value.keys(), ...stored])].map(sync));
}
