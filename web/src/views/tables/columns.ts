// The columns that can be picked from a list.
import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import { fighters, isKind, isNumeric, plainMembers, winnerOf } from "../../state/catalogue";
import { callText } from "../../state/who";
import { requiredArguments } from "../../ui/controls";
import type { Choice, Groups } from "../../ui/tags";

export interface Opponent {
  name: string;
  kind: string;
}

export function memberChoices(catalogue: Tools.Catalogue, kind: string, owner = ""): Choice[] {
  return plainMembers(catalogue, kind)
    .filter(({ form, type }) => form !== "slot" && form !== "link" && type !== "list")
    .map(({ name, label, form, type }) => {
      const formula = form === "roll" ? `${type === "bool" ? "odds" : "mean"}(${owner}${name})` : owner + name;
      return { label, text: owner ? `${label.replaceAll(":", "")} of the other: ${formula}` : formula };
    });
}

/** What can be asked of the character and another, with the chance of winning first. */
export function contestChoices({ catalogue, kind }: Built, opponent: Opponent): Choice[] {
  const choiceOf = (each: Tools.Callable, draws: boolean): Choice[] => {
    const [first, second, third] = fighters(each);
    if (!first || !second || third || !(each.type === "bool" || isNumeric(each))) return [];
    const [own, other] = winnerOf(each) === second ? [second, first] : [first, second];
    if (!isKind(catalogue, kind, own.of ?? "entity") || !isKind(catalogue, opponent.kind, other.of ?? "entity"))
      return [];
    const args = { ...requiredArguments(catalogue, each.parameters), [own.name]: "self", [other.name]: opponent.name };
    const call = callText(each.name, args);
    const label = winnerOf(each) ? "Chance of winning" : each.label;
    const formula = draws ? `${each.type === "bool" ? "odds" : "mean"}(${call})` : call;
    return [{ label, text: `${label.replaceAll(":", "")}: ${formula}` }];
  };
  const actions = catalogue.actions.toSorted((a, b) => Number(!!winnerOf(b)) - Number(!!winnerOf(a)));
  return [
    ...actions.flatMap((each) => choiceOf(each, true)),
    ...catalogue.functions.flatMap((each) => choiceOf(each, false)),
  ];
}

export function columnChoices(built: Built, opponents: Opponent[]): Groups {
  return [
    ...opponents.map((each): Groups[number] => [`Your character against "${each.name}"`, contestChoices(built, each)]),
    ["Your character's", memberChoices(built.catalogue, built.kind)],
    ...opponents.map(({ name, kind }): Groups[number] => [
      `Of "${name}"`,
      memberChoices(built.catalogue, kind, `${name}.`),
    ]),
  ];
}

export const formulaOf = (column: string) => column.replace(/^(".*":|[^:({[]*:)\s*/, "");

/** An axis of opponents means nothing until some column looks at them. */
export function columnsFor(built: Built, opponents: Opponent[], chosen: string[]): string[] {
  const unread = opponents.filter(({ name }) => !chosen.some((each) => formulaOf(each).split(/\W/).includes(name)));
  const firstFor = (each: Opponent) =>
    contestChoices(built, each)[0] ?? memberChoices(built.catalogue, each.kind, `${each.name}.`)[0];
  const added = unread.flatMap((each) => firstFor(each)?.text ?? []);
  return unread.length === 0 ? chosen : unread.length === opponents.length ? added : [...chosen, ...added];
}
