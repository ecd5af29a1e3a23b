import { ChevronDown, GripVertical, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import Sortable from "sortablejs";
import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import { named } from "../../state/catalogue";
import type { Worn } from "../../state/work";
import { wornBy } from "../../state/worn";
import { Arguments } from "../../ui/controls";
import { durationText, words } from "../../ui/format";
import { IconButton, Message, PlaceLink, Prose } from "../../ui/parts";
import { argumentsSummary, labelOf } from "./labels";
import { chooseEffects, chosenEffects } from "./wardrobe";

/** Its parameters, and `stacks` if it has them. */
function settingsOf(effect: Tools.Effect): Tools.Parameter[] {
  if (!effect.max_stacks) return effect.parameters;
  const range = { min: 1, max: Number(effect.max_stacks) || null };
  return [
    ...effect.parameters,
    { ...effect, ...range, name: "stacks", label: "Stacks", type: "int", default: 1, required: false, percent: false },
  ];
}

function stateText(built: Built, borne?: Tools.BorneEffect): string | undefined {
  if (!borne?.active) return borne && "inactive";
  return borne.remaining === null ? undefined : durationText(borne.remaining, built.catalogue.clock);
}

function move(built: Built, from: number, to: number): boolean {
  const effects = chosenEffects(built);
  const moved = effects[from];
  if (!moved || from === to || to < 0 || to >= effects.length) return false;
  chooseEffects(built, effects.toSpliced(from, 1).toSpliced(to, 0, moved));
  return true;
}

interface RowProps {
  built: Built;
  index: number;
  worn: Worn;
  borne?: Tools.BorneEffect;
  /** What became of one that has no instance. */
  fate?: string;
  isOpen: boolean;
  onToggle: () => void;
  onMove: (to: number) => void;
  onRemove: () => void;
  onPoint: (effect?: Worn) => void;
}

function Row({ built, index, worn, borne, fate, isOpen, onToggle, onMove, onRemove, onPoint }: RowProps) {
  const effect = named(built.catalogue.effects, worn.name);
  const label = labelOf(built, worn);
  const refusal = built.leftOut.get(worn);
  const state = fate ?? stateText(built, borne);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    onMove(index + (event.key === "ArrowUp" ? -1 : 1));
  };
  return (
    <li class={refusal ? "refused" : ""}>
      <div class="row">
        <button
          class="icon-button grip"
          aria-label={`Move ${label}`}
          title="Drag, or press the up and down keys"
          onKeyDown={onKeyDown}
        >
          <GripVertical size={15} />
        </button>
        <button class="row grow" aria-expanded={isOpen} onClick={onToggle}>
          <span class="grow">
            <span class="name">{label}</span> <span class="hint">{argumentsSummary(built, worn)}</span>
          </span>
          {state && <span class="badge">{state}</span>}
          <ChevronDown size={14} class="muted chevron" />
        </button>
        <IconButton
          label={`Remove ${label}`}
          onClick={onRemove}
          onPointerEnter={() => refusal ?? onPoint(worn)}
          onPointerLeave={() => onPoint()}
        >
          <X size={15} />
        </IconButton>
      </div>
      {refusal && <Message tone="loss">Left out: {refusal}</Message>}
      {isOpen && effect && (
        <div class="stack tight details">
          {effect.doc && (
            <p class="hint">
              <Prose text={effect.doc} />
            </p>
          )}
          <Arguments
            catalogue={built.catalogue}
            parameters={settingsOf(effect)}
            args={worn.args}
            onChange={(args) => chooseEffects(built, chosenEffects(built).with(index, { ...worn, args }))}
          />
          <PlaceLink place={effect} />
        </div>
      )}
    </li>
  );
}

export function WornList({ built, onPoint }: { built: Built; onPoint: RowProps["onPoint"] }) {
  const effects = chosenEffects(built);
  const latest = useRef(built);
  latest.current = built;
  const list = useRef<HTMLOListElement>(null);
  const [open, setOpen] = useState<number>();
  const [moved, setMoved] = useState<{ to: number; said: string }>();

  useEffect(() => {
    if (!list.current) return;
    const sortable = Sortable.create(list.current, {
      handle: ".grip",
      animation: 120,
      forceFallback: true,
      onEnd({ item, from, oldIndex = 0, newIndex = 0 }) {
        // The rows are Preact's to arrange, so the dragged one goes back before the state moves it.
        item.remove();
        from.insertBefore(item, from.children[oldIndex] ?? null);
        if (move(latest.current, oldIndex, newIndex)) setOpen(undefined);
      },
    });
    return () => sortable.destroy();
  }, []);

  useLayoutEffect(() => {
    if (moved) list.current?.querySelectorAll<HTMLElement>(".grip")[moved.to]?.focus();
  }, [moved]);

  // The sheet also holds effects that the rules applied themselves. Those are left over after matching.
  const unmatched = [...(built.sheet?.effects ?? [])];
  const isAdded = ({ given, elapsed }: Tools.BorneEffect) => !given && (!built.character.saved || elapsed === 0);
  const match = (worn: Worn) => {
    const index = built.leftOut.has(worn)
      ? -1
      : unmatched.findIndex((each) => each.name === worn.name && isAdded(each));
    return index < 0 ? undefined : unmatched.splice(index, 1)[0];
  };
  const borne = effects.map(match);
  const used = wornBy(built.catalogue, built.character);
  const fateOf = (worn: Worn, index: number) => {
    if (borne[index] || !used.includes(worn) || !named(built.catalogue.effects, worn.name)) return;
    return built.sheet?.effects.some(({ name }) => name === worn.name) ? "applied again" : "no longer on";
  };
  const rows = effects.map((worn, index) => (
    <Row
      key={index}
      {...{ built, index, worn, onPoint }}
      borne={borne[index]}
      fate={fateOf(worn, index)}
      isOpen={open === index}
      onToggle={() => setOpen(open === index ? undefined : index)}
      onMove={(to) => {
        if (!move(built, index, to)) return;
        setOpen(undefined);
        setMoved({ to, said: `${labelOf(built, worn)} is now ${to + 1} of ${effects.length}` });
      }}
      onRemove={() => {
        onPoint();
        setOpen(undefined);
        chooseEffects(built, effects.toSpliced(index, 1));
      }}
    />
  ));
  const causedText = (effect: Tools.BorneEffect) => {
    const remarks = [effect.stacks > 1 && `× ${effect.stacks}`, stateText(built, effect)].filter(Boolean).join(", ");
    return (effect.label || words(effect.name)) + (remarks && ` (${remarks})`);
  };
  const caused = used.length + built.leftOut.size > effects.length ? [] : unmatched;

  return (
    <>
      <ol class="worn" ref={list}>
        {rows}
      </ol>
      {effects.length + caused.length === 0 && <p class="hint">Nothing yet. Add an item or a buff below.</p>}
      {caused.length > 0 && (
        <p class="hint">
          {built.character.saved ? "In the save" : "Also, by the rules"}: {caused.map(causedText).join(", ")}
        </p>
      )}
      <p class="unseen" aria-live="polite">
        {moved?.said}
      </p>
    </>
  );
}
