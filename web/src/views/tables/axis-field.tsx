import { useState } from "preact/hooks";
import { wholeName } from "../../state/cells";
import { numberText } from "../../ui/format";
import { ChoiceOptions, type Choice, type Groups } from "../../ui/tags";
import { fits, listedIn, type AxisChoice } from "./axes";

/** The rest are found by searching. */
const mostOffered = 100;
const fewItems = 8;

interface ItemsProps {
  label: string;
  choice: AxisChoice;
  value: string;
  onChange: (text: string) => void;
}

function Items({ label, choice, value, onChange }: ItemsProps) {
  const [query, setQuery] = useState("");
  const { items = [], lead = "" } = choice;
  const listed = listedIn(value);
  const isPicked = ({ text }: Choice) => listed.some((each) => wholeName(each) === wholeName(text));
  const toggle = (item: Choice) => {
    const next = isPicked(item)
      ? listed.filter((each) => wholeName(each) !== wholeName(item.text))
      : [...listed, item.text];
    // "None" alone is no axis: ticked, it joins all the others, and left over, it goes.
    const list = next.some((each) => each !== "none") ? next : isPicked(item) ? [] : items.map(({ text }) => text);
    onChange(list.length > 0 ? `${lead}[${list.join(", ")}]` : choice.text);
  };
  const found = items.filter((item) => item.label.toLowerCase().includes(query.trim().toLowerCase()));
  const offered = found.filter((item, index) => index < mostOffered || isPicked(item));
  return (
    <div class="items" role="group" aria-label={`${label}: which`}>
      <span class="hint">
        {listed.length > 0 ? `${listed.length} picked.` : "All of them. Tick a few to keep only those."}
      </span>
      {items.length > fewItems && (
        <input
          type="search"
          aria-label={`${label}: search`}
          placeholder="Search"
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        />
      )}
      <ul>
        {offered.map((item) => (
          <li key={item.text}>
            <label class="row">
              <input type="checkbox" checked={isPicked(item)} onChange={() => toggle(item)} />
              {item.label}
            </label>
          </li>
        ))}
        {found.length > offered.length && (
          <li class="hint">Search to see {numberText(found.length - offered.length)} more.</li>
        )}
      </ul>
    </div>
  );
}

/** Across more than this, an axis starts with its first few. */
const mostAcross = 60;

interface Props {
  label: string;
  value: string;
  groups: Groups<AxisChoice>;
  across?: boolean;
  onChange: (text: string) => void;
}

export function AxisField({ label, value, groups, across, onChange }: Props) {
  // A few weapons are also a few pieces of gear, so the list that they were picked from is remembered.
  const [source, setSource] = useState<string>();
  const choices = groups.flatMap(([, group]) => group);
  const fitting = choices.filter((choice) => fits(choice, value));
  const chosen =
    fitting.find(({ text }) => text === source) ??
    fitting.find(({ text }) => text === value) ??
    fitting.sort((a, b) => (a.items?.length ?? 0) - (b.items?.length ?? 0))[0];
  const pick = (text: string) => {
    setSource(text);
    const { items = [], lead = "" } = choices.find((each) => each.text === text) ?? {};
    const few = items.slice(0, fewItems).map((item) => item.text);
    onChange(across && items.length > mostAcross && listedIn(text).length === 0 ? `${lead}[${few.join(", ")}]` : text);
  };
  return (
    <div class="field">
      <span>{label}</span>
      <select aria-label={label} value={chosen?.text ?? ""} onChange={({ currentTarget }) => pick(currentTarget.value)}>
        {(across ?? !chosen) && <option value="">{value && !chosen ? "As typed" : "Nothing"}</option>}
        <ChoiceOptions groups={groups} />
      </select>
      {chosen?.items && <Items key={chosen.text} {...{ label, value, onChange }} choice={chosen} />}
      {(!across || value) && (
        <input
          type="text"
          class="code"
          aria-label={`${label}, as text`}
          spellcheck={false}
          autocapitalize="off"
          value={value}
          onChange={({ currentTarget }) => onChange(currentTarget.value)}
        />
      )}
    </div>
  );
}
