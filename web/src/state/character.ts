// Replacing the whole character, which can be undone and redone.
import { dequal } from "dequal/lite";
import { setWork, work } from "./projects";
import type { Character } from "./work";

const withLast = (list: Character[], last: Character) => [...list.filter((each) => !dequal(each, last)), last];

export function replaceCharacter(changes: Partial<Character>): void {
  const { character, replaced } = work.value;
  // What could have been redone is kept too, behind the one that is replaced.
  const undo = [...replaced.redo, character].reduce(withLast, replaced.undo);
  setWork({ character: { ...character, ...changes }, replaced: { ...replaced, undo, redo: [] } });
}

export function restoreCharacter(way: "undo" | "redo"): void {
  const { character, replaced } = work.value;
  const back = way === "undo" ? "redo" : "undo";
  const restored = replaced[way].at(-1);
  if (!restored) return;
  setWork({
    character: restored,
    replaced: { ...replaced, [way]: replaced[way].slice(0, -1), [back]: [...replaced[back], character] },
  });
}
