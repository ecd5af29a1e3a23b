// Changing the character and its questions, in steps that can be undone and redone.
import { moveOn } from "./notices";
import { project, setWork, work } from "./projects";
import { alike, type Step, type Work } from "./work";

const mostSteps = 100;

function stepOf({ revision, variants, character, time, odds, table, best, balance, compare }: Work): Step {
  return { revision, variants, character, time, odds, table, best, balance, compare };
}

/** The field that is being typed in or dragged. All that it changes until it is left is one step. */
let gesture: { field: EventTarget | null; project?: string } | undefined;

export function change(changes: Partial<Step>): void {
  const before = stepOf(work.value);
  if (alike(before, { ...before, ...changes })) return;
  moveOn();
  if (gesture?.project === project.value) return setWork(changes);
  if (gesture) gesture.project = project.value;
  // What could have been redone is kept too, behind the step that is left.
  const { undo, redo } = work.value.history;
  const passed = redo.length > 0 ? [before, ...redo.toReversed()] : [];
  setWork({ ...changes, history: { undo: [...undo, ...passed, before].slice(-mostSteps), redo: [] } });
}

type Part = Exclude<keyof Step, "revision" | "variants">;

export function setPart<P extends Part>(part: P, changes: Partial<Work[P]>): void {
  change({ [part]: { ...work.value[part], ...changes } });
}

export function retrace(way: "undo" | "redo"): void {
  const { history } = work.value;
  const back = way === "undo" ? "redo" : "undo";
  const step = history[way].at(-1);
  if (!step) return;
  gesture = undefined;
  moveOn();
  setWork({
    ...stepOf({ ...work.value, ...step }),
    history: { ...history, [way]: history[way].slice(0, -1), [back]: [...history[back], stepOf(work.value)] },
  });
}

const typedIn = "textarea, input:not([type=checkbox], [type=range])";

export function followGestures(): void {
  const begin = ({ target }: Event) => {
    const goesOn = target instanceof Element && target.matches(`${typedIn}, [type=range]`);
    if (gesture?.field !== target) gesture = goesOn ? { field: target } : undefined;
  };
  addEventListener("input", begin, true);
  for (const end of ["focusout", "pointerdown", "submit"]) addEventListener(end, () => (gesture = undefined), true);

  // A text field, the editor and the grid each have an undo of their own.
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if ((key !== "z" && key !== "y") || work.value.view === "rules") return;
    if (event.target instanceof Element && event.target.matches(typedIn)) return;
    event.preventDefault();
    retrace(key === "y" || event.shiftKey ? "redo" : "undo");
  });
}
