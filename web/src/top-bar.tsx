import { batch } from "@preact/signals";
import { FolderSync, Link, Moon, Redo2, Sun, Undo2 } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { demand } from "./engine/ask";
import { textOf } from "./state/content";
import { draftOf } from "./state/drafts";
import { canLinkFolders, linked, openFolder, renameLink, saveToFolder, unlinkFolder } from "./state/folder";
import { linkTo } from "./state/link";
import { copy, notifyOfError } from "./state/notices";
import { download, downloadFiles, openFiles } from "./state/open-files";
import { baseName, isTranslation } from "./state/paths";
import {
  discardProject,
  games,
  isGame,
  openProject,
  otherProjects,
  project,
  renameProject,
  setWork,
  work,
} from "./state/projects";
import { files, rules } from "./state/rules";
import { closeSave, openSave } from "./state/saves";
import { dark, toggleTheme } from "./state/theme";
import { change, retrace } from "./state/undo";
import { FileButton, FilePicker } from "./ui/file-picker";
import { Menu } from "./ui/menu";
import { IconButton } from "./ui/parts";
import { ChoiceOptions } from "./ui/tags";

function Versions() {
  const { revision, variants } = work.value;
  const { revisions: allRevisions = [], variants: allVariants = [] } = rules.value?.catalogue ?? {};
  // A chosen variant that an edit has removed must still be offered, or it could not be turned off.
  const offered = new Map([
    ...variants.map((name) => [name, name] as const),
    ...allVariants.map(({ name, label }) => [name, label] as const),
  ]);
  const toggle = (name: string) =>
    change({ variants: variants.includes(name) ? variants.filter((each) => each !== name) : [...variants, name] });
  return (
    <>
      {(allRevisions.length > 0 || revision) && (
        <select
          aria-label="Revision"
          value={revision}
          onChange={({ currentTarget }) => change({ revision: currentTarget.value })}
        >
          <option value="">Latest revision</option>
          {allRevisions.toReversed().map(({ name, label, date }) => (
            <option key={name} value={name}>
              {date ? `${date.slice(0, 10)} · ${label}` : label}
            </option>
          ))}
          <option value="base">Before any revision</option>
        </select>
      )}
      {offered.size > 0 && (
        <Menu label={variants.length > 0 ? `Variants · ${variants.length}` : "Variants"}>
          {[...offered].map(([name, label]) => (
            <label key={name} class="row">
              <input type="checkbox" checked={variants.includes(name)} onChange={() => toggle(name)} />
              {label}
            </label>
          ))}
        </Menu>
      )}
    </>
  );
}

/** A catalogue's language under its own name, such as "Deutsch". */
function languageOf(path: string): string {
  const code = /(?:"|\\n)Language: *([\w-]+)/.exec(textOf(files.value[path] ?? ""))?.[1]?.replaceAll("_", "-");
  try {
    return (code && new Intl.DisplayNames(code, { type: "language" }).of(code)) ?? baseName(path);
  } catch {
    return baseName(path);
  }
}

function Languages() {
  const all = files.value;
  const choices = useMemo(
    () =>
      Object.keys(all)
        .filter(isTranslation)
        .map((path) => ({ text: path, label: languageOf(path) })),
    [all],
  );
  if (choices.length === 0) return null;
  return (
    <select
      aria-label="Language"
      value={choices.find(({ text }) => text === work.value.language)?.text ?? ""}
      onChange={({ currentTarget }) => setWork({ language: currentTarget.value || undefined })}
    >
      <option value="">As written</option>
      <ChoiceOptions groups={[["Translations", choices]]} />
    </select>
  );
}

function FileMenu() {
  const id = project.value;
  const startNew = async () => openFiles((await demand({ command: "new", folder: "my_game" })).files);
  const rename = async () => {
    const title = prompt(isGame(id) ? "Name of the copy" : "New name", isGame(id) ? `my ${id}` : id)?.trim();
    if (title && title !== id) await renameLink(work.value.folder, id, await renameProject(title));
  };
  const discard = () => {
    const question = isGame(id)
      ? "Discard your character and edits for this game?"
      : `Remove "${id}" from this browser?${linked.value ? " Its folder on the disk stays." : ""}`;
    if (!confirm(question)) return;
    if (linked.value) unlinkFolder();
    discardProject();
  };
  const downloadTexts = async () => {
    const { pack = "", files: read } = rules.value?.source ?? {};
    const { text = "" } = await demand({ command: "strings", pack, files: read, format: "text" });
    download(`${work.value.pack}.pot`, text);
  };
  const item = (label: string, act: () => Promise<void>) => (
    <button onClick={() => void act().catch(notifyOfError)}>{label}</button>
  );
  return (
    <Menu label="File">
      {item("New game", startNew)}
      <FilePicker label="Open files" onFiles={openFiles} />
      {canLinkFolders && item("Open a folder…", openFolder)}
      <FilePicker label={canLinkFolders ? "Open a copy of a folder" : "Open a folder"} onFiles={openFiles} folder />
      {canLinkFolders &&
        (linked.value ? (
          <button onClick={unlinkFolder}>Unlink the folder</button>
        ) : (
          item("Keep in a folder…", saveToFolder)
        ))}
      <button onClick={() => downloadFiles(work.value.pack, files.value)}>Download the rules</button>
      {item("Download the texts to translate", downloadTexts)}
      <FileButton label="Open a player's save" onChosen={async ([file]) => file && openSave(file)} />
      {work.value.save && <button onClick={closeSave}>Close {work.value.save.name}</button>}
      {item(isGame(id) ? "Keep a copy as…" : "Rename the game…", rename)}
      <button class="loss" onClick={discard}>
        {isGame(id) ? "Start over" : "Remove from this browser"}
      </button>
    </Menu>
  );
}

function UndoButtons() {
  const { undo, redo } = work.value.history;
  return (
    <>
      <IconButton label="Undo" disabled={undo.length === 0} onClick={() => retrace("undo")}>
        <Undo2 size={17} />
      </IconButton>
      <IconButton label="Redo" disabled={redo.length === 0} onClick={() => retrace("redo")}>
        <Redo2 size={17} />
      </IconButton>
    </>
  );
}

const copyLink = async () => copy(linkTo(work.value), "Link");

export function TopBar() {
  const others = otherProjects();
  const open = (id: string) => {
    const { view } = work.value;
    batch(() => {
      openProject(id);
      setWork({ view });
    });
  };
  return (
    <header class="top-bar">
      <h1 class="row">
        <img src="icon.svg" alt="" width={26} height={26} />
        <span class="wide-only">Statwright</span>
      </h1>
      <div class="row choices">
        <select aria-label="Game" value={project.value} onChange={({ currentTarget }) => open(currentTarget.value)}>
          <optgroup label="Bundled games">
            {games.value.map(({ name, title }) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </optgroup>
          {others.length > 0 && (
            <optgroup label="Yours">
              {others.map((id) => (
                <option key={id} value={id} disabled={!draftOf(id).now}>
                  {id}
                  {draftOf(id).lock === "newer" && " (needs a newer workbench)"}
                  {draftOf(id).lock === "damaged" && " (damaged)"}
                </option>
              ))}
            </optgroup>
          )}
        </select>
        <Versions />
        <Languages />
        {linked.value && !linked.value.trouble && (
          <span class="row hint" title="Edits are saved to this folder, and changes there show up here">
            <FolderSync size={15} aria-label="Linked to" /> {linked.value.folder.name}
          </span>
        )}
      </div>
      <div class="row actions">
        {work.value.view !== "rules" && <UndoButtons />}
        <FileMenu />
        <button class="button primary" onClick={() => void copyLink().catch(notifyOfError)}>
          <Link size={14} /> Copy link
        </button>
        <IconButton label={dark.value ? "Light theme" : "Dark theme"} onClick={toggleTheme}>
          {dark.value ? <Sun size={17} /> : <Moon size={17} />}
        </IconButton>
      </div>
    </header>
  );
}
