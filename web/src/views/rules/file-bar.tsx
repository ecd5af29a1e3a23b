import { deleteFile, moveFile, startFromFile } from "../../state/arrange-files";
import { notify } from "../../state/notices";
import { downloadFiles } from "../../state/open-files";
import { baseName, folderOf, isRules, isSheet, resolve, rootOf, within } from "../../state/paths";
import { changeUndoably, setWork, work } from "../../state/projects";
import { editFile, files, original, removeEdit, unusedPaths } from "../../state/rules";
import { FilePicker } from "../../ui/file-picker";
import { Menu } from "../../ui/menu";
import { addFiles } from "./add-files";

/** Asks for a path inside the project. Gives nothing if the user gives up, or gives one that will not do. */
function askForPath(question: string, usual: string, ending: string): string | undefined {
  const root = rootOf(files.value);
  const typed = prompt(question, within(root, usual))?.trim();
  if (!typed) return undefined;
  const name = /[/\\]$/.test(typed) ? typed + baseName(usual) : /\.\w+$/.test(typed) ? typed : typed + ending;
  const inner = resolve("", name);
  const path = root + inner;
  const clashes = (each: string) =>
    (each !== usual && each.toLowerCase() === path.toLowerCase()) ||
    path.startsWith(`${each}/`) ||
    each.startsWith(`${path}/`);
  if (inner.startsWith("../")) notify("A file must stay inside the game's folder.", true);
  else if (/[<>:"|?*@+]/.test(inner)) notify('A name cannot hold any of < > : " | ? * @ +', true);
  else if (Object.keys(files.value).some(clashes)) notify(`There is a file called ${inner} already.`, true);
  else return path;
}

export function FileBar({ path, children }: { path: string; children?: preact.ComponentChildren }) {
  const { edits, pack } = work.value;
  const { entry = "", files: originals = {} } = original.value ?? {};
  const root = rootOf(files.value);
  const paths = Object.keys(files.value).sort(
    (a, b) => a.split("/").length - b.split("/").length || a.localeCompare(b),
  );
  const name = baseName(path);
  const remarksOn = (each: string) =>
    [each === entry && "start", Object.hasOwn(edits, each) && "edited", unusedPaths.value.includes(each) && "unused"]
      .filter(Boolean)
      .join(", ");

  const create = () => {
    const target = askForPath("Name of the new file", `${folderOf(entry)}more.stat`, ".stat");
    if (!target) return;
    if (!paths.includes(target)) editFile(target, isSheet(target) ? "name\n" : "");
    setWork({ file: target });
  };
  const move = () => {
    const target = askForPath("New name, with any folder before it", path, /\.\w+$/.exec(path)?.[0] ?? "");
    if (target && target !== path)
      changeUndoably(`${name} is now ${within(root, target)}.`, () => moveFile(path, target));
  };
  const remove = () => confirm(`Delete ${name}?`) && changeUndoably(`Deleted ${name}.`, () => deleteFile(path));
  const revert = () =>
    confirm(`Undo all your edits to ${name}?`) && changeUndoably(`Reverted ${name}.`, () => removeEdit(path));

  return (
    <div class="row wrap">
      <select
        class="fit code"
        aria-label="File"
        value={path}
        onChange={({ currentTarget }) => setWork({ file: currentTarget.value })}
      >
        {paths.map((each) => (
          <option key={each} value={each}>
            {within(root, each)}
            {remarksOn(each) && ` (${remarksOn(each)})`}
          </option>
        ))}
      </select>
      <Menu label="This file" align="start">
        <button onClick={move}>Rename or move…</button>
        {isRules(path) && path !== entry && (
          <button onClick={() => changeUndoably(`The rules now start from ${name}.`, () => startFromFile(path))}>
            Start from this file
          </button>
        )}
        {path !== entry && (
          <button class="loss" onClick={remove}>
            Delete
          </button>
        )}
      </Menu>
      {Object.hasOwn(edits, path) && Object.hasOwn(originals, path) && (
        <button class="button" onClick={revert}>
          Revert
        </button>
      )}
      {children}
      <button class="button push" onClick={create}>
        New file…
      </button>
      <FilePicker class="button" label="Add files" present={files.value} onFiles={addFiles} />
      <button class="button" onClick={() => downloadFiles(pack, files.value)}>
        Download
      </button>
    </div>
  );
}
