// Explanations and tooltips, which are trees of lines.
import type { Bridge } from "./bridge.js";
import * as c from "./generated/c.js";
import type { Native } from "./native.js";
import { fromTicks } from "./time.js";
import { operators, type Args, type Line } from "./values.js";
import type { Entity } from "./entity.js";

/** What is read twice shares its children, here as in the engine. */
export function readLine(bridge: Bridge, root: number): Line {
  const copied = new Map<number, Line[]>();
  function childrenAt(first: number): Line[] {
    let lines = first ? copied.get(first) : [];
    if (!lines) copied.set(first, (lines = bridge.native.chain(c.line, first).map(copy)));
    return lines;
  }
  function copy(raw: ReturnType<typeof c.line.read>): Line {
    const { text, name, label, formula, condition, parameters, applied, whyNot, shown } = raw;
    const { amount, counted, before, after, rank, stacks, varies, file, line } = raw;
    return {
      role: c.role.nameOf(raw.role),
      operator: operators[c.operator.nameOf(raw.op) as keyof typeof operators],
      ...{ text, name, label, formula, condition, parameters, applied, whyNot, shown },
      ...{ amount, counted, before, after, rank, stacks, varies, file, line },
      remaining: fromTicks(raw.remaining),
      entity: bridge.entity(raw.entity),
      instance: bridge.instance(raw.instance),
      context: bridge.named(raw.context, raw.contextCount),
      children: childrenAt(raw.children),
    };
  }
  return copy(c.line.read(bridge.native, root));
}

/** Of an effect on an entity or on none, or with no effect, of an instance. */
export function tooltip(bridge: Bridge, handle: number, effect?: string, args: Args = {}, source?: Entity): Line {
  const about = effect === undefined ? null : bridge.rules.need("effect", effect);
  return bridge.native.scope(() => {
    const words = [
      BigInt(handle),
      BigInt(about?.id ?? 0),
      ...bridge.args(about, args),
      bridge.handleOf(source),
    ] as const;
    return readLine(bridge, bridge.native.u32(bridge.result("_sw_tooltip", ...words)));
  });
}

/** The engine's own lines are gone by now, so it gets back as much of them as it prints. */
export function printLine(native: Native, root: Line): string {
  const lent = new Map<Line[], number>();
  function lend(lines: Line[]): number {
    const first =
      lent.get(lines) ??
      lines.reduceRight(
        (next, { text, whyNot, file, line, children }) =>
          native.lend(c.line, { next, text, whyNot, file, line, children: lend(children) }),
        0,
      );
    lent.set(lines, first);
    return first;
  }
  return native.scope(() => {
    const line = lend([root]);
    return native.written((text, capacity) => native.c._sw_print(line, text, capacity));
  });
}
