import type { Content, Files } from "../../state/content";
import { changeUndoably, project, setWork, work } from "../../state/projects";
import { baseName, folderOf, isTranslation, missingPaths, unusedPath, within } from "../../state/paths";
import { editFile, files, original } from "../../state/rules";
import { alike } from "../../state/work";
import { counted } from "../../ui/format";
import { askUser } from "../../ui/question";

const mostNamed = 3;

/** A browser does not tell which folder a file came from, so only the user can say whose place it takes. */
async function placeFor(folder: string, name: string, content: Content, added: Files): Promise<string | undefined> {
  const present = { ...files.value, ...added };
  const paths = Object.keys(present);
  const path = name.startsWith(folder) || paths.includes(name) ? name : folder + name;
  const isExact = name.includes("/") && paths.includes(path);
  const namesakes = isExact ? [path] : paths.filter((each) => each === name || each.endsWith(`/${name}`));
  const isEdited = (each: string) => Object.hasOwn(work.value.edits, each) || Object.hasOwn(added, each);

  const [only = path, ...others] = namesakes;
  if (namesakes.length === 0) return missingPaths(present).find((each) => baseName(each) === name) ?? path;
  if (others.length === 0 && (alike(present[only], content) || (only === path && !isEdited(only)))) return only;

  const fresh = unusedPath(path, paths);
  const choices = [
    `Add it as ${within(folder, fresh)}`,
    ...namesakes.map((each) => `Replace ${within(folder, each)}${isEdited(each) ? " and your edits to it" : ""}`),
  ];
  const choice = await askUser(`These rules already have a file called ${baseName(name)}.`, choices, "Leave it out");
  return [fresh, ...namesakes][choice];
}

/** Puts files into the present rules. */
export async function addFiles(chosen: Files): Promise<void> {
  const id = project.value;
  const folder = folderOf(original.value?.entry ?? "");
  const added: Files = {};
  for (const [name, content] of Object.entries(chosen)) {
    const path = await placeFor(folder, name, content, added);
    if (path !== undefined) added[path] = content;
  }
  const paths = Object.keys(added);
  if (paths.length === 0 || project.value !== id) return;
  const replaced = paths.filter((path) => Object.hasOwn(files.value, path) && !alike(files.value[path], added[path]));
  const names = replaced.length > mostNamed ? counted(replaced.length, "file") : replaced.map(baseName).join(", ");
  changeUndoably(`Added ${counted(paths.length, "file")}${names && `, in place of ${names}`}.`, () => {
    for (const [path, content] of Object.entries(added)) editFile(path, content);
    setWork({ file: paths.at(-1), language: paths.findLast(isTranslation) ?? work.value.language });
  });
}
