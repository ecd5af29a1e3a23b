// Each game, opened folder and received link is a project with work of its own, so opening one never costs another.
import { batch, signal } from "@preact/signals";
import type { Tools } from "statwright";
import { demand } from "../engine/ask";
import { takeLinkedWork } from "./link";
import { notify, notifyOfError } from "./notices";
import { firstGame, starterFor } from "./starters";
import { forget, keysUnder, recall, remember } from "./storage";
import { readWork, type Work } from "./work";

const folder = "work/";

export const games = signal<Tools.PackSummary[]>([]);

/** A bundled game's name, or the title of any other project. */
export const project = signal(firstGame);
export const work = signal(starterFor(firstGame));

/** The projects of this visit, which are then not lost if the browser keeps nothing. */
const visited = new Map<string, Work>();

export const isGame = (id: string) => games.value.some(({ name }) => name === id);

export const otherProjects = () =>
  [...new Set([...keysUnder(folder), ...visited.keys()])].filter((id) => !isGame(id)).sort();

function workOf(id: string): Work | undefined {
  const kept = recall(folder + id);
  if (visited.has(id) || kept === undefined) return visited.get(id);
  try {
    return readWork(JSON.parse(kept));
  } catch {
    remember(`unreadable/${id}`, kept);
    notify(`The work kept for "${id}" could not be read, and has been set aside.`, true);
    return undefined;
  }
}

export function setWork(changes: Partial<Work>): void {
  work.value = { ...work.value, ...changes };
  visited.set(project.value, work.value);
  remember(folder + project.value, JSON.stringify(work.value));
}

type Part = "character" | "explain" | "time" | "odds" | "table" | "best" | "compare";

export function setPart<P extends Part>(part: P, changes: Partial<Work[P]>): void {
  setWork({ [part]: { ...work.value[part], ...changes } });
}

export function openProject(id: string, opened = workOf(id) ?? starterFor(isGame(id) ? id : firstGame)): void {
  batch(() => {
    project.value = id;
    work.value = opened;
    setWork({});
  });
  remember("project", id);
}

export function addProject(title: string, opened: Work): void {
  const taken = (id: string) => isGame(id) || otherProjects().includes(id);
  let id = title;
  for (let copy = 2; taken(id); ++copy) id = `${title} ${copy}`;
  openProject(id, opened);
}

/** Puts a game back as it first opened, or removes any other project. */
export function discardProject(): void {
  const id = project.value;
  visited.delete(id);
  forget(folder + id);
  openProject(isGame(id) ? id : firstGame);
}

function openLink(): void {
  try {
    const linked = takeLinkedWork();
    if (!linked) return;
    const same = otherProjects().find((id) => JSON.stringify(workOf(id)) === JSON.stringify(linked));
    if (same) openProject(same);
    else addProject(`${linked.pack}, from a link`, linked);
  } catch (error) {
    notifyOfError(error);
  }
}

export async function openFirstProject(): Promise<void> {
  games.value = (await demand({ command: "packs" })).packs;
  const last = recall("project") ?? firstGame;
  openProject(isGame(last) || otherProjects().includes(last) ? last : firstGame);
  openLink();
  addEventListener("hashchange", openLink);
}
