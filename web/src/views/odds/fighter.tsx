import type { Tools } from "statwright";
import { effectsFor, entityKinds, kindOf, named, plainMembers } from "../../state/catalogue";
import { argumentsText, callText, splitList } from "../../state/who";
import type { Texts } from "../../state/work";
import { Arguments, Control, requiredArguments } from "../../ui/controls";
import { Tags } from "../../ui/tags";

/** Of an entity as `textOf` writes it. */
function partsOf(text: string) {
  const [, base = text, given = "", worn = ""] = /^(\w+)(?:\((.*?)\))?(?: with \[(.*)\])?$/s.exec(text) ?? [];
  const pairs = splitList(given).map((each) => [each.split(" = ")[0] ?? "", each.replace(/^.*? = /s, "")] as const);
  return { base, inputs: Object.fromEntries(pairs), effects: splitList(worn) };
}

const textOf = (base: string, inputs: Texts, effects: string[]) =>
  `${base}(${argumentsText(inputs)})${effects.length > 0 ? ` with [${effects.join(", ")}]` : ""}`;

interface Props {
  catalogue: Tools.Catalogue;
  of: Tools.Parameter;
  value: string;
  others: [string, string][];
  onChange: (value: string) => void;
}

/** An entity for a question. One that is made for it can be given inputs and effects. */
export function Fighter({ catalogue, of, value, others, onChange }: Props) {
  const { base, inputs, effects } = partsOf(value);
  const preset = named(catalogue.presets, base);
  const kind = named(entityKinds(catalogue), kindOf(catalogue, base))?.name;
  const parameters = plainMembers(catalogue, kind ?? "")
    .filter(({ form }) => form === "input")
    .map((input) => ({ ...input, default: preset?.inputs[input.name] ?? input.default }));
  const wearable = effectsFor(catalogue, kind ?? "")
    .filter(({ abstract, source }) => !abstract && !source)
    .map(({ name, label, parameters }) => ({ label, text: callText(name, requiredArguments(catalogue, parameters)) }));
  return (
    <>
      <Control
        {...{ catalogue, of, others }}
        value={kind && !preset ? `${base}()` : base}
        onChange={(picked = "none") => onChange(picked)}
      />
      {parameters.length + wearable.length > 0 && (
        <details class="fighter">
          <summary class="link hint">Its inputs and effects</summary>
          <div class="stack tight" role="group" aria-label={`${of.label}: inputs and effects`}>
            <Arguments
              {...{ catalogue, parameters }}
              args={inputs}
              onChange={(changed) => onChange(textOf(base, changed, effects))}
            />
            {wearable.length > 0 && (
              <Tags
                label="Added effects"
                items={effects}
                placeholder="Or type one"
                groups={[["Effects", wearable]]}
                onChange={(changed) => onChange(textOf(base, inputs, changed))}
              />
            )}
          </div>
        </details>
      )}
    </>
  );
}
