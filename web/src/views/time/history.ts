// Turns the lines of a run into curves and bars.
import type { Tools } from "statwright";

export interface Lifetime {
  label: string;
  start: number;
  /** Left out if it outlasts the run. */
  end?: number;
  /** When it entered each later phase. */
  phases: number[];
}

const subject = "self";

export const linesOf = (run: Tools.Run) =>
  run.timeline.filter(({ entity, what }) => entity === subject || what === "fault");

const startOf = (run: Tools.Run) => run.entities.find(({ name }) => name === subject);

export function curveOf(run: Tools.Run, stat: string): { x: number; y: number }[] {
  const changes = linesOf(run).filter(({ what, name }) => what === "changed" && name === stat);
  const points = [{ time: 0, after: startOf(run)?.stats[stat] }, ...changes].flatMap(({ time, after }) =>
    typeof after === "number" ? { x: time, y: after } : [],
  );
  const last = points.at(-1);
  return last ? [...points, { x: run.time, y: last.y }] : [];
}

export function lifetimesOf(run: Tools.Run): Lifetime[] {
  const lifetimes = new Map<number | undefined, Lifetime>();
  for (const { instance, label } of startOf(run)?.effects ?? [])
    lifetimes.set(instance, { label, start: 0, phases: [] });
  for (const { what, instance, label, time } of linesOf(run)) {
    if (what === "started") lifetimes.set(instance, { label, start: time, phases: [] });
    const lifetime = lifetimes.get(instance);
    if (lifetime && what === "phase") lifetime.phases.push(time);
    if (lifetime && what === "ended") lifetime.end = time;
  }
  return [...lifetimes.values()];
}
