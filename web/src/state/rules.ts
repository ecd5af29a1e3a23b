// Follows the work's files: checks each edit, and keeps the latest rules that loaded for every view to use.
import { batch, computed, signal } from "@preact/signals";
import type { Tools } from "statwright";
import { ask, demand, errorsOf } from "../engine/ask";
import { follow } from "./follow";
import { project, setWork, work } from "./projects";
import { without } from "./who";
import type { Texts, Work } from "./work";

/** The keys that name some rules in a request. */
export interface Source {
  pack: string;
  files: Texts;
}

export interface Original {
  project: string;
  files: Texts;
  entry: string;
}

export interface Rules {
  project: string;
  source: Source;
  catalogue: Tools.Catalogue;
}

const latestOriginal = signal<Original | undefined>(undefined);
const latestRules = signal<Rules | undefined>(undefined);

const ofThisProject = <T extends { project: string }>(thing?: T) =>
  thing?.project === project.value ? thing : undefined;

export const original = computed(() => ofThisProject(latestOriginal.value));
export const rules = computed(() => ofThisProject(latestRules.value));

/** What the engine said of these files. */
export const checked = signal<{ source?: Source; diagnostics: Tools.Diagnostic[] }>({ diagnostics: [] });
export const errors = computed(() => errorsOf(checked.value));

/** Whether the numbers come from earlier rules, since the present ones do not load. */
export const stale = signal(false);

export const files = computed(() => ({ ...original.value?.files, ...work.value.edits }));

export const selectionOf = ({ revision, variants }: Pick<Work, "revision" | "variants">) =>
  (revision && `@${revision}`) + variants.map((name) => `+${name}`).join("");

function setEdits(edits: Texts): void {
  setWork({ edits, goodEdits: work.value.goodEdits ?? work.value.edits });
}

export const removeEdit = (path: string) => setEdits(without(work.value.edits, path));

export function editFile(path: string, text: string): void {
  if (original.value?.files[path] === text) removeEdit(path);
  else setEdits({ ...work.value.edits, [path]: text });
}

async function originalOf(id: string, { pack, own }: Work, signal: AbortSignal): Promise<Original> {
  if (own) return { project: id, ...own };
  const { files } = await demand({ command: "new", folder: pack, from: pack }, { signal });
  return { project: id, files, entry: `${pack}/pack.stat` };
}

async function load(signal: AbortSignal): Promise<void> {
  const id = project.peek();
  const now = work.peek();
  const from = original.peek() ?? (await originalOf(id, now, signal));
  const sourceOf = (edits: Texts, selection: string) => ({
    pack: from.entry + selection,
    files: { ...from.files, ...edits },
  });
  const list = async (source: Source) => {
    const catalogue = await ask({ command: "list", ...source }, { signal });
    return catalogue.ok ? { project: id, source, catalogue } : undefined;
  };

  const source = sourceOf(now.edits, selectionOf(now));
  const present = await list(source);
  const { diagnostics } = await ask({ command: "check", ...source }, { signal });
  const usable =
    present ??
    rules.peek() ??
    (await list(sourceOf(now.goodEdits ?? {}, selectionOf(now)))) ??
    (await list(sourceOf({}, "")));

  signal.throwIfAborted();
  batch(() => {
    latestOriginal.value = from;
    latestRules.value = usable;
    checked.value = { source, diagnostics };
    stale.value = !present;
    if (present && now.goodEdits) setWork({ goodEdits: undefined });
  });
}

const typingPauseMs = 150;

export function followRules(): void {
  const key = computed(() => JSON.stringify([project.value, work.value.edits, selectionOf(work.value)]));
  follow(key, load, () => (original.peek() ? typingPauseMs : 0));
}
