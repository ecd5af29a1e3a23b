import { batch, computed, signal } from "@preact/signals";
import type { Tools } from "statwright";
import { draftOf } from "./drafts";
import { moveOn } from "./notices";
import { openProject, project, setWork, work } from "./projects";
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
    moveOn();
    setWork({ view });
    explainedOther.value = undefined;
    if (!wide.matches) isWanted.value = false;
  });
  scrollTo(0, 0);
}

let opener: Element | null = null;

export function explain(stat: string, other?: Other): void {
  if (!document.activeElement?.closest(".explain")) opener = document.activeElement;
  batch(() => {
    setWork({ explain: { ...work.value.explain, stat, context: {} } });
    explainedOther.value = other;
    isWanted.value = true;
  });
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".explain")?.focus({ preventScroll: true }));
}

export function closeExplanation(): void {
  isWanted.value = false;
  if (opener instanceof HTMLElement) opener.focus();
}

/** Where a view's answer lies below its question, as on a phone, brings it into sight. */
export function revealAnswer(): void {
  const answer = document.getElementById("answer");
  if (answer && answer.getBoundingClientRect().top > innerHeight / 2) answer.scrollIntoView({ block: "start" });
}

export function showInRules(place: Tools.Place): void {
  batch(() => {
    setWork({ view: "rules", file: place.file });
    sought.value = place;
    if (!wide.matches) isWanted.value = false;
  });
}

interface Whereabouts {
  project: string;
  view: View;
  /** Whether an explanation covers the view. */
  isCovered: boolean;
}

/** Gives each game and view an entry in the browser's history, so that Back stays in the page. */
export function followHistory(): void {
  const here = computed(() =>
    JSON.stringify({
      project: project.value,
      view: work.value.view,
      isCovered: explaining.value && !wide.matches,
    } satisfies Whereabouts),
  );
  let isRetracing = true;
  here.subscribe((state) => {
    if (isRetracing || history.state === null) history.replaceState(state, "");
    else if (history.state !== state) history.pushState(state, "");
  });
  isRetracing = false;
  addEventListener("popstate", ({ state }) => {
    if (typeof state !== "string") return;
    const there = JSON.parse(state) as Whereabouts;
    isRetracing = true;
    batch(() => {
      if (draftOf(there.project).now) openProject(there.project);
      if (work.value.view !== there.view) openView(there.view);
      if (!wide.matches) isWanted.value = there.isCovered;
    });
    isRetracing = false;
  });
}
