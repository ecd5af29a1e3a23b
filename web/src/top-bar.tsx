import { ChevronDown, Link, Moon, Sun } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { demand } from "./engine/ask";
import { draftOf } from "./state/drafts";
import { linkTo } from "./state/link";
import { copy, notifyOfError } from "./state/notices";
import { downloadFiles, openFiles } from "./state/open-files";
import { discardProject, games, isGame, openProject, otherProjects, project, setWork, work } from "./state/projects";
import { files, rules } from "./state/rules";
import { dark, toggleTheme } from "./state/theme";
import { FilePicker } from "./ui/file-picker";
import { IconButton } from "./ui/parts";

function Menu({ label, children }: { label: string; children: ComponentChildren }) {
  const menu = useRef<HTMLDetailsElement>(null);
  const close = () => menu.current?.removeAttribute("open");
  useEffect(() => {
    const closeFromOutside = ({ target }: Event) => menu.current?.contains(target as Node) || close();
    const events = ["pointerdown", "focusin"];
    events.forEach((name) => document.addEventListener(name, closeFromOutside));
    return () => events.forEach((name) => document.removeEventListener(name, closeFromOutside));
  }, []);
  const closeAndReturn = () => {
    close();
    menu.current?.querySelector("summary")?.focus();
  };
  return (
    <details class="menu" ref={menu} onKeyDown={({ key }) => key === "Escape" && closeAndReturn()}>
      <summary class="button">
        {label} <ChevronDown size={14} />
      </summary>
      <div class="menu-items" onClick={({ target }) => target instanceof HTMLButtonElement && closeAndReturn()}>
        {children}
      </div>
    </details>
  );
}

function Versions() {
  const { revision, variants } = work.value;
  const { revisions: allRevisions = [], variants: allVariants = [] } = rules.value?.catalogue ?? {};
  // A chosen variant that an edit has removed must still be offered, or it could not be turned off.
  const offered = new Map([
    ...variants.map((name) => [name, name] as const),
    ...allVariants.map(({ name, label }) => [name, label] as const),
  ]);
  const toggle = (name: string) =>
    setWork({ variants: variants.includes(name) ? variants.filter((each) => each !== name) : [...variants, name] });
  return (
    <>
      {(allRevisions.length > 0 || revision) && (
        <select
          aria-label="Revision"
          value={revision}
          onChange={({ currentTarget }) => setWork({ revision: currentTarget.value })}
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

function FileMenu() {
  const id = project.value;
  const startNew = () =>
    demand({ command: "new", folder: "my_game" })
      .then((starter) => openFiles(starter.files))
      .catch(notifyOfError);
  const discard = () => {
    const question = isGame(id)
      ? "Discard your character and edits for this game?"
      : `Remove "${id}" from this browser?`;
    if (confirm(question)) discardProject();
  };
  return (
    <Menu label="File">
      <button onClick={() => void startNew()}>New game</button>
      <FilePicker label="Open files" onFiles={openFiles} />
      <FilePicker label="Open a folder" onFiles={openFiles} folder />
      <button onClick={() => downloadFiles(work.value.pack, files.value)}>Download the rules</button>
      <button class="loss" onClick={discard}>
        {isGame(id) ? "Start over" : "Remove from this browser"}
      </button>
    </Menu>
  );
}

const copyLink = async () => copy(linkTo(work.value), "Link");

export function TopBar() {
  const others = otherProjects();
  const open = (id: string) => {
    const { view } = work.value;
    openProject(id);
    setWork({ view });
  };
  return (
    <header class="top-bar">
      <h1 class="row">
        <img src="icon.svg" alt="" width={26} height={26} />
        Statwright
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
      </div>
      <div class="row actions">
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
