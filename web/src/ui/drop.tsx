// Files that are dropped anywhere on the page.
import { useEffect, useState } from "preact/hooks";
import { notify, notifyOfError } from "../state/notices";
import { openFiles } from "../state/open-files";
import { baseName, isTranslation, missingPaths } from "../state/paths";
import { work } from "../state/projects";
import { chosenByDrop, readFiles } from "../state/read-files";
import { files } from "../state/rules";
import { isSave, openSave } from "../state/saves";
import { addFiles } from "../views/rules/add-files";
import { askUser } from "./question";

async function take(dropped: DataTransfer): Promise<void> {
  const chosen = await chosenByDrop(dropped);
  const [first] = chosen;
  if (first && chosen.length === 1 && isSave(first.path)) return openSave(await first.file());
  const { files: found, leftOut } = await readFiles(chosen);
  if (Object.keys(found).every(isTranslation)) return addFiles(found);
  const known = new Set([...Object.keys(files.value), ...missingPaths(files.value)].map(baseName));
  const mayBelong = work.value.own && Object.keys(found).every((path) => known.has(baseName(path)));
  const choices = ["Start a new game from them", "Put them into these rules"];
  const choice = mayBelong ? await askUser("These rules use files with those names.", choices) : 0;
  await [openFiles, addFiles][choice]?.(found);
  if (leftOut) notify(leftOut, true);
}

export function DropZone() {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const control = new AbortController();
    // Before the editor, which would take a file for text to insert.
    const listen = (name: "dragover" | "dragleave" | "drop", handle: (event: DragEvent, data: DataTransfer) => void) =>
      addEventListener(
        name,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          event.stopPropagation();
          handle(event, event.dataTransfer);
        },
        { capture: true, signal: control.signal },
      );
    listen("dragover", () => setOver(true));
    listen("dragleave", ({ relatedTarget }) => setOver(!!relatedTarget));
    listen("drop", (_, data) => {
      setOver(false);
      take(data).catch(notifyOfError);
    });
    return () => control.abort();
  }, []);
  return isOver ? <div class="drop-zone">Drop rules, sheets or a workbook to start a game from them</div> : null;
}
