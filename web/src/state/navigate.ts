import { batch, computed, signal } from "@preact/signals";
import type { Tools } from "statwright";
import { project, setPart, setWork, work } from "./projects";
import type { Source } from "./rules";
import type { Who } from "./who";
import type { View } from "./work";

/** The keys of a request that differ from the character's, and what to call it. */
export interface Other {
  subject: Partial<Source & Who>;
  caption: string;
}

/** A place that the editor is to show next. */
export const sought = signal<Tools.Place | undefined>(undefined);

/** Beside the views there is room for an explanation; on a smaller screen it covers them. */
const wide = matchMedia("(min-width: 1100px)");

const isWanted = signal(wide.matches);

/** Whom the explanation is about, if not the character: a row of a table, or a build that was found. */
export const explainedOther = signal<Other | undefined>(undefined);
project.subscribe(() => (explainedOther.value = undefined));

const aboutTheCharacter: View[] = ["character", "time", "rules"];

export const explaining = computed(
  () => isWanted.value && (!!explainedOther.value || aboutTheCharacter.includes(work.value.view)),
);

export function openView(view: View): void {
  batch(() => {
    setWork({ view });
    explainedOther.value = undefined;
    if (!wide.matches) isWanted.value = false;
  });
}

let opener: Element | null = null;

export function explain(stat: string, other?: Other): void {
  if (!document.activeElement?.closest(".explain")) opener = document.activeElement;
  batch(() => {
    setPart("explain", { stat, context: {} });
    explainedOther.value = other;
    isWanted.value = true;
  });
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".explain")?.focus({ preventScroll: true }));
}

export function closeExplanation(): void {
  isWanted.value = false;
  if (opener instanceof HTMLElement) opener.focus();
}

export function showInRules(place: Tools.Place): void {
  batch(() => {
    setWork({ view: "rules", file: place.file });
    sought.value = place;
    if (!wide.matches) isWanted.value = false;
  });
}
