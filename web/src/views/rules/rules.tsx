import { CircleCheck, CircleX } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Tools } from "statwright";
import type Editor from "../../editor/editor";
import { useAnswer } from "../../engine/use-answer";
import { isEditable } from "../../state/content";
import { notifyOfError } from "../../state/notices";
import { downloadFiles } from "../../state/open-files";
import { changeUndoably, project, setWork, work } from "../../state/projects";
import { baseName, isRules, isSheet } from "../../state/read-files";
import { checked, editFile, errors, files, original, removeEdit, rules, stale } from "../../state/rules";
import { FilePicker } from "../../ui/file-picker";
import { counted } from "../../ui/format";
import { Card, Message, PlaceLink, Problem, Status } from "../../ui/parts";
import { addFiles, within } from "./add-files";

const mostProblems = 50;

/** The editor is the larger part of the page's code, so it is fetched when first needed. */
function useEditor() {
  const [module, setModule] = useState<{ default: typeof Editor }>();
  useEffect(() => void import("../../editor/editor").then(setModule, notifyOfError), []);
  return module?.default;
}

function Problems() {
  const { diagnostics } = checked.value;
  const warnings = diagnostics.length - errors.value.length;
  const badges = (
    <>
      {errors.value.length > 0 && <span class="badge loss">{counted(errors.value.length, "error")}</span>}
      {warnings > 0 && <span class="badge warn">{counted(warnings, "warning")}</span>}
    </>
  );
  return (
    <Card title="Problems" actions={badges}>
      <div class="stack tight scrolls">
        {diagnostics.length === 0 && <p class="hint">None. Every view follows these rules.</p>}
        {diagnostics.slice(0, mostProblems).map((diagnostic, index) => (
          <Problem key={index} diagnostic={diagnostic} />
        ))}
        {stale.value && rules.value && <p class="hint">Until they are mended, the views keep the last good numbers.</p>}
      </div>
    </Card>
  );
}

function Tests() {
  const source = stale.value ? undefined : rules.value?.source;
  const answer = useAnswer<"test">(source && { command: "test", ...source }, 300);
  const results = answer.reply?.tests && (answer.reply as Tools.TestResults);
  const summary = results && (
    <span class={`badge ${results.failed > 0 ? "loss" : "gain"}`}>
      {results.passed} passed, {results.failed} failed
    </span>
  );
  return (
    <Card title="Tests" actions={summary} busy={answer.busy}>
      {(answer.busy || !results) && <Status answer={{ ...answer, reply: results ? undefined : answer.reply }} />}
      {!source && <p class="hint">They run when the rules load.</p>}
      {results?.tests.length === 0 && <p class="hint">These rules have no tests yet.</p>}
      <ul class="tests scrolls">
        {results?.tests
          .toSorted((a, b) => Number(a.passed) - Number(b.passed))
          .map((test, index) => (
            <li key={index} class="stack tight">
              <div class="row">
                {test.passed ? (
                  <CircleCheck size={14} class="gain" aria-label="Passed" />
                ) : (
                  <CircleX size={14} class="loss" aria-label="Failed" />
                )}
                <span class="grow">{test.name}</span>
                <PlaceLink place={test} />
              </div>
              {!test.passed && test.diagnostics.map((diagnostic) => <Problem diagnostic={diagnostic} />)}
            </li>
          ))}
      </ul>
    </Card>
  );
}

export function RulesView() {
  const LoadedEditor = useEditor();
  const { file, edits, pack } = work.value;
  const entry = original.value?.entry ?? "";
  const folder = entry.slice(0, entry.lastIndexOf("/") + 1);
  const paths = Object.keys(files.value).sort(
    (a, b) => a.split("/").length - b.split("/").length || a.localeCompare(b),
  );
  const path = paths.includes(file) ? file : entry;
  const content = files.value[path] ?? "";
  const readOnly = useMemo(() => !isEditable(content), [content]);
  const { source, diagnostics } = checked.value;
  const isAdded = !Object.hasOwn(original.value?.files ?? {}, path);

  const newFile = () => {
    const name = prompt("Name of the new file", "more.stat")?.trim();
    if (!name) return;
    const target = folder + (isRules(name) || isSheet(name) ? name : `${name}.stat`);
    if (!paths.includes(target)) editFile(target, "");
    setWork({ file: target });
  };
  const undoAll = () =>
    confirm(isAdded ? `Delete ${baseName(path)}?` : `Undo all your edits to ${baseName(path)}?`) &&
    changeUndoably(`${isAdded ? "Deleted" : "Reverted"} ${baseName(path)}.`, () => removeEdit(path));

  return (
    <div class="rules">
      <section class="card source" aria-label="Editor">
        <div class="row wrap">
          <select
            class="fit code"
            aria-label="File"
            value={path}
            onChange={({ currentTarget }) => setWork({ file: currentTarget.value })}
          >
            {paths.map((each) => (
              <option key={each} value={each}>
                {within(folder, each)}
                {Object.hasOwn(edits, each) && " (edited)"}
              </option>
            ))}
          </select>
          {Object.hasOwn(edits, path) && (
            <button class="button" onClick={undoAll}>
              {isAdded ? "Delete" : "Revert"}
            </button>
          )}
          <button class="button push" onClick={newFile}>
            New file…
          </button>
          <FilePicker
            class="button"
            label="Add files"
            present={files.value}
            onFiles={(chosen) => addFiles(folder, chosen)}
          />
          <button class="button" onClick={() => downloadFiles(pack, files.value)}>
            Download
          </button>
        </div>
        {readOnly && (
          <Message>
            This file is not UTF-8 or UTF-16, so it is kept as it is, and cannot be edited here. Save it as UTF-8 (a
            sheet as “CSV UTF-8”), and add it again.
          </Message>
        )}
        {LoadedEditor ? (
          <LoadedEditor
            project={project.value}
            path={path}
            readOnly={readOnly}
            diagnostics={source?.files[path] === content ? diagnostics : undefined}
          />
        ) : (
          <div class="editor" />
        )}
      </section>
      <Problems />
      <Tests />
    </div>
  );
}
