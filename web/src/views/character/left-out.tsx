import { built as whole, type Built } from "../../state/built";
import { membersOf, named } from "../../state/catalogue";
import { openView } from "../../state/navigate";
import { work } from "../../state/projects";
import { setPart } from "../../state/undo";
import type { Texts } from "../../state/work";
import { listText, words } from "../../ui/format";
import { Message, Prose } from "../../ui/parts";
import { inputLabel, labelOf } from "./labels";

const mostNamed = 4;

/** Why there is no character, and what to do about it. */
export function Unmade({ built }: { built: Built }) {
  const { catalogue, character, kind, failure = "" } = built;
  const title = named([...catalogue.presets, ...catalogue.kinds], character.base)?.label ?? character.base;
  const unset = membersOf(catalogue, kind).filter(
    ({ name, form, type }) => form === "link" && type === "entity" && (character.inputs[name] ?? "none") === "none",
  );
  return (
    <Message tone="loss">
      <strong>{title} cannot be made:</strong> {failure.replace(/\.$/, "")}.{" "}
      {unset.length > 0 ? `Give it its ${listText(unset.map(({ label }) => label))}` : "Change its inputs or its rules"}
      , or start from another character.{" "}
      {work.value.view !== "character" && (
        <button class="link" onClick={() => openView("character")}>
          Go to the character
        </button>
      )}
    </Message>
  );
}

/** Tells every view of the parts of the character that its numbers do not have. */
export function LeftOut({ built }: { built: Built }) {
  const { view, character } = work.value;
  const { leftOut, unknown } = built;
  const misfits = (character.saved ? whole.value?.roster?.misfits : undefined) ?? [];
  const forget = () => {
    const kept = (values: Texts, prefix: string) =>
      Object.fromEntries(Object.entries(values).filter(([name]) => !unknown.includes(prefix + name)));
    const { inputs, world } = character;
    setPart("character", {
      base: built.character.base,
      saved: built.character.saved,
      inputs: kept(inputs, ""),
      world: kept(world, "world."),
    });
  };
  const reasons = [...leftOut].map(
    ([part, why]) => `${typeof part === "string" ? inputLabel(built, part) : labelOf(built, part)} (${why})`,
  );
  return (
    <>
      {!built.sheet && view !== "character" && view !== "rules" && <Unmade built={built} />}
      {built !== whole.value && (
        <Message>
          This view uses a new character with the saved one's inputs and effects. Its pools, timers and links start
          afresh.
        </Message>
      )}
      {misfits.length > 0 && (
        <Message tone="warn">
          <strong>{built.save?.name} does not quite fit these rules:</strong>{" "}
          <Prose text={misfits.slice(0, mostNamed).join("; ")} />
          {misfits.length > mostNamed && `, and ${misfits.length - mostNamed} more`}.
        </Message>
      )}
      {reasons.length > 0 && view !== "character" && (
        <Message tone="warn">
          <strong>These numbers leave out part of your character:</strong> {reasons.slice(0, mostNamed).join("; ")}
          {reasons.length > mostNamed && `, and ${reasons.length - mostNamed} more`}.{" "}
          <button class="link" onClick={() => openView("character")}>
            Mend it
          </button>
        </Message>
      )}
      {unknown.length > 0 && (
        <Message tone="warn">
          Your character's {listText(unknown.map((key) => words(key.replace(/^world\./, ""))))}{" "}
          {unknown.length > 1 ? "are" : "is"} left out, since these rules have no such name.{" "}
          <button class="link" onClick={forget}>
            Forget {unknown.length > 1 ? "them" : "it"}
          </button>
        </Message>
      )}
    </>
  );
}
