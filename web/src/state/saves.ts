// Opening a player's save under the present rules.
import { ask, reasonOf } from "../engine/ask";
import { built, rosterRequest } from "./built";
import { readContent } from "./content";
import { openView } from "./navigate";
import { changeUndoably, project, setWork, work } from "./projects";
import { rules } from "./rules";
import { setPart } from "./undo";

export const isSave = (path: string) => /\.save?$/i.test(path);

/** Its first entity becomes the character. A file that is no save of these rules changes nothing. */
export async function openSave(file: File): Promise<void> {
  const loaded = rules.value;
  if (!loaded) throw new Error("A save needs its game's rules. Open those first.");
  const save = { name: file.name, content: await readContent(file) };
  const reply = await ask(rosterRequest(loaded.source, save));
  const [first] = reply.entities ?? [];
  if (!first) throw new Error(reply.ok ? `Nothing in ${file.name} belongs to these rules.` : reasonOf(reply));
  if (project.value !== loaded.project) return;
  setWork({ save });
  setPart("character", { base: first.name, saved: true, inputs: {}, world: {}, without: undefined, effects: [] });
  openView("character");
}

/** A saved character gives way to a new one like it. */
export function closeSave(): void {
  const character = built.value?.copy?.character ?? work.value.character;
  changeUndoably("Closed the save.", () => setWork({ save: undefined, character }));
}
