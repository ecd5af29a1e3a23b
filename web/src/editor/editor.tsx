import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, Transaction, type Text } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { computed } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Tools } from "statwright";
import { encodeLike, isEditable, lineEndOf, textOf, type Content } from "../state/content";
import { sought } from "../state/navigate";
import { project as openProject } from "../state/projects";
import { isRules } from "../state/paths";
import { editFile, files } from "../state/rules";
import { answersFor, completionsFor } from "./answers";
import { indentation } from "./indentation";
import { highlighting, statLanguage } from "./language";

const fromOutside = Annotation.define<boolean>();

/** Each file's cursor and undo history, by project and path. */
const kept = new Map<string, EditorState>();

// No completion is selected at first, so Enter makes a new line until an arrow key has picked one. Tab takes the first.
const completion = (path: string) =>
  autocompletion({ override: [completionsFor(path)], selectOnOpen: false, interactionDelay: 0 });
const complete = (view: EditorView) =>
  acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));

function newState(path: string, content: Content, readOnly: boolean): EditorState {
  let lineEnd = "\n"; // Remembered, since an edit may leave the file without one for a while.
  return EditorState.create({
    doc: textOf(content),
    extensions: [
      [lintGutter(), lineNumbers(), highlightActiveLine(), highlightActiveLineGutter(), drawSelection()],
      [history(), bracketMatching(), highlightSelectionMatches()],
      isRules(path)
        ? [statLanguage, highlighting, indentation, closeBrackets(), completion(path), answersFor(path)]
        : [],
      keymap.of([{ key: "Tab", run: complete }, ...closeBracketsKeymap, ...defaultKeymap]),
      keymap.of([...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-label": path }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (!docChanged || transactions.some((each) => each.annotation(fromOutside))) return;
        const before = files.peek()[path] ?? "";
        lineEnd = lineEndOf(before) ?? lineEnd;
        if (isEditable(before)) editFile(path, encodeLike(before, state.doc.sliceString(0, undefined, lineEnd)));
      }),
    ],
  });
}

/** Replaces only the stretch that differs, so that the cursor stays, and Ctrl+Z still undoes what was typed here. */
function showText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old[from] === text[from]) ++from;
  let tail = 0;
  while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) ++tail;
  view.dispatch({
    changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) },
    annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
  });
}

/** The engine counts columns in characters, and the editor in UTF-16 units. */
function offsetOf(doc: Text, line: number, column: number): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return (
    from +
    Array.from(text)
      .slice(0, Math.max(column - 1, 0))
      .join("").length
  );
}

interface Props {
  project: string;
  path: string;
  readOnly: boolean;
  /** Left out while the engine has yet to see this text. The marks then move along with the edits. */
  diagnostics?: Tools.Diagnostic[];
}

export default function Editor({ project, path, readOnly, diagnostics }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);

  useEffect(() => {
    const key = JSON.stringify([project, path, readOnly]);
    const state = kept.get(key) ?? newState(path, files.peek()[path] ?? "", readOnly);
    const made = (view.current = new EditorView({ state, parent: parent.current ?? undefined }));
    // At once, and not at the next render: a key pressed in between would write the old text over the new.
    const stop = computed(() => (openProject.value === project ? files.value[path] : undefined)).subscribe(
      (content) => content !== undefined && showText(made, textOf(content)),
    );
    return () => {
      stop();
      kept.set(key, made.state);
      made.destroy();
    };
  }, [project, path, readOnly]);

  useEffect(() => {
    if (!view.current || !diagnostics) return;
    const { state } = view.current;
    const marks = diagnostics
      .filter(({ file }) => file === path)
      .map(({ severity, message, hint, line, column, width }) => ({
        severity,
        from: offsetOf(state.doc, line, column),
        to: offsetOf(state.doc, line, column + width),
        message: hint ? `${message}\n${hint}` : message,
      }));
    view.current.dispatch(setDiagnostics(state, marks));
  }, [diagnostics, path, readOnly]);

  const place = sought.value;
  useEffect(() => {
    if (!view.current || place?.file !== path) return;
    const anchor = offsetOf(view.current.state.doc, place.line, place.column);
    view.current.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.current.focus();
    sought.value = undefined;
  }, [place, path]);

  return <div class="editor" ref={parent} />;
}
