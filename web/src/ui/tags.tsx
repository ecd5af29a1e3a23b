import { X } from "lucide-preact";
import { useId, useState } from "preact/hooks";
import { IconButton } from "./parts";

export interface Choice {
  label: string;
  /** As the engine takes it. */
  text: string;
}

export type Groups<C = Choice> = [string, C[]][];

export const ChoiceOptions = ({ groups }: { groups: Groups }) =>
  groups.map(
    ([title, group]) =>
      group.length > 0 && (
        <optgroup key={title} label={title}>
          {group.map(({ text, label }) => (
            <option key={text} value={text}>
              {label}
            </option>
          ))}
        </optgroup>
      ),
  );

/** A list that acts on what is picked, and then stands ready again. */
export function Picker({
  label,
  prompt = label,
  groups,
  onPick,
}: {
  label: string;
  prompt?: string;
  groups: Groups;
  onPick: (text: string) => void;
}) {
  return (
    <select
      aria-label={label}
      value=""
      onChange={({ currentTarget }) => {
        onPick(currentTarget.value);
        currentTarget.value = "";
      }}
    >
      <option value="">{prompt}…</option>
      <ChoiceOptions groups={groups} />
    </select>
  );
}

interface Props {
  label: string;
  items: string[];
  placeholder: string;
  groups: Groups;
  onChange: (items: string[]) => void;
}

/** A list of formulas or names, each typed or picked. One that is clicked stays until its new text is entered. */
export function Tags({ label, items, placeholder, groups, onChange }: Props) {
  const id = useId();
  const [typed, setTyped] = useState("");
  const [edited, setEdited] = useState<string>();
  const at = edited === undefined ? -1 : items.indexOf(edited);
  const edit = (item?: string) => {
    setEdited(item);
    setTyped(item ?? "");
    document.getElementById(id)?.focus();
  };
  return (
    <form
      class="field"
      onSubmit={(event) => {
        event.preventDefault();
        onChange(at < 0 ? [...items, typed.trim()] : items.with(at, typed.trim()));
        edit();
      }}
    >
      <label for={id}>{label}</label>
      <ul class="tags">
        {items.map((item, index) => (
          <li key={index} class={`tag ${index === at ? "edited" : ""}`}>
            <button type="button" class="code" title="Edit" onClick={() => edit(index === at ? undefined : item)}>
              {item}
            </button>
            <IconButton type="button" label={`Remove ${item}`} onClick={() => onChange(items.toSpliced(index, 1))}>
              <X size={13} />
            </IconButton>
          </li>
        ))}
      </ul>
      <Picker
        label={`Add to ${label}`}
        prompt="Pick one to add"
        groups={groups.map(([title, group]) => [title, group.filter(({ text }) => !items.includes(text))])}
        onPick={(text) => onChange([...items, text])}
      />
      <div class="row">
        <input
          id={id}
          type="text"
          class="code"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          placeholder={placeholder}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onKeyDown={({ key }) => key === "Escape" && edit()}
        />
        <button class="button" disabled={!typed.trim()}>
          {at < 0 ? "Add" : "Change"}
        </button>
      </div>
    </form>
  );
}
