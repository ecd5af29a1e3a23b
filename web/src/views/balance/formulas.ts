import type { Built } from "../../state/built";
import { named, numericMembers, plainMembers } from "../../state/catalogue";
import type { Groups } from "../../ui/tags";
import { contestChoices, formulaOf, memberChoices } from "../tables/columns";

/** A list of every enemy is of no use past this. */
const mostOpponents = 100;

/** Numbers to ask about: the character's own, and its chances against each ready-made one. */
export function formulaChoices(built: Built): Groups {
  const { catalogue, kind } = built;
  const derived = numericMembers(catalogue, kind).filter(({ form }) => form === "stat");
  const isNumber = (text: string) => !!named(derived, text) || !named(plainMembers(catalogue, kind), text);
  const contests = catalogue.presets.slice(0, mostOpponents).flatMap((preset) => {
    const [first] = contestChoices(built, preset);
    return first ? { label: `${first.label}: ${preset.label}`, text: formulaOf(first.text) } : [];
  });
  return [
    ["Your character's", memberChoices(catalogue, kind).filter(({ text }) => isNumber(text))],
    ["Against", contests],
  ];
}
