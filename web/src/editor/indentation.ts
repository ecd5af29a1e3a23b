import { indentOnInput, indentService } from "@codemirror/language";

const code = (line: string) => line.replace(/"(\\.|[^"\\])*"|#.*/g, "").trim();

/** A new line keeps the indentation of the one before, a step further after an opening bracket. */
const byLineBefore = indentService.of((context, position) => {
  let before = context.lineAt(position, -1);
  if (context.simulatedBreak !== position && before.from > 0) before = context.lineAt(before.from - 1, -1);
  while (!before.text.trim() && before.from > 0) before = context.lineAt(before.from - 1, -1);
  const opens = /[{([]$/.test(code(before.text));
  const closes = /^\s*[})\]]/.test(context.textAfterPos(position));
  return Math.max(0, context.lineIndent(before.from, -1) + (Number(opens) - Number(closes)) * context.unit);
});

export const indentation = [byLineBefore, indentOnInput()];
