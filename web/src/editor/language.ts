import { HighlightStyle, StreamLanguage, syntaxHighlighting, type StringStream } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const words = (text: string) => new Set(text.split(/\s+/));

const declaring = words(`pack input stat roll pool link slot effect effects preset presets kind enum const fn table
  layer pipeline event action scenario revision variant let`);
const reserved = words("if then else when and or not in is with match pick let world");
const literals = words("true false none self this source");
/** Ordinary names, except as the first word of an item. */
const opening = words(`use clock abstract test replace remove rename insert set uses requires excludes active only
  lasts phase again per stacks every on whenever order each fold starts while repeat for return refuse apply emit
  destroy batch wait expect gives replaces pace scaled group result ignore skip sideways`);
const joining = words(`into priority by to from using shown as holds dated at least most increased reduced up of
  where within refused was many every grid`);
const units = words("ms second seconds minute minutes hour hours turn turns");

interface State {
  atItemStart: boolean;
  expectsName: boolean;
}

function wordStyle(word: string, stream: StringStream, before: State, state: State): string | null {
  if (before.expectsName) return "variableName.definition";
  const opensItem = before.atItemStart && !stream.match(/^\s*([-+*/]?=|:|\.)/, false);
  if (opensItem && declaring.has(word)) {
    state.expectsName = true;
    return "keyword";
  }
  if (opensItem && opening.has(word)) {
    state.atItemStart = word === "abstract" || word === "replace";
    return "keyword";
  }
  if (reserved.has(word) || joining.has(word)) return "keyword";
  if (literals.has(word) || units.has(word)) return "atom";
  return stream.peek() === "(" ? "variableName.function" : null;
}

/** Colours alone: what the text means is the engine's to say. */
export const statLanguage = StreamLanguage.define<State>({
  name: "stat",
  startState: () => ({ atItemStart: true, expectsName: false }),
  token(stream, state) {
    if (stream.sol()) state.atItemStart = true;
    if (stream.eatSpace()) return null;
    const before = { ...state };
    state.atItemStart = state.expectsName = false;
    if (stream.match(/^##.*/)) return "docComment";
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^"(\\.|[^"\\])*"?/)) return "string";
    if (stream.match(/^\d[\d_]*(d\d+|(\.\d[\d_]*)?(e[-+]?\d+)?%?)/)) return "number";
    if (stream.match(/^(order\s+by|lower\s+is\s+better)\b/)) return "keyword";
    if (stream.match(/^[\p{L}_][\p{L}\d_]*/u)) return wordStyle(stream.current(), stream, before, state);
    if (stream.match(/^[-+*/^=<>!]+/)) return "operator";
    state.atItemStart = /[{;]/.test(stream.next() ?? "");
    return null;
  },
  languageData: {
    indentOnInput: /^\s*[})\]]$/,
    commentTokens: { line: "#" },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
  },
});

export const highlighting = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.keyword, class: "code-keyword" },
    { tag: tags.docComment, class: "code-doc" },
    { tag: tags.comment, class: "code-comment" },
    { tag: tags.string, class: "code-string" },
    { tag: [tags.number, tags.atom], class: "code-number" },
    { tag: tags.definition(tags.variableName), class: "code-definition" },
    { tag: tags.function(tags.variableName), class: "code-call" },
    { tag: tags.operator, class: "code-operator" },
  ]),
);
