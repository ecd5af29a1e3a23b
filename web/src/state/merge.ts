// Joins what two tabs, or a tab and the disk, did to the same work.
import { diff3Merge } from "node-diff3";
import type { Content, Files } from "./content";
import { alike, at, isRecord, type Work } from "./work";

/** What each tab has for itself: where it is looking, and which edits it last saw load. */
export const outlookOf = ({ view, file, explain, goodEdits }: Work) => ({ view, file, explain, goodEdits });

const noOutlook = { view: undefined, file: undefined, explain: undefined, goodEdits: undefined, history: undefined };

/** Whether they differ in more than outlook and history. */
export const differ = (a?: Work, b?: Work) => !alike(a && { ...a, ...noOutlook }, b && { ...b, ...noOutlook });

const linesOf = (text: string) => text.split(/(?<=\n)/);

/** What did not change is still the very object that `mine` had, since the views follow identity. */
function merge<T>(base: T, mine: T, theirs: T, clash: () => void): T {
  if (alike(base, theirs) || alike(mine, theirs)) return mine;
  if (isRecord(base) && isRecord(mine) && isRecord(theirs)) {
    const entries = Object.keys({ ...mine, ...theirs }).map(
      (key) => [key, merge(at(base, key), at(mine, key), at(theirs, key), clash)] as const,
    );
    const merged = Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as T;
    return alike(merged, mine) ? mine : merged;
  }
  if (alike(base, mine)) return theirs;
  if (typeof base !== "string" || typeof mine !== "string" || typeof theirs !== "string") {
    clash();
    return mine;
  }
  const regions = diff3Merge(linesOf(mine), linesOf(base), linesOf(theirs));
  if (regions.some(({ conflict }) => conflict)) clash();
  return regions.flatMap(({ ok, conflict }) => (conflict ? conflict.a : ok)).join("") as T;
}

/** Undefined is a file that is not there. */
export function mergeContent(base?: Content, mine?: Content, theirs?: Content) {
  let clashed = false;
  const content = merge(base, mine, theirs, () => (clashed = true));
  return { content, clashed };
}

/**
 * Both sides' changes to `base`. Where they changed the same line or value they have `clashed`, and it is mine that
 * stands. `bundled` is what the first edit of a bundled game's file started from.
 */
export function mergeWork(base: Work, mine: Work, theirs: Work, bundled: Files = {}) {
  let clashed = false;
  const clash = () => (clashed = true);
  const both = <T>(part: (work: Work) => T, onClash: () => void) =>
    merge(part(base), part(mine), part(theirs), onClash);

  const rest = both((each) => ({ ...each, ...noOutlook, edits: undefined }), clash);
  const files = both(({ own, edits }) => ({ ...(own?.files ?? bundled), ...edits }), clash);
  const original = rest.own?.files ?? bundled;
  const edits = Object.fromEntries(Object.entries(files).filter(([path, each]) => !alike(each, original[path])));
  const work: Work = {
    ...rest,
    ...both(outlookOf, () => undefined),
    history: alike(base.history, mine.history) ? theirs.history : mine.history,
    edits: alike(edits, mine.edits) ? mine.edits : edits,
  };
  return { work, clashed };
}
