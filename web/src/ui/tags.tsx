import { X } from "lucide-preact";
import { useId, useState } from "preact/hooks";
import { IconButton } from "./parts";

interface Props {
  label: string;
  items: string[];
  placeholder: string;
  /** Each one's text, and its label. */
  suggestions: [string, string][];
  onChange: (items: string[]) => void;
}

/** A list of formulas or names, each typed or picked from suggestions. Clicking one takes it back for editing. */
export function Tags({ label, items, placeholder, suggestions, onChange }: Props) {
  const id = useId();
  const [typed, setTyped] = useState("");
  const withTyped = (list: string[]) => (typed.trim() ? [...list, typed.trim()] : list);
  const edit = (index: number) => {
    onChange(withTyped(items.toSpliced(index, 1)));
    setTyped(items[index] ?? "");
    document.getElementById(id)?.focus();
  };
  return (
    <form
      class="field"
      onSubmit={(event) => {
        event.preventDefault();
        onChange(withTyped(items));
        setTyped("");
      }}
    >
      <label for={id}>{label}</label>
      <ul class="tags">
        {items.map((item, index) => (
          <li key={index} class="tag">
            <button type="button" class="code" title="Edit" onClick={() => edit(index)}>
              {item}
            </button>
            <IconButton type="button" label={`Remove ${item}`} onClick={() => onChange(items.toSpliced(index, 1))}>
              <X size={13} />
            </IconButton>
          </li>
        ))}
      </ul>
      <div class="row">
        <input
          id={id}
          type="text"
          class="code"
          list={`${id}-suggestions`}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          placeholder={placeholder}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <button class="button" disabled={!typed.trim()}>
          Add
        </button>
      </div>
      <datalist id={`${id}-suggestions`}>
        {suggestions.map(([text, title]) => (
          <option key={text} value={text} label={title} />
        ))}
      </datalist>
    </form>
  );
}
