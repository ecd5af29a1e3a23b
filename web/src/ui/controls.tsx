// A control for any input or parameter, chosen by its type. Values are text in the rules language.
import { useId, useState } from "preact/hooks";
import type { Tools } from "statwright";
import { effectsOf, entityKinds, isKind, isNumeric, named } from "../state/catalogue";
import { literal, splitList, without } from "../state/who";
import { at, type Texts } from "../state/work";

type Declared = Tools.Named & Tools.Typed & { default?: Tools.Value; formula?: string | null; percent?: boolean };

interface Props {
  catalogue: Tools.Catalogue;
  of: Declared;
  /** Left out, the control shows the default. */
  value?: string;
  /** Gives undefined for a field that was emptied. */
  onChange: (value: string | undefined) => void;
  /** Further choices for an entity: its text, and a label. */
  others?: [string, string][];
}

type Inner = Props & { id: string; value: string };

const withoutNoise = (number: number) => Number(number.toPrecision(12));

function NumberControl({ id, of, value, onChange }: Inner) {
  // What is being typed stays as it is, even while it is no number, as "-" and "1." are not.
  const [typed, setTyped] = useState<string>();
  const scale = of.percent ? 100 : 1;
  const scaled = (number: number | null | undefined) =>
    typeof number === "number" && Number.isFinite(number) ? withoutNoise(number * scale) : undefined;
  const [min, max, shown] = [scaled(of.min), scaled(of.max), value === "" ? undefined : scaled(Number(value))];
  const store = (text: string) => onChange(text === "" ? undefined : String(withoutNoise(Number(text) / scale)));
  const hasRange = min !== undefined && max !== undefined && max > min;
  const step = of.type === "int" ? 1 : hasRange ? 10 ** Math.floor(Math.log10((max - min) / 50)) : "any";
  return (
    <>
      <span class="row unit">
        <input
          id={id}
          type="number"
          {...{ min, max }}
          step={of.type === "int" ? 1 : "any"}
          placeholder={of.formula ?? ""}
          value={typed ?? shown ?? ""}
          onInput={({ currentTarget }) => {
            setTyped(currentTarget.value);
            if (!currentTarget.validity.badInput) store(currentTarget.value);
          }}
          onBlur={() => setTyped(undefined)}
        />
        {scale === 100 && "%"}
      </span>
      {hasRange && (
        <input
          type="range"
          aria-label={of.label}
          {...{ min, max, step }}
          value={shown ?? min}
          style={{ "--filled": `${(100 * ((shown ?? min) - min)) / (max - min)}%` }}
          onInput={({ currentTarget }) => store(currentTarget.value)}
        />
      )}
    </>
  );
}

function SetControl({ catalogue, of, value, onChange }: Inner) {
  const chosen = splitList(value.slice(1, -1));
  const toggle = (name: string) =>
    onChange(literal(chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name]));
  return (
    <div class="row wrap whole-row" role="group" aria-label={of.label}>
      {named(catalogue.enums, of.of)?.members.map(({ name, label }) => (
        <button key={name} class="chip" aria-pressed={chosen.includes(name)} onClick={() => toggle(name)}>
          {label}
        </button>
      ))}
    </div>
  );
}

/** The presets and kinds that will do for a kind, as options whose values create one. */
export function EntityOptions({
  catalogue,
  kind,
  suffix = "",
}: Pick<Props, "catalogue"> & { kind: string; suffix?: string }) {
  const presets = catalogue.presets.filter((preset) => isKind(catalogue, preset.kind, kind));
  const kinds = entityKinds(catalogue).filter(({ name }) => isKind(catalogue, name, kind));
  const group = (label: string, items: Tools.Named[], ending: string) =>
    items.length > 0 && (
      <optgroup label={label}>
        {items.map((item) => (
          <option key={item.name} value={item.name + ending}>
            {item.label}
          </option>
        ))}
      </optgroup>
    );
  return (
    <>
      {group("Kinds", kinds, suffix)}
      {group("Ready-made", presets, "")}
    </>
  );
}

/** Its entities can be typed, or picked one at a time. */
function ListControl({ id, catalogue, of, value, onChange }: Inner) {
  return (
    <>
      <input
        id={id}
        type="text"
        class="code"
        placeholder="[]"
        value={value}
        onChange={({ currentTarget }) => onChange(currentTarget.value || undefined)}
      />
      <select
        class="under"
        aria-label={`Add to ${of.label}`}
        value=""
        onChange={({ currentTarget }) => {
          onChange(literal([...splitList(value.replace(/^\s*\[|\]\s*$/g, "")), currentTarget.value]));
          currentTarget.value = "";
        }}
      >
        <option value="">Add one…</option>
        <EntityOptions catalogue={catalogue} kind={of.of ?? "entity"} suffix="()" />
      </select>
    </>
  );
}

/** What an enum or an effect as a value may be. */
export const choicesOf = (catalogue: Tools.Catalogue, { type, of }: Tools.Typed): Tools.Named[] =>
  type === "enum" ? (named(catalogue.enums, of)?.members ?? []) : effectsOf(catalogue, of);

function Widget(props: Inner) {
  const { id, catalogue, of, value, onChange, others = [["none", "None"]] } = props;
  const choose = ({ currentTarget }: { currentTarget: { value: string } }) =>
    onChange(currentTarget.value || undefined);
  if (isNumeric(of) && !Number.isNaN(Number(value))) return <NumberControl {...props} />;
  switch (of.type) {
    case "bool":
      return (
        <input
          id={id}
          type="checkbox"
          role="switch"
          checked={value === "true"}
          onChange={({ currentTarget }) => onChange(String(currentTarget.checked))}
        />
      );
    case "enum":
    case "effect_value":
      return (
        <select id={id} value={value || "none"} onChange={choose}>
          {of.optional && <option value="none">None</option>}
          {choicesOf(catalogue, of).map(({ name, label }) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
      );
    case "set":
      return <SetControl {...props} />;
    case "list":
      return <ListControl {...props} />;
    case "entity": {
      const offered = [
        ...others.map(([text]) => text),
        ...catalogue.presets.map(({ name }) => name),
        ...catalogue.kinds.map(({ name }) => `${name}()`),
      ];
      return (
        <select id={id} value={value || "none"} onChange={choose}>
          {value && !offered.includes(value) && <option value={value}>{value}</option>}
          {others.map(([text, label]) => (
            <option key={text} value={text}>
              {label}
            </option>
          ))}
          <EntityOptions catalogue={catalogue} kind={of.of ?? "entity"} suffix="()" />
        </select>
      );
    }
    default:
      return <input id={id} type="text" class="code" value={value} onChange={choose} />;
  }
}

export function Control(props: Props) {
  const id = useId();
  const { of } = props;
  const otherwise = of.default === undefined || of.default === null ? "" : literal(of.default);
  return (
    <div class="control">
      <label for={id} title={of.doc}>
        {of.label}
      </label>
      <Widget {...props} id={id} value={props.value ?? otherwise} />
    </div>
  );
}

interface ArgumentsProps extends Pick<Props, "catalogue" | "others"> {
  parameters: Declared[];
  args: Texts;
  onChange: (args: Texts) => void;
}

/** Texts have no control: they are for the game, and change no number. */
export function Arguments({ parameters, args, onChange, ...rest }: ArgumentsProps) {
  return (
    <>
      {parameters
        .filter(({ type }) => type !== "text")
        .map((parameter) => (
          <Control
            key={parameter.name}
            {...rest}
            of={{ ...parameter, percent: parameter.percent === true || parameter.formula?.endsWith("%") }}
            value={at(args, parameter.name)}
            onChange={(value) =>
              onChange(value === undefined ? without(args, parameter.name) : { ...args, [parameter.name]: value })
            }
          />
        ))}
    </>
  );
}

/** Something to start from for each parameter that has no default. */
export function requiredArguments(catalogue: Tools.Catalogue, parameters: Tools.Parameter[]): Texts {
  const first = (parameter: Tools.Parameter) => {
    const { type, of, min, max } = parameter;
    if (type === "bool") return "false";
    if (type === "set") return "[]";
    if (type === "dice") return "1d6";
    if (type === "text") return '""';
    if (type === "enum" || type === "effect_value") return choicesOf(catalogue, parameter)[0]?.name ?? "none";
    if (type === "entity") return `${of ?? "entity"}()`;
    return type === "effect" ? "none" : String(Math.min(Math.max(1, min ?? 1), max ?? Infinity));
  };
  return Object.fromEntries(parameters.filter(({ required }) => required).map((each) => [each.name, first(each)]));
}

/** An index to start from. */
export const firstIndex = (catalogue: Tools.Catalogue, { context }: Tools.Member): Texts => ({
  ...Object.fromEntries(context.map((parameter) => [parameter.name, literal(parameter.default)])),
  ...requiredArguments(catalogue, context),
});
