// Moving and deleting a project's files, and choosing and adding to the one to start from.
import { isEditable, lineEndOf, rewritten } from "./content";
import { notify } from "./notices";
import { baseName, withMove } from "./paths";
import { changeUndoably, setWork, work } from "./projects";
import { editFile, files, original } from "./rules";
import { without } from "./who";

/** A bundled game's files become the project's own once they are arranged otherwise. */
const own = () => ({ ...work.value.own, files: original.value?.files ?? {}, entry: original.value?.entry ?? "" });

/** The original moves too, so that Revert and Compare still find it. */
export function moveFile(from: string, to: string): void {
  const { edits, goodEdits, file, language } = work.value;
  const known = Object.keys(files.value);
  const { files: originals, entry } = own();
  setWork({
    own: { ...own(), files: withMove(originals, from, to, known), entry: entry === from ? to : entry },
    edits: withMove(edits, from, to, known),
    goodEdits: goodEdits && withMove(goodEdits, from, to, known),
    language: language === from ? to : language,
    file: file === from ? to : file,
  });
}

export function deleteFile(path: string): void {
  const { edits, goodEdits } = work.value;
  const isOriginal = Object.hasOwn(own().files, path);
  setWork({
    ...(isOriginal && { own: { ...own(), files: without(own().files, path) } }),
    edits: without(edits, path),
    goodEdits: goodEdits ?? edits,
  });
}

export const startFromFile = (entry: string) => setWork({ own: { ...own(), entry } });

export function appendToRules(lines: string, what: string): void {
  const { entry } = own();
  const content = files.value[entry] ?? "";
  if (!isEditable(content)) return notify(`${baseName(entry)} cannot be edited here.`, true);
  const end = lineEndOf(content) ?? "\n";
  const append = (text: string) =>
    `${text}${text && !text.endsWith(end) ? end : ""}${lines.replaceAll("\n", end)}${end}`;
  changeUndoably(`Added ${what} to ${baseName(entry)}.`, () => editFile(entry, rewritten(content, append)));
}
