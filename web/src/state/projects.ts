// Each game, opened folder and received link is a project with work of its own, so opening one never costs another.
import { batch, computed, signal } from "@preact/signals";
import type { Tools } from "statwright";
import { demand } from "../engine/ask";
import { askUser } from "../ui/question";
import { freeName, type Lock } from "./database";
import { draftOf, drafts, hold, project, storageFailed, sync, syncAll, tellOfRenaming } from "./drafts";
import { forgetFirstVersion, takeLeftovers } from "./leftovers";
import { sharedPart, takeLinkedWork } from "./link";
import { differ, mergeWork } from "./merge";
import { announce, moveOn, notify, notifyOfError, offerUndo } from "./notices";
import { firstGame, starterFor } from "./starters";
import { recall, remember } from "./storage";
import type { Work } from "./work";

export { project };

export const games = signal<Tools.PackSummary[]>([]);

/** Stands in while no project is open. */
const noWork = starterFor(firstGame);

export const work = computed(() => draftOf(project.value).now ?? noWork);

export const isGame = (id: string) => games.value.some(({ name }) => name === id);

const namesInUse = () => [...drafts.value].filter(([, { now, lock }]) => now ?? lock).map(([id]) => id);

export const otherProjects = () =>
  namesInUse()
    .filter((id) => !isGame(id))
    .sort();

export const lockText = (id: string, lock: Lock) =>
  lock === "newer"
    ? `Your work on "${id}" was kept by a newer workbench, and is left as it is. Reload the page to get that one.`
    : `The work kept for "${id}" is damaged, and is left as it is.`;

function put(id: string, now: Work | undefined): void {
  hold(id, { now });
  void sync(id);
}

export const setWork = (changes: Partial<Work>) => put(project.value, { ...work.value, ...changes });

export function openProject(id: string): void {
  moveOn();
  project.value = id;
}

export function addProject(title: string, opened: Work): void {
  const id = freeName(title, namesInUse());
  batch(() => {
    put(id, opened);
    openProject(id);
  });
}

/** Gives the name that it now has. A bundled game keeps its place in the list, so its work is copied. */
export async function renameProject(title: string): Promise<string> {
  const id = project.value;
  if (namesInUse().includes(title)) throw new Error(`There is a game called "${title}" already.`);
  const { own, pack } = work.value;
  let renamed: string | undefined;
  hold(title, { onSaved: (name) => (renamed = name) });
  // Without files of its own, it finds them by the bundled pack's name.
  addProject(title, { ...work.value, pack: own ? title : pack });
  await sync(title);
  if (isGame(id) || !renamed) return renamed ?? title;
  tellOfRenaming(id, renamed);
  put(id, undefined);
  forgetFirstVersion(id);
  return renamed;
}

async function offerEarlier(id: string, earlier: Work): Promise<void> {
  const title = `${id}, as it was`;
  const text = "This can no longer be undone by itself, since you have made changes in the same place.";
  if ((await askUser(text, [`Open the earlier version as "${title}"`], "Leave it as it is")) < 0) return;
  addProject(title, earlier);
  notify(`This is a game of its own. "${id}" is still in the list of games, with all your changes.`);
}

/** Changes the open project, and offers to take that change back while keeping any made since. */
export function changeUndoably(text: string, change: () => void): void {
  const id = project.value;
  const before = work.value;
  batch(change);
  const after = draftOf(id).now;
  offerUndo(text, () => {
    const { now, bundled } = draftOf(id);
    const undone = after && now && mergeWork(after, before, now, bundled);
    if (!now) return addProject(id, before);
    if (!undone || undone.clashed) return void offerEarlier(id, before);
    put(id, undone.work);
    openProject(id);
  });
}

/** Puts a game back as it first opened, or removes any other project. */
export function discardProject(): void {
  const id = project.value;
  if (isGame(id))
    return changeUndoably("Started over.", () =>
      setWork({ ...starterFor(id), own: undefined, goodEdits: undefined, save: undefined, language: undefined }),
    );
  changeUndoably(`Removed "${id}".`, () => {
    put(id, undefined);
    forgetFirstVersion(id);
    openProject(firstGame);
  });
  if (storageFailed.value) void syncAll(); // There may be room now.
}

function leaveWhenRemovedElsewhere(): void {
  let last = work.value;
  work.subscribe((now) => {
    if (now !== noWork) return void (last = now);
    const [id, removed] = [project.value, last];
    openProject(firstGame);
    offerUndo(`"${id}" was removed in another tab.`, () => addProject(id, removed));
  });
}

function openLinked(linked: Work): void {
  addProject(`${linked.pack}, from a link`, linked);
  const id = project.value;
  const theirs = draftOf(linked.pack).now;
  const hasOwnWork = theirs && (!isGame(linked.pack) || differ(theirs, starterFor(linked.pack)));
  const title = games.value.find(({ name }) => name === linked.pack)?.title ?? linked.pack;
  announce({
    text: `The link opened as a game of its own, "${id}". Your own work is untouched, ${hasOwnWork ? `under "${title}" ` : ""}in the list of games.`,
    action: hasOwnWork ? { label: "Go to yours", run: () => openProject(linked.pack) } : undefined,
    holds: () => project.value === id,
  });
}

function openLink(): void {
  try {
    const linked = takeLinkedWork();
    if (!linked) return;
    const isUnchanged = (id: string) => !differ(sharedPart(draftOf(id).now ?? noWork), sharedPart(linked));
    const others = otherProjects().filter((id) => draftOf(id).now);
    const id = others.find(isUnchanged) ?? others.find((each) => draftOf(each).now?.link === linked.link);
    if (!id) return openLinked(linked);
    openProject(id);
    if (isUnchanged(id)) return;
    announce({
      text: "You have opened this link before. Here it is, with your changes since.",
      action: { label: "Open it as it was sent", run: () => openLinked(linked) },
      holds: () => project.value === id,
    });
  } catch (error) {
    notifyOfError(error);
  }
}

/** A browser that is short of room may clear a site's store, unless asked not to. Some ask the user in turn. */
function askToKeepRules(): void {
  const hasRules = computed(() => !!work.value.own || Object.keys(work.value.edits).length > 0);
  hasRules.subscribe((has) => has && isSecureContext && void navigator.storage.persist().catch(() => false));
}

export async function openFirstProject(): Promise<void> {
  const [{ packs }] = await Promise.all([demand({ command: "packs" }), syncAll()]);
  const starters = new Map(packs.map(({ name }) => [name, starterFor(name)]));
  for (const [id, starter] of starters) if (!draftOf(id).now) hold(id, { base: starter, now: starter });
  await takeLeftovers(starters);

  const last = recall("project") ?? firstGame;
  const { now, lock } = draftOf(last);
  if (!now && lock) notify(lockText(last, lock), true);
  batch(() => {
    games.value = packs;
    project.value = now ? last : firstGame;
    openLink();
  });
  project.subscribe((id) => remember("project", id));
  leaveWhenRemovedElsewhere();
  askToKeepRules();
  addEventListener("hashchange", openLink);
  // A tab in the background may have been frozen, and have missed the news.
  document.addEventListener("visibilitychange", () => document.hidden || void syncAll());
}
