// Follows the work's files: checks each edit, and keeps the latest rules that loaded for every view to use.
import { batch, computed, signal } from "@preact/signals";
import { dequal } from "dequal/lite";
import type { Tools } from "statwright";
import { ask, demand, errorsOf } from "../engine/ask";
import type { Content, Files } from "./content";
import { hold } from "./drafts";
import { follow } from "./follow";
import { project, setWork, work } from "./projects";
import { baseName } from "./read-files";
import { without } from "./who";
import type { Work } from "./work";

/** The keys that name some rules in a request. */
export interface Source {
  pack: string;
  files: Files;
}

export interface Original {
  project: string;
  files: Files;
  entry: string;
}

export interface Rules {
  project: string;
  /** Without the files that nothing reads, which would slow every request. */
  source: Source;
  /** With them. */
  files: Files;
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

function setEdits(edits: Files): void {
  setWork({ edits, goodEdits: work.value.goodEdits ?? work.value.edits });
}

export const removeEdit = (path: string) => setEdits(without(work.value.edits, path));

export function editFile(path: string, content: Content): void {
  if (dequal(original.value?.files[path], content)) removeEdit(path);
  else setEdits({ ...work.value.edits, [path]: content });
}

async function bundled(id: string, pack: string, signal: AbortSignal): Promise<Original> {
  const { files } = await demand({ command: "new", folder: pack, from: pack }, { signal });
  return { project: id, files, entry: `${pack}/pack.stat` };
}

async function load(signal: AbortSignal): Promise<void> {
  const id = project.peek();
  const now = work.peek();
  const from = now.own ? { project: id, ...now.own } : (original.peek() ?? (await bundled(id, now.pack, signal)));
  const sourceOf = (edits: Files, selection: string) => ({
    pack: from.entry + selection,
    files: { ...from.files, ...edits },
  });
  const list = async (source: Source) => {
    const catalogue = await ask({ command: "list", ...source }, { signal });
    if (!catalogue.ok) return undefined;
    const read = new Set(catalogue.files.map(baseName));
    const files = Object.fromEntries(Object.entries(source.files).filter(([path]) => read.has(baseName(path))));
    return { project: id, source: { ...source, files }, files: source.files, catalogue };
  };

  const source = sourceOf(now.edits, selectionOf(now));
  const present = await list(source);
  const { diagnostics } = await ask({ command: "check", ...(present?.source ?? source) }, { signal });
  const usable =
    present ??
    rules.peek() ??
    (await list(sourceOf(now.goodEdits ?? {}, selectionOf(now)))) ??
    (await list(sourceOf({}, "")));

  signal.throwIfAborted();
  batch(() => {
    if (!now.own) hold(id, { bundled: from.files });
    latestOriginal.value = from;
    latestRules.value = usable;
    checked.value = { source, diagnostics };
    stale.value = !present;
    if (present && now.goodEdits) setWork({ goodEdits: undefined });
  });
}

const typingPauseMs = 150;

export function followRules(): void {
  const own = computed(() => work.value.own);
  const edits = computed(() => work.value.edits);
  const selection = computed(() => selectionOf(work.value));
  const key = computed(() => [project.value, own.value, edits.value, selection.value]);
  follow(key, load, () => (original.peek() ? typingPauseMs : 0));
}
