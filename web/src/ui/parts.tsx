import { CircleAlert, Info } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Tools } from "statwright";
import { errorsOf } from "../engine/ask";
import type { Answer } from "../engine/use-answer";
import { showInRules } from "../state/navigate";
import { baseName } from "../state/paths";
import { files } from "../state/rules";

interface CardProps {
  title: string;
  actions?: ComponentChildren;
  class?: string;
  id?: string;
  busy?: boolean;
  children: ComponentChildren;
}

export function Card({ title, actions, class: extra = "", id, busy, children }: CardProps) {
  return (
    <section class={`card ${extra}`} id={id} aria-label={title} aria-busy={busy}>
      <header>
        <h2>{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface TextProps {
  label: string;
  value: string;
  placeholder?: string;
  onChange: (text: string) => void;
}

/** One formula, which wraps but has no line ends. */
export function FormulaField({ label, value, placeholder, onChange }: TextProps) {
  return (
    <Field label={label}>
      <textarea
        class="code"
        rows={1}
        spellcheck={false}
        autocapitalize="off"
        aria-label={label}
        value={value}
        placeholder={placeholder}
        onInput={({ currentTarget }) => onChange(currentTarget.value.replaceAll("\n", " "))}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
    </Field>
  );
}

interface SegmentsProps<T> {
  label: string;
  choices: [T, string][];
  value: T;
  onChange: (value: T) => void;
}

export function Segments<T extends string>({ label, choices, value, onChange }: SegmentsProps<T>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {choices.map(([choice, text]) => (
        <button key={choice} aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {text}
        </button>
      ))}
    </div>
  );
}

export function IconButton({ label, children, ...rest }: { label: string } & preact.ComponentProps<"button">) {
  return (
    <button class="icon-button" aria-label={label} title={label} {...rest}>
      {children}
    </button>
  );
}

export function Message({ tone = "", children }: { tone?: "" | "loss" | "warn"; children: ComponentChildren }) {
  return (
    <div class={`message ${tone}`} role={tone === "loss" ? "alert" : "status"}>
      {tone ? <CircleAlert size={15} /> : <Info size={15} />}
      <div class="grow">{children}</div>
    </div>
  );
}

/** Leads to the line in the editor, if the place is in one of the project's files. */
export function PlaceLink({ place: { file = "", line = 0, column = 1 } }: { place: Partial<Tools.Place> }) {
  if (line === 0 || !Object.hasOwn(files.value, file)) return null;
  return (
    <button class="link place" title="Show in the rules" onClick={() => showInRules({ file, line, column })}>
      {baseName(file)}:{line}
    </button>
  );
}

/** The engine's messages put code between backquotes. */
export function Prose({ text = "" }: { text?: string | null }) {
  return <>{text?.split("`").map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>;
}

export function Problem({ diagnostic }: { diagnostic: Tools.Diagnostic }) {
  return (
    <Message tone={diagnostic.severity === "error" ? "loss" : "warn"}>
      <Prose text={diagnostic.message} /> <PlaceLink place={diagnostic} />
      {diagnostic.hint && (
        <p class="advice">
          <Prose text={diagnostic.hint} />
        </p>
      )}
    </Message>
  );
}

export function Working({ progress, onCancel }: { progress?: Tools.Progress; onCancel: () => void }) {
  return (
    <div class="row working">
      <span class="hint">{progress?.doing ? `${progress.doing}…` : "Working…"}</span>
      {progress && progress.total > 0 ? (
        <progress key="known" aria-label="Progress" value={progress.done} max={progress.total} />
      ) : (
        <progress key="unknown" aria-label="Progress" />
      )}
      <button class="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}

/** Work that ends sooner than this shows no progress, which would only flicker. */
const patienceMs = 400;

/** Whether the work has been going on for long enough to tell of it. */
export function usePatience(busy: boolean): boolean {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(busy), busy ? patienceMs : 0);
    return () => clearTimeout(timer);
  }, [busy]);
  return busy && slow;
}

/** The progress of an answer, or what went wrong with it. */
export function Status<C extends Tools.Command>({ answer }: { answer: Answer<C> }) {
  const { busy, reply, failure } = answer;
  const slow = usePatience(busy);
  if (slow) return <Working progress={answer.progress} onCancel={answer.cancel} />;
  if (failure && !busy) {
    return (
      <Message tone="warn">
        {failure}{" "}
        <button class="link" onClick={answer.retry}>
          Try again
        </button>
      </Message>
    );
  }
  return <>{reply && errorsOf(reply).map((diagnostic, index) => index < 3 && <Problem diagnostic={diagnostic} />)}</>;
}

export function Figure({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="figure" role="group" aria-label={label}>
      <span class="hint">{label}</span>
      <strong>{children}</strong>
    </div>
  );
}
