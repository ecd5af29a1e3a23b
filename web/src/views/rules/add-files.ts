import { dequal } from "dequal/lite";
import type { Content, Files } from "../../state/content";
import { freeName } from "../../state/database";
import { changeUndoably, project, setWork, work } from "../../state/projects";
import { baseName } from "../../state/read-files";
import { editFile, files } from "../../state/rules";
import { counted } from "../../ui/format";
import { askUser } from "../../ui/question";

const mostNamed = 3;

export const within = (folder: string, path: string) => (path.startsWith(folder) ? path.slice(folder.length) : path);

function unusedPath(path: string, taken: string[]): string {
  const [, stem = path, ending = ""] = /^(.*)(\.[^./]*)$/s.exec(path) ?? [];
  const stems = taken.filter((each) => each.endsWith(ending)).map((each) => each.slice(0, each.length - ending.length));
  return freeName(stem, stems) + ending;
}

/** A browser does not tell which folder a file came from, so only the user can say whose place it takes. */
async function placeFor(folder: string, name: string, content: Content, added: Files): Promise<string | undefined> {
  const present = { ...files.value, ...added };
  const paths = Object.keys(present);
  const path = name.startsWith(folder) || paths.includes(name) ? name : folder + name;
  const isExact = name.includes("/") && paths.includes(path);
  const alike = isExact ? [path] : paths.filter((each) => each === name || each.endsWith(`/${name}`));
  const isEdited = (each: string) => Object.hasOwn(work.value.edits, each) || Object.hasOwn(added, each);

  const [only = path, ...others] = alike;
  if (alike.length === 0) return path;
  if (others.length === 0 && (dequal(present[only], content) || (only === path && !isEdited(only)))) return only;

  const fresh = unusedPath(path, paths);
  const choice = await askUser(`These rules already have a file called ${baseName(name)}.`, [
    `Add it as ${within(folder, fresh)}`,
    ...alike.map((each) => `Replace ${within(folder, each)}${isEdited(each) ? " and your edits to it" : ""}`),
  ]);
  return [fresh, ...alike][choice];
}

/** Puts files into the rules whose entry is in `folder`. */
export async function addFiles(folder: string, chosen: Files): Promise<void> {
  const id = project.value;
  const added: Files = {};
  for (const [name, content] of Object.entries(chosen)) {
    const path = await placeFor(folder, name, content, added);
    if (path !== undefined) added[path] = content;
  }
  const paths = Object.keys(added);
  if (paths.length === 0 || project.value !== id) return;
  const replaced = paths.filter((path) => Object.hasOwn(files.value, path) && !dequal(files.value[path], added[path]));
  const names = replaced.length > mostNamed ? counted(replaced.length, "file") : replaced.map(baseName).join(", ");
  changeUndoably(`Added ${counted(paths.length, "file")}${names && `, in place of ${names}`}.`, () => {
    for (const [path, content] of Object.entries(added)) editFile(path, content);
    setWork({ file: paths.at(-1) });
  });
}
