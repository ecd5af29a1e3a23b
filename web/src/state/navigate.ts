import { batch, signal } from "@preact/signals";
import type { Tools } from "statwright";
import { setPart, setWork } from "./projects";
import type { Who } from "./who";
import type { Texts } from "./work";

/** A place that the editor is to show next. */
export const sought = signal<Tools.Place | undefined>(undefined);

/** Beside the views there is room for an explanation; on a smaller screen it covers them. */
const wide = matchMedia("(min-width: 1100px)");

export const explaining = signal(wide.matches);

/** Whom the explanation is about, if not the character: a row of a table, or a build that was found. */
export const explainedOther = signal<(Who & { caption: string }) | undefined>(undefined);

let opener: Element | null = null;

export function explain(stat: string, other?: (typeof explainedOther)["value"], context: Texts = {}): void {
  if (!document.activeElement?.closest(".explain")) opener = document.activeElement;
  batch(() => {
    setPart("explain", { stat, context });
    explainedOther.value = other;
    explaining.value = true;
  });
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".explain")?.focus({ preventScroll: true }));
}

export function closeExplanation(): void {
  explaining.value = false;
  if (opener instanceof HTMLElement) opener.focus();
}

export function showInRules(place: Tools.Place): void {
  batch(() => {
    setWork({ view: "rules", file: place.file });
    sought.value = place;
    if (!wide.matches) explaining.value = false;
  });
}
