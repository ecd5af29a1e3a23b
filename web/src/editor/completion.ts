import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Tools } from "statwright";
import { rules } from "../state/rules";
import { keywords } from "./language";

const builtIns = `floor ceil trunc round round_even abs sign min max clamp sqrt ln log10 exp mod lerp dice explode throw
  keep_highest keep_lowest uniform triangular chance count sum product any all highest lowest newest oldest odds
  mean`.split(/\s+/);
const properties = `base max before after stacks elapsed remaining active effect low high mean bonus face rank
  alike`.split(/\s+/);

const offer = (items: Tools.Named[], type: string, boost = 0): Completion[] =>
  items.map(({ name, label, doc }) => ({ label: name, detail: label, info: doc || undefined, type, boost }));

const plain = (names: string[], type: string): Completion[] => names.map((label) => ({ label, type, boost: -1 }));

function choices(catalogue: Tools.Catalogue | undefined, afterDot: boolean): Completion[] {
  const language = [...plain(keywords, "keyword"), ...plain(builtIns, "function")];
  if (!catalogue) return afterDot ? [] : language;
  const members = offer(
    catalogue.kinds.flatMap((kind) => kind.members),
    "property",
    1,
  );
  const parameters = offer(
    [...catalogue.effects, ...catalogue.events].flatMap((each) => each.parameters),
    "variable",
  );
  if (afterDot)
    return [
      ...members,
      ...parameters,
      ...offer(
        catalogue.enums.flatMap((each) => each.fields),
        "property",
      ),
      ...plain(properties, "property"),
    ];
  return [
    ...members,
    ...offer([...catalogue.effects, ...catalogue.presets], "class"),
    ...offer([...catalogue.kinds, ...catalogue.enums, ...catalogue.layers, ...catalogue.events], "type"),
    ...offer([...catalogue.functions, ...catalogue.actions, ...catalogue.tables], "function"),
    ...offer(catalogue.constants, "constant"),
    ...offer(
      catalogue.enums.flatMap((each) => each.members),
      "enum",
    ),
    ...parameters,
    ...language,
  ];
}

/** Offers the names of the last rules that loaded, since a half-typed line seldom does. */
export const completeNames: CompletionSource = (context) => {
  const word = context.matchBefore(/[A-Za-z_]\w*/);
  const from = word?.from ?? context.pos;
  const afterDot = /[A-Za-z_)]\.$/.test(context.state.sliceDoc(Math.max(0, from - 2), from));
  const inProse = /comment|string/i.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
  if (inProse || !(word || afterDot || context.explicit)) return null;
  const firstOfEach = new Map(
    choices(rules.value?.catalogue, afterDot)
      .toReversed()
      .map((each) => [each.label, each]),
  );
  return { from, options: [...firstOfEach.values()], validFor: /^\w*$/ };
};
