import { CircleCheck, CircleX } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Tools } from "statwright";
import { useAnswer } from "../../engine/use-answer";
import { forThePage } from "../../engine/wording";
import { isEditable } from "../../state/content";
import { notifyOfError } from "../../state/notices";
import { isSheet } from "../../state/paths";
import { project, work } from "../../state/projects";
import { checked, errors, files, original, rules, stale, unusedPaths } from "../../state/rules";
import { counted } from "../../ui/format";
import { Card, Message, PlaceLink, Problem, Segments, Status } from "../../ui/parts";
import { usePreference } from "../../ui/preference";
import { FileBar } from "./file-bar";
import { Unused } from "./unused";

const mostProblems = 50;

// The two editors are the larger part of the page's code, so each is fetched when first needed.
const loadEditor = () => import("../../editor/editor");
const loadSheetEditor = () => import("../../sheet/sheet-editor");

function useModule<T>(load: () => Promise<{ default: T }>, isNeeded: boolean) {
  const [module, setModule] = useState<{ default: T }>();
  useEffect(() => void (isNeeded && load().then(setModule, notifyOfError)), [load, isNeeded]);
  return isNeeded ? module?.default : undefined;
}

function Problems() {
  const { diagnostics } = checked.value;
  const warnings = diagnostics.length - errors.value.length + unusedPaths.value.length;
  const badges = (
    <>
      {errors.value.length > 0 && <span class="badge loss">{counted(errors.value.length, "error")}</span>}
      {warnings > 0 && <span class="badge warn">{counted(warnings, "warning")}</span>}
    </>
  );
  return (
    <Card title="Problems" actions={badges}>
      <div class="stack tight scrolls">
        {errors.value.length + warnings === 0 && <p class="hint">None. Every view follows these rules.</p>}
        {diagnostics.slice(0, mostProblems).map((diagnostic, index) => (
          <Problem key={index} diagnostic={diagnostic} />
        ))}
        {unusedPaths.value.slice(0, mostProblems).map((path) => (
          <Unused key={path} path={path} />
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
  const summary = results && results.tests.length > 0 && (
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
              {!test.passed && test.diagnostics.map((diagnostic) => <Problem diagnostic={forThePage(diagnostic)} />)}
            </li>
          ))}
      </ul>
    </Card>
  );
}

export function RulesView() {
  const { file } = work.value;
  const path = Object.hasOwn(files.value, file) ? file : (original.value?.entry ?? "");
  const content = files.value[path] ?? "";
  const readOnly = useMemo(() => !isEditable(content), [content]);
  const diagnostics = checked.value.source?.files[path] === content ? checked.value.diagnostics : undefined;
  const [form, setForm] = usePreference("sheets", ["grid", "text"]);
  const isGrid = isSheet(path) && form === "grid";
  const Editor = useModule(loadEditor, !isGrid);
  const SheetEditor = useModule(loadSheetEditor, isGrid);

  return (
    <div class="rules">
      <section class="card source" aria-label="Editor">
        <FileBar path={path}>
          {isSheet(path) && (
            <Segments
              label="Show the sheet as"
              choices={[
                ["grid", "Grid"],
                ["text", "Text"],
              ]}
              value={form}
              onChange={setForm}
            />
          )}
        </FileBar>
        {readOnly && (
          <Message>
            This file is not UTF-8 or UTF-16, so it is kept as it is, and cannot be edited here. Save it as UTF-8 (a
            sheet as “CSV UTF-8”), and add it again.
          </Message>
        )}
        {Editor && <Editor project={project.value} {...{ path, readOnly, diagnostics }} />}
        {SheetEditor && <SheetEditor key={path} {...{ path, readOnly, diagnostics }} />}
        {!Editor && !SheetEditor && <div class="editor" />}
      </section>
      <Problems />
      <Tests />
    </div>
  );
}
