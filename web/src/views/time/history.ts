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

/** A saved entity goes by a name of its own, and its clock does not start at 0. */
export function fromNow(run: Tools.Run, name: string, start: number): Tools.Run {
  const renamed = (each: string) => (each === name ? subject : each);
  const shifted = <T extends { time: number }>(each: T) => ({ ...each, time: Number((each.time - start).toFixed(9)) });
  return {
    ...shifted(run),
    entities: run.entities.map((each) => ({ ...each, name: renamed(each.name) })),
    timeline: run.timeline.map((line) => ({
      ...shifted(line),
      entity: renamed(line.entity),
      course: line.course?.map(shifted),
    })),
  };
}

export const linesOf = (run: Tools.Run) =>
  run.timeline.filter(({ entity, what }) => entity === subject || what === "fault");

const startOf = (run: Tools.Run) => run.entities.find(({ name }) => name === subject);

/** A change that time alone makes is a slope, and any other a step. */
export function curveOf(run: Tools.Run, stat: string): { x: number; y: number }[] {
  const changes = linesOf(run).filter(({ what, name }) => what === "changed" && name === stat);
  const samples = changes.flatMap(
    ({ time, before, after, course }) => course ?? [before, after].map((value) => ({ time, value })),
  );
  const points = [{ time: 0, value: startOf(run)?.stats[stat] }, ...samples].flatMap(({ time, value }) =>
    typeof value === "number" ? { x: time, y: value } : [],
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
