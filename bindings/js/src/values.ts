import type { Entity, Instance } from "./entity.js";
import type { Diagnostic } from "./error.js";
import type * as c from "./generated/c.js";
import type { NameIn } from "./layout.js";

/** 2d6 + 1 is `{ terms: [{ count: 2, sides: 6 }], bonus: 1 }`. There are at most two terms. */
export interface Dice {
  terms: { count: number; sides: number }[];
  bonus: number;
}

/**
 * An enum's member or an effect is its name, a set is a list of names, `none` is null, and a duration is in the clock's
 * unit.
 */
export type Value = number | boolean | string | string[] | Dice | Entity | Instance | null;

/** Arguments by name. What is left out takes its default. */
export type Args = Record<string, Value | undefined>;

/** An event as its handlers left it. */
export interface Outcome {
  args: Record<string, Value>;
  cancelled: boolean;
}

/** As the rules write them. */
export const operators = {
  add: "+=",
  subtract: "-=",
  increase: "increased by",
  reduce: "reduced by",
  multiply: "*=",
  divide: "/=",
  set: "=",
  at_least: "at least",
  at_most: "at most",
} as const satisfies Record<Exclude<NameIn<typeof c.operator>, "when">, string>;
export type Operator = (typeof operators)[keyof typeof operators];

/** A modifier that no rules file mentions, such as one on generated loot. */
export interface Modifier {
  member: string;
  operator: Operator;
  amount: Value;
  label?: string;
  layer?: string;
  priority?: number;
  /** It counts only where the context equals each of these, or as a set holds all of it. */
  when?: Args;
}

/** For a roll, the least and the most that a number can be. For anything else, both are the value. */
export interface Range {
  low: number;
  high: number;
}

/**
 * A line of an explanation or a tooltip. A member's children are its base, steps and layers; a layer's are its
 * modifiers; an effect's are its parameters, modifiers, auras, durations and requirements; an aura's are the modifiers
 * of what it gives, unless it `varies`.
 */
export interface Line {
  role: NameIn<typeof c.role>;
  /** Whose member it is. For a modifier that came by a path: who bears it. */
  entity: Entity | null;
  instance: Instance | null;
  /** The line in words: "+12% Damage (Fire)". */
  text: string;
  name: string;
  label: string;
  formula: string;
  condition: string;
  parameters: string;
  /** Of a requirement: it is met. */
  applied: boolean;
  whyNot: string;
  /** Of a step or a modifier. */
  operator: Operator;
  amount: Range;
  /** What a modifier's layer made of its signed amount, as with diminishing returns. */
  counted: Range;
  before: Range;
  after: Range;
  /** `after` as the rules show it: "28.03", "77%", "2 to 12". */
  shown: string;
  rank: number;
  stacks: number;
  remaining: number;
  /** In a tooltip: the arguments that a modifier is limited to. */
  context: Record<string, Value>;
  /** In a tooltip: only `formula` tells the amount, which rests on the context or the target. */
  varies: boolean;
  file: string;
  /** From 1; 0 if there is no place in the rules. */
  line: number;
  children: Line[];
}

export type NoticeKind = NameIn<typeof c.noticeKind>;

export interface Notice {
  kind: NoticeKind;
  /** Of the member, effect, event or kind that it is about. */
  name: string;
  time: number;
  entity: Entity | null;
  instance: Instance | null;
  /** A member's values, a renewed effect's stacks, or positions of phases. After an overflow, the number lost. */
  before: number;
  after: number;
  /** What a pool was to hold before its bounds had their say. */
  asked: number;
  /** The innermost effect or kind whose code ran, or else the action or event that you began. */
  cause: string | null;
  /** That of the instance, or else the nearest other entity that the running code knew. */
  source: Entity | null;
  /** How many events it happened inside. */
  depth: number;
  /** As they were at that moment, since the entities and the instance may be gone by now. */
  userData: bigint;
  sourceUserData: bigint;
  instanceUserData: bigint;
  /** Of a correction or a retraction: the kind of notice that was predicted. */
  foretold?: NoticeKind;
  /** On a replica: the number of its own request that this comes of, or 0. */
  request: number;
  /** Why an effect ended. An entity that has only left a replica's sight was "removed". */
  reason?: NameIn<typeof c.endReason>;
  outcome?: Outcome;
  fault?: Diagnostic;
}
