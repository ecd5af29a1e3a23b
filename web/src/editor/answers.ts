// The language server's answers, as the editor's features.
import type { CompletionSource } from "@codemirror/autocomplete";
import { ChangeSet, Text } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import type { Tools } from "statwright";
import { ask, reasonOf } from "../engine/ask";
import { encodeLike, lineEndOf, textOf, type Files } from "../state/content";
import { showInRules } from "../state/navigate";
import { notify, notifyOfError } from "../state/notices";
import { isRules } from "../state/paths";
import { changeUndoably } from "../state/projects";
import { editFile, files, original, rules, unusedPaths } from "../state/rules";
import { counted } from "../ui/format";

type Question = Tools.Request<"editor">["question"];

/** A sheet that nothing reads would only slow each answer. */
const filesToSend = (): Files =>
  Object.fromEntries(
    Object.entries(files.peek()).filter(
      ([path]) => isRules(path) || !rules.peek() || path in (rules.peek()?.source.files ?? {}),
    ),
  );

function askAt(question: Question, file: string, doc: Text, offset: number, to?: string) {
  const line = doc.lineAt(offset);
  const pack = unusedPaths.peek().includes(file) ? undefined : original.peek()?.entry;
  return ask({
    command: "editor",
    question,
    file,
    pack,
    files: filesToSend(),
    line: line.number,
    column: offset - line.from + 1,
    to,
  });
}

function spanOf(doc: Text, range: Tools.TextRange) {
  const offset = (line: number, column: number) =>
    line > doc.lines ? doc.length : Math.min(doc.line(line).from + column - 1, doc.line(line).to);
  return { from: offset(range.line, range.column), to: offset(range.end_line, range.end_column) };
}

const icons: Record<string, string> = {
  ...{ keyword: "keyword", fn: "function", function: "function", action: "function", table: "function" },
  ...{ const: "constant", member: "enum", effect: "class", preset: "class", kind: "type", enum: "type" },
  ...{ parameter: "variable", variable: "variable" },
};

export const completionsFor =
  (file: string): CompletionSource =>
  async (context) => {
    if (!context.explicit && !context.matchBefore(/[\p{L}_][\p{L}\d_]*|[\p{L}_)]\./u)) return null;
    const { range, items } = await askAt("completion", file, context.state.doc, context.pos);
    if (!range || !items) return null;
    const options = items.map(({ name, sort, label, doc }, rank) => ({
      label: name,
      detail: label,
      info: doc || undefined,
      type: icons[sort] ?? "property",
      sortText: String(rank).padStart(6, "0"),
    }));
    return { from: spanOf(context.state.doc, range).from, options, validFor: /^[\p{L}\d_]*$/u };
  };

const hoverFor = (file: string) =>
  hoverTooltip(async ({ state }, offset) => {
    const { range, item } = await askAt("hover", file, state.doc, offset);
    if (!range || !item) return null;
    const dom = Object.assign(document.createElement("div"), { className: "hover" });
    const lines = [
      ["code", item.signature],
      ["code", item.value && `= ${item.value}`],
      ["p", item.doc],
    ] as const;
    for (const [tag, textContent] of lines)
      if (textContent) dom.append(Object.assign(document.createElement(tag), { textContent }));
    const { from, to } = spanOf(state.doc, range);
    return { pos: from, end: to, above: true, create: () => ({ dom }) };
  });

async function goToDefinition(file: string, doc: Text, offset: number): Promise<void> {
  const [range] = (await askAt("definition", file, doc, offset)).ranges ?? [];
  if (range && Object.hasOwn(files.peek(), range.file)) showInRules(range);
  else if (range) notify(`That is declared in ${range.file}, which is not one of these files.`);
}

/** Does nothing if any file has changed since `before`, which the edits were worked out for. */
function applyEdits(before: Files, edits: Tools.TextEdit[], said: string): void {
  if (files.peek() !== before) return notify("The rules changed meanwhile. Try again.", true);
  changeUndoably(said, () => {
    for (const path of new Set(edits.map(({ range }) => range.file))) {
      const content = before[path] ?? "";
      const doc = Text.of(textOf(content).split("\n"));
      const changes = edits
        .filter(({ range }) => range.file === path)
        .map(({ range, text }) => ({ ...spanOf(doc, range), insert: text }));
      const changed = ChangeSet.of(changes, doc.length).apply(doc);
      editFile(path, encodeLike(content, changed.sliceString(0, undefined, lineEndOf(content))));
    }
  });
}

async function rename(file: string, doc: Text, offset: number): Promise<void> {
  const found = await askAt("rename", file, doc, offset);
  if (!found.range) throw new Error(reasonOf(found));
  const { from, to } = spanOf(doc, found.range);
  const name = prompt("New name", doc.sliceString(from, to))?.trim();
  if (!name) return;
  const before = files.peek();
  const reply = await askAt("rename", file, doc, offset, name);
  if (!reply.ok || !reply.edits) throw new Error(reasonOf(reply));
  applyEdits(before, reply.edits, `Renamed it in ${counted(reply.edits.length, "place")}.`);
}

async function format(file: string, doc: Text): Promise<void> {
  const before = files.peek();
  const reply = await askAt("formatting", file, doc, 0);
  if (!reply.ok) throw new Error(reasonOf(reply));
  if (reply.edits?.length) applyEdits(before, reply.edits, "Formatted.");
  else notify("It is in the style already.");
}

export function answersFor(file: string) {
  const command = (act: (file: string, doc: Text, offset: number) => Promise<void>) => (view: EditorView) => {
    act(file, view.state.doc, view.state.selection.main.head).catch(notifyOfError);
    return true;
  };
  return [
    hoverFor(file),
    keymap.of([
      { key: "F12", run: command(goToDefinition) },
      { key: "F2", run: command(rename) },
      { key: "Shift-Alt-f", run: command(format) },
    ]),
    EditorView.domEventHandlers({
      click: ({ ctrlKey, metaKey }, view) => (ctrlKey || metaKey) && command(goToDefinition)(view),
    }),
  ];
}
