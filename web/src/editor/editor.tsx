import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Text } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { useEffect, useRef } from "preact/hooks";
import type { Tools } from "statwright";
import { sought } from "../state/navigate";
import { editFile, files } from "../state/rules";
import { completeNames } from "./completion";
import { highlighting, statLanguage } from "./language";

const fromOutside = Annotation.define<boolean>();

/** Each file's cursor and undo history, by project and path. */
const kept = new Map<string, EditorState>();

const withPlainLineEnds = (text: string) => text.replace(/\r\n?/g, "\n");

function newState(path: string, text: string): EditorState {
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  return EditorState.create({
    doc: text,
    extensions: [
      [lintGutter(), lineNumbers(), highlightActiveLine(), highlightActiveLineGutter(), drawSelection()],
      [history(), bracketMatching(), highlightSelectionMatches()],
      path.endsWith(".stat")
        ? [statLanguage, highlighting, closeBrackets(), autocompletion({ override: [completeNames] })]
        : [],
      keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap]),
      keymap.of([...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": path }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (!docChanged || transactions.some((each) => each.annotation(fromOutside))) return;
        editFile(path, state.doc.sliceString(0, undefined, lineEnd));
      }),
    ],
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
  text: string;
  /** Left out while the engine has yet to see this text. The marks then move along with the edits. */
  diagnostics?: Tools.Diagnostic[];
}

export default function Editor({ project, path, text, diagnostics }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);

  useEffect(() => {
    const key = JSON.stringify([project, path]);
    const state = kept.get(key) ?? newState(path, files.peek()[path] ?? "");
    const made = (view.current = new EditorView({ state, parent: parent.current ?? undefined }));
    return () => {
      kept.set(key, made.state);
      made.destroy();
    };
  }, [project, path]);

  useEffect(() => {
    const doc = view.current?.state.doc;
    const insert = withPlainLineEnds(files.peek()[path] ?? "");
    if (!doc || doc.toString() === insert) return;
    view.current?.dispatch({ changes: { from: 0, to: doc.length, insert }, annotations: fromOutside.of(true) });
  }, [text, path]);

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
  }, [diagnostics, path]);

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
