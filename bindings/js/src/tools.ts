// The requests and replies of the tools' JSON call, which docs/json.md describes.
import type { Requests } from "./generated/requests.js";

export interface Progress {
  doing: string;
  done: number;
  /** 0 if the end is not known. */
  total: number;
}

/** Counted from 1. Line 0 means no place. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface Named extends Place {
  name: string;
  label: string;
  doc: string;
}

export interface Typed {
  /** An "effect" is an instance, and an "effect_value" names an effect. A "list" is a `many` link. */
  type:
    | "number"
    | "int"
    | "bool"
    | "enum"
    | "set"
    | "dice"
    | "text"
    | "entity"
    | "list"
    | "effect"
    | "effect_value"
    | "event"
    | "none";
  /** The enum, kind, effect or event. */
  of?: string | null;
  /** An enum or an effect that may be `none`. */
  optional?: boolean;
  min?: number | null;
  max?: number | null;
}

export interface Range {
  low: number;
  high: number;
}

export type Value = number | boolean | string | string[] | Range | null;

export interface Diagnostic extends Place {
  severity: "error" | "warning";
  message: string;
  width: number;
  hint: string;
  notes: (Place & { message: string })[];
  text: string;
}

export interface Parameter extends Named, Typed {
  default?: Value;
  formula?: string | null;
  required: boolean;
  percent: boolean;
}

export type Form = "input" | "stat" | "roll" | "pool" | "link" | "slot";

export interface Member extends Named, Typed {
  form: Form;
  kind: string;
  default?: Value;
  formula?: string | null;
  percent: boolean;
  decimals?: number | null;
  lower_is_better: boolean;
  context: Parameter[];
  /** 0 if it has no index. */
  cell_count: number;
  /** Of a list: the link that it follows, or null if it is stored. */
  by?: string | null;
  steps: { name: string; label: string; layer: boolean }[];
}

/** What an effect or a kind's body does. `path` is null for the bearer itself. */
export interface Deeds {
  modifiers: { member: string; path: string | null; text: string }[];
  gives: { effect: string; path: string; text: string }[];
}

export interface Enum extends Named {
  fields: (Named & Typed & { percent: boolean })[];
  members: (Named & { values: Record<string, Value> })[];
}

export interface Kind extends Named, Deeds {
  /** The nearest that is shown. */
  parent: string | null;
  ancestors: string[];
  members: Member[];
}

export interface Effect extends Named, Deeds {
  abstract: boolean;
  bearer: string;
  source: string | null;
  parents: string[];
  families: string[];
  parameters: Parameter[];
  uses: string[];
  modifies: string[];
  lasts: string;
  max_stacks: string | null;
  again: string;
  max_copies: string | null;
  replaces: string[];
  pace: string[];
  scaled_by: string[];
}

export interface Preset extends Named {
  kind: string;
  inputs: Record<string, Value>;
  /** What each link or list is given, in the rules language. */
  links: Record<string, string>;
  effects: string[];
  calls: EffectCall[];
}

export interface Callable extends Named, Typed {
  parameters: Parameter[];
}

export interface PackSummary {
  name: string;
  title: string;
  doc: string;
  revisions: (Named & { date: string | null; applied: boolean })[];
  variants: (Named & { applied: boolean })[];
}

export interface Catalogue extends PackSummary {
  clock: "seconds" | "turns";
  files: string[];
  enums: Enum[];
  kinds: Kind[];
  effects: Effect[];
  presets: Preset[];
  events: (Named & { parameters: Parameter[] })[];
  actions: (Callable & { scenario: boolean })[];
  functions: Callable[];
  constants: (Named & Typed & { value: Value })[];
  tables: (Named & { parameters: Parameter[]; linear: boolean })[];
  layers: (Named & { base: string; lines: string[] })[];
}

/** What a balance statement measured. */
export interface Figure extends Place {
  statement: string;
  formula: string;
  /** The turn of the loops around it, such as "foe = crab". */
  for: string;
  value: number;
  percent: boolean;
  holds: boolean;
}

export interface TestResults {
  passed: number;
  failed: number;
  tests: (Place & { name: string; passed: boolean; diagnostics: Diagnostic[]; figures: Figure[] })[];
}

export interface SheetMember {
  name: string;
  label: string;
  form: Form;
  value: Value;
  text: string;
  base?: Value;
  min?: number | null;
  max?: number | null;
  used?: number;
  error?: string;
  /** The names of a list's entities. */
  items?: string[];
  /** Of very many cells, only those that stand out. */
  cells?: SheetMember[];
  other_cells?: number;
  /** What each of the other cells is, unless each is at its own default. */
  others?: Omit<SheetMember, "name" | "label">;
}

export interface BorneEffect {
  name: string;
  label: string;
  parameters: Record<string, Value>;
  stacks: number;
  elapsed: number;
  remaining: number | null;
  phase: string | null;
  active: boolean;
  /** By an aura. */
  given: boolean;
  source: string | null;
}

export interface Sheet {
  kind: string;
  label: string;
  time: number;
  stats: Record<string, Value>;
  members: SheetMember[];
  effects: BorneEffect[];
}

/** Something that a formula read. */
export interface Reading {
  name: string;
  value: Value;
  text: string;
  draw?: string;
  member?: string | null;
  explanation?: Explanation;
}

export interface Step extends Partial<Place> {
  name: string;
  label: string;
  applied: boolean;
  before: Value;
  after: Value;
  layer?: boolean;
  modifiers?: Modifier[];
  operator?: string;
  amount?: Value;
  formula?: string;
  condition?: string | null;
  why_not?: string | null;
  /** What it did, for people: "- 2". */
  did?: string;
  /** "+ 0" where its layer made something else of it, or empty. */
  written?: string;
  difference?: number | null;
  inputs?: Reading[];
}

export interface Modifier extends Step {
  parameters: string;
  /** Who bears it, if it came by a path. */
  bearer?: string;
  /** Whose aura gave it. */
  giver?: string;
  rank: number | null;
  signed_amount: Value;
  counted: Value;
  stacks: number;
  remaining: number | null;
}

export interface Explanation extends Place {
  name: string;
  label: string;
  /** Such as "resist(fire)". */
  cell?: string;
  form: Form | "formula";
  value: Value;
  shown: string;
  percent: boolean;
  context: Record<string, Value>;
  base: Value;
  formula: string;
  inputs: Reading[];
  steps: Step[];
  exact: boolean;
}

/** The reply for a member with an index, when no cell is named. */
export interface CellExplanations {
  name: string;
  label: string;
  cells: Explanation[];
  other_cells: number;
}

export interface Happening extends Place {
  time: number;
  what: "created" | "destroyed" | "started" | "renewed" | "phase" | "ended" | "handled" | "event" | "changed" | "fault";
  entity: string;
  name: string;
  label: string;
  text: string;
  why: string;
  before?: Value;
  after?: Value;
  instance?: number;
  /** How many cells the line stands for. */
  cells?: number;
  /** The entity that came to a list, or left it. */
  item?: string;
  /** Of a change that time alone makes: the way from `before` to `after`. */
  course?: { time: number; value: Value }[];
}

export interface Run {
  value: Value;
  time: number;
  entities: {
    name: string;
    kind: string;
    stats: Record<string, Value>;
    effects: (BorneEffect & { instance: number })[];
  }[];
  timeline: Happening[];
}

export interface Outcome {
  value: Value;
  probability: number;
  /** For numbers. */
  at_least?: number;
  at_most?: number;
}

export interface Odds {
  exact: boolean;
  mean: number | null;
  /** For numbers. */
  deviation?: number;
  percentiles?: Record<string, number>;
  /** For an estimate: how many trials, and the mean's 95% confidence interval. */
  trials?: number;
  interval?: Range;
  unresolved: number;
  never_ends: number;
  faults: (Place & { message: string; probability: number; refused: boolean })[];
  outcomes: Outcome[];
}

/** An effect, with the formula for each of its arguments. */
export interface EffectCall {
  name: string;
  arguments: Record<string, string>;
}

export interface Build {
  score: number;
  gain: number | null;
  effects: string[];
  calls: EffectCall[];
  inputs?: Record<string, number>;
  who: string;
}

export interface Builds {
  start: number | null;
  proven: boolean;
  /** No build scores better. */
  bound: number | null;
  results: Build[];
}

export interface Upgrades {
  start: number | null;
  complete: boolean;
  results: (Pick<Build, "score" | "gain" | "who"> & Record<"add" | "remove" | "input" | "do", string | null>)[];
}

export interface Solution {
  met: boolean;
  proven: boolean;
  tried: number;
  /** The nearest, unless `met`. */
  values: Record<string, number>;
  old_values: Record<string, number | null>;
  /** What was searched: no more than the rules allow. */
  ranges: Record<string, { low: number; high: number }>;
  results: { goal: string; met: boolean; old: number | boolean | null; new: number | boolean; percent: boolean }[];
  revision: string;
}

export interface Worth {
  value: number;
  percent: boolean;
  inputs: {
    name: string;
    label: string;
    value: number;
    point: number;
    worth: number | null;
    next: { at: number; result: number | null } | null;
    below: { at: number; result: number | null } | null;
    stretches: { from: number; to: number; result: number | null; error?: string }[];
  }[];
  unread: string[];
}

export interface RatedBuild extends Omit<Build, "score" | "gain"> {
  scores: number[];
}

export interface Frontier {
  proven: boolean;
  goals: { formula: string; minimize: boolean; percent: boolean }[];
  results: (RatedBuild & { ties: string[]; rates: { low: number; high: number | null } | null })[];
  /** Null if it was not worked out. */
  never_picked: { choice: string; beaten_by: string[]; with: RatedBuild | null; result: number | null }[] | null;
}

export interface Axis {
  name: string;
  title: string;
  of: "values" | "entities" | "effects";
  points: { text: string; title: string; call?: EffectCall | null }[];
  /** Of an axis of effects: those that its points stand in for. */
  rivals?: string[];
}

export interface Table {
  /** The axes, then the formulas. */
  columns: string[];
  /** One for each combination, the last axis changing fastest. A cell that failed is null. */
  rows: Value[][];
  axes: Axis[];
  headings: { title: string; percent: boolean }[];
}

export interface Change extends Partial<Place> {
  change: "added" | "removed" | "changed" | "reordered";
  sort: string;
  name: string;
  subject: string;
  about: string;
  old: string;
  new: string;
  text: string;
}

export interface Difference {
  changes: Change[];
  renames: { old: string; new: string }[];
  unmoved: string[];
  reshaped: string[];
  unmeasured: { text: string; reason: string }[];
  accepted?: number;
  balance: {
    moved: { test: string; old: Figure | null; new: Figure | null; text: string }[];
    stopped: { test: string; reason: string; old: boolean; new: boolean }[];
    steady: number;
  };
  untried: { who: string; reason: string }[];
  outcomes: {
    tried: "kind" | "preset" | "effect" | "call" | "asked";
    who: string;
    stat: string;
    label: string;
    cases: number;
    rises: number;
    falls: number;
    same: number;
    differs: number;
    exhaustive: boolean;
    text: string;
  }[];
}

/** Its columns count UTF-16 units, and its end is just past it. */
export interface TextRange extends Place {
  bundled: boolean;
  end_line: number;
  end_column: number;
}

export interface TextEdit {
  range: TextRange;
  text: string;
}

export interface EditorItem extends Record<"name" | "sort" | "signature" | "label" | "doc" | "type", string> {
  value: string | null;
}

export interface EditorSymbol extends Record<"name" | "sort" | "label", string> {
  range: TextRange;
  extent: TextRange;
  children: EditorSymbol[];
}

/** Each question gives some of these. */
export interface EditorAnswer {
  range?: TextRange | null;
  ranges?: (TextRange & { declares?: boolean })[];
  item?: EditorItem | null;
  items?: EditorItem[];
  edits?: TextEdit[];
  symbols?: EditorSymbol[];
  entry?: string;
  problems?: (Pick<Diagnostic, "severity" | "message" | "hint"> & {
    range: TextRange;
    notes: { range: TextRange; message: string }[];
  })[];
}

export interface Imported {
  files: Record<string, string | { base64: string }>;
  sheets: {
    file: string;
    as: "presets" | "enum" | "table" | "nothing";
    name: string;
    rows: number;
    columns: { heading: string; name: string; type: string; remark: string }[];
  }[];
}

export interface SavedEntity {
  name: string;
  kind: string;
  label: string;
  /** As text, since it has 64 bits. */
  user_data: string;
  pools: { name: string; label: string; value: number; max: number | null }[];
  effects: BorneEffect[];
}

/** Of two saves. Each pair has what the first holds and what the second does, or null. */
export interface Comparison {
  same: boolean;
  differences: {
    about: "clock" | "entity" | "member" | "instance" | "timer" | "order" | "generator" | "other";
    entity: [string | null, string | null];
    instance: string | null;
    what: string | null;
    values: [string | null, string | null];
    text: string;
  }[];
}

/** For the commands that run rules. Work is in steps, and memory in MiB. */
export type Limits = Pick<Requests["eval"], "max-work" | "max-call-work" | "max-memory">;

export type Setup = Limits &
  Pick<Requests["eval"], "who" | "without" | "after" | "seed"> & { let?: string[]; do?: string[] };

/** Path to text or bytes. `base64` is how bytes are written in JSON. */
export type Files = Record<string, string | Uint8Array | { base64: string }>;

/** The data of each command's reply. */
interface Replies {
  packs: { packs: PackSummary[] };
  list: Catalogue;
  new: { files: Record<string, string> };
  import: Imported;
  check: { errors: number; warnings: number; unchecked: string[] };
  fmt: { changed: string[]; files?: Record<string, string>; replaces?: Record<string, string> };
  editor: EditorAnswer;
  test: TestResults;
  eval: Typed & { value: Value };
  show: Sheet & { entities?: SavedEntity[] };
  explain: Explanation & Partial<CellExplanations>;
  run: Run;
  odds: Odds;
  best: Builds;
  upgrades: Upgrades;
  frontier: Frontier;
  solve: Solution;
  worth: Worth;
  table: Table;
  diff: Difference;
  history: { revisions: { name: string; label: string; date: string | null; changes: Change[] }[] };
  docs: { pages: { name: string; title: string; wiki_title: string; sort: string; text: string }[] };
  compare: Comparison;
  strings: { strings: { context: string; text: string; plural: string | null; note: string; places: string[] }[] };
  bundle: { files: Record<string, string>; holds: string[] };
  bindings: { source: string };
}

export type Command = keyof Requests;

export type Data<C extends Command> = Replies[C];

/** With a `format`, the reply has `text` too. */
export type Request<C extends Command> = Requests[C] & {
  command: C;
  /** These files stand in for the disk. */
  files?: Files;
  colour?: boolean;
};

/** A reply that is not `ok` may still hold data, such as the stats that did not fault. */
export type Reply<C extends Command> = { exit_code: 0 | 1 | 2; diagnostics: Diagnostic[]; text?: string } & (
  ({ ok: true } & Data<C>) | ({ ok: false } & Partial<Data<C>>)
);
