// Follows the work's files: checks each edit, and keeps the latest rules that loaded for every view to use.
import { batch, computed, signal } from "@preact/signals";
import type { Tools } from "statwright";
import { ask, demand, errorsOf } from "../engine/ask";
import type { Content, Files } from "./content";
import { draftOf, hold } from "./drafts";
import { follow } from "./follow";
import { moveOn } from "./notices";
import { baseName, isRules, isSheet, pathsAskedFor } from "./paths";
import { project, setWork, work } from "./projects";
import { without } from "./who";
import { alike, type Work } from "./work";

/** The keys that name some rules in a request. */
export interface Source {
  pack: string;
  files: Files;
  translation?: string;
}

export interface Rules {
  project: string;
  /** Without the files that nothing reads, which would slow every request. */
  source: Source;
  /** With them. */
  files: Files;
  catalogue: Tools.Catalogue;
}

const latestRules = signal<Rules | undefined>(undefined);

export const rules = computed(() => (latestRules.value?.project === project.value ? latestRules.value : undefined));

const own = computed(() => work.value.own);
const edits = computed(() => work.value.edits);
const bundled = computed(() => draftOf(project.value).bundled);
const pack = computed(() => work.value.pack);

/** The files before any edit, and the one to start from. */
export const original = computed(
  () => own.value ?? (bundled.value && { files: bundled.value, entry: `${pack.value}/pack.stat` }),
);

/** What the engine said of these files. */
export const checked = signal<{ source?: Source; diagnostics: Tools.Diagnostic[] }>({ diagnostics: [] });
export const errors = computed(() => errorsOf(checked.value));

/** Whether the numbers come from earlier rules, since the present ones do not load. */
export const stale = signal(false);

export const files = computed(() => ({ ...original.value?.files, ...edits.value }));

/** The files that the rules do not read, under any revision or variant. Unknown while they do not load. */
export const unusedPaths = computed(() => {
  if (stale.value || !rules.value) return [];
  const { files: all, catalogue } = rules.value;
  const read = Object.fromEntries(Object.entries(all).filter(([path]) => catalogue.files.includes(path)));
  const used = new Set([...catalogue.files, ...pathsAskedFor(read)]);
  return Object.keys(all).filter((path) => !used.has(path) && (isRules(path) || isSheet(path)) && path in files.value);
});

export const selectionOf = ({ revision, variants }: Pick<Work, "revision" | "variants">) =>
  (revision && `@${revision}`) + variants.map((name) => `+${name}`).join("");

/** Compare goes back to setting the edits beside the original. */
function setEdits(changed: Files): void {
  moveOn();
  setWork({ edits: changed, goodEdits: work.value.goodEdits ?? work.value.edits, compare: {} });
}

export const removeEdit = (path: string) => setEdits(without(work.value.edits, path));

export function editFile(path: string, content: Content): void {
  if (alike(original.value?.files[path], content)) removeEdit(path);
  else setEdits({ ...work.value.edits, [path]: content });
}

async function load(signal: AbortSignal): Promise<void> {
  const id = project.peek();
  const now = work.peek();
  if (!original.peek()) {
    const starter = await demand({ command: "new", folder: now.pack, from: now.pack }, { signal });
    hold(id, { bundled: starter.files });
  }
  signal.throwIfAborted();
  const from = original.peek() ?? { files: {}, entry: "" };
  const sourceOf = (edits: Files, selection: string, language?: string): Source => {
    const all = { ...from.files, ...edits };
    return { pack: from.entry + selection, files: all, ...(language && language in all && { translation: language }) };
  };
  const list = async (source: Source) => {
    const catalogue = await ask({ command: "list", ...source }, { signal });
    if (!catalogue.ok) return undefined;
    const read = new Set([...catalogue.files, source.translation ?? ""].map(baseName));
    const files = Object.fromEntries(Object.entries(source.files).filter(([path]) => read.has(baseName(path))));
    return { project: id, source: { ...source, files }, files: source.files, catalogue };
  };

  const source = sourceOf(now.edits, selectionOf(now), now.language);
  const present = await list(source);
  const { diagnostics } = await ask({ command: "check", ...(present?.source ?? source) }, { signal });
  const usable =
    present ??
    rules.peek() ??
    (await list(sourceOf(now.goodEdits ?? {}, selectionOf(now)))) ??
    (await list(sourceOf({}, "")));

  signal.throwIfAborted();
  batch(() => {
    latestRules.value = usable;
    checked.value = { source, diagnostics };
    stale.value = !present;
    if (present && now.goodEdits) setWork({ goodEdits: undefined });
  });
}

const typingPauseMs = 150;

export function followRules(): void {
  const selection = computed(() => selectionOf(work.value));
  const language = computed(() => work.value.language);
  const key = computed(() => [project.value, own.value, edits.value, selection.value, language.value]);
  follow(key, load, () => (rules.peek() ? typingPauseMs : 0));
}
