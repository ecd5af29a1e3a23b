// Work in localStorage, on its way to the store: that of version 1, and what a tab had not saved when it closed.
import { database, parseWork, type Draft } from "./database";
import { draftOf, drafts, hold, sync } from "./drafts";
import { differ } from "./merge";
import { notify } from "./notices";
import { forget, keysUnder, recall, remember } from "./storage";
import { readWork, type Work } from "./work";

const firstVersion = "work/";
const unsaved = "unsaved/";

const tellUnreadable = (key: string) =>
  notify(`This workbench cannot read the work kept as "${key}", and has left it as it is.`, true);

const imported = (id: string) =>
  database()
    .then((opened) => opened.get("imported", id))
    .catch(() => undefined);

/** The key stays, since a tab of the first release may still write to it. Only what that tab changes is taken in. */
async function takeFirstVersion(id: string, starter?: Work): Promise<void> {
  const json = recall(firstVersion + id) ?? "";
  const before = await imported(id);
  if (json === before) return;
  const { work } = parseWork(json);
  if (!work) return tellUnreadable(id);
  const onSaved = () => void database().then((opened) => opened.put("imported", json, id));
  hold(id, { base: before ? parseWork(before).work : starter, now: work, onSaved });
  await sync(id);
}

export function forgetFirstVersion(id: string): void {
  forget(firstVersion + id);
  void imported(id).then(async (json) => json && (await database()).delete("imported", id));
}

/** The key of each project's latest note. A key is written once, so no tab's note replaces another's. */
const notes = new Map<string, string>();

function holdNote(id: string, key: string, draft: Draft): void {
  notes.set(id, key);
  hold(id, { ...draft, onSaved: () => forget(key) });
}

async function takeNote(key: string): Promise<void> {
  const json = recall(key);
  if (json === undefined) return;
  try {
    const { id, base, now } = JSON.parse(json) as { id: string; base?: object; now?: object };
    holdNote(id, key, { base: base && readWork(base), now: now && readWork(now) });
    await sync(id);
  } catch {
    tellUnreadable(key);
  }
}

/** A save takes a moment, which a closing page may not get, but localStorage is written at once. */
function leaveNotes(event: Event): void {
  for (const [id, { base, now }] of drafts.value) {
    if (base === now) continue;
    const key = `${unsaved}${Date.now()} ${Math.random()}`;
    const isNoted = remember(key, JSON.stringify({ id, base, now }));
    if ((!isNoted || draftOf(id).failed) && differ(base, now)) event.preventDefault();
    if (!isNoted) continue;
    const earlier = notes.get(id);
    if (earlier) forget(earlier);
    holdNote(id, key, {});
    void sync(id);
  }
}

export async function takeLeftovers(starters: Map<string, Work>): Promise<void> {
  for (const id of keysUnder(firstVersion)) await takeFirstVersion(id, starters.get(id));
  for (const name of keysUnder(unsaved).sort()) await takeNote(unsaved + name);
  addEventListener("beforeunload", leaveNotes);
  addEventListener("pagehide", leaveNotes);
}
