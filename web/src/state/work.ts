// All that a person has done with one pack. It is what a reload keeps and a link holds, so it is checked when read.
// Whatever is missing takes its default, and whatever is unknown is kept.
import { isValid } from "js-base64";
import * as v from "valibot";
import type { Content } from "./content";

/** Raise it when an earlier workbench would misread the work. A key that such a one can ignore needs no new version. */
const version = 2;

/** Keeps unknown keys, but leaves them out of the type, so that a misspelt one does not compile. */
const object = v.looseObject as unknown as typeof v.object;

/** Not `v.record`, which drops names such as `prototype`. */
const byName = <T>(item: v.GenericSchema<T>) =>
  v.custom<Record<string, T>>((data) => isRecord(data) && Object.values(data).every((each) => v.is(item, each)));

export const isRecord = (data: unknown): data is Record<string, unknown> =>
  typeof data === "object" && data !== null && !Array.isArray(data);

const text = (otherwise = "") => v.optional(v.string(), otherwise);
const texts = v.optional(v.array(v.string()), []);
const amount = (otherwise: number) => v.optional(v.pipe(v.number(), v.finite(), v.minValue(0)), otherwise);
const textsByName = v.optional(byName(v.string()), {});
const files = byName<Content>(
  v.union([v.string(), v.strictObject({ base64: v.pipe(v.string(), v.check<string>(isValid)) })]),
);
const choice = <const T extends readonly [string, ...string[]]>(choices: T) =>
  v.optional(v.picklist(choices), choices[0] as T[0]);
function part<Entries extends v.ObjectEntries>(entries: Entries) {
  const schema = object(entries);
  return v.optional(schema, {} as v.InferInput<typeof schema>);
}

export const views = ["character", "time", "odds", "tables", "best", "compare", "rules"] as const;

const worn = object({ name: v.string(), args: textsByName });

/** Values are written as in the rules language. */
const character = part({
  base: text(),
  inputs: textsByName,
  world: textsByName,
  effects: v.optional(v.array(worn), []),
});

const schema = object({
  version: v.optional(v.picklist([1, version])),
  /** A bundled pack's name, or the title of one's own files. */
  pack: v.string(),
  /** One's own files as they were opened, and the one to start from. */
  own: v.optional(object({ files, entry: v.string() })),
  /** The files that differ from the original. */
  edits: v.optional(files, {}),
  /** While `edits` do not load, the latest that did. */
  goodEdits: v.optional(files),
  revision: text(),
  variants: texts,

  character,
  /** The characters that Undo and Redo lead to, the nearest last. */
  replaced: part({ undo: v.optional(v.array(character), []), redo: v.optional(v.array(character), []) }),

  view: choice(views),
  explain: part({ stat: text(), context: textsByName }),
  time: part({ now: amount(0), span: amount(0), stats: v.optional(v.array(v.string())) }),
  odds: part({ mode: choice(["pick", "formula"]), subject: text(), args: textsByName, formula: text() }),
  table: part({ over: text(), across: text(), columns: v.optional(v.array(v.string())) }),
  best: part({
    goal: choice(["maximize", "minimize"]),
    formula: text(),
    choose: v.optional(v.array(v.string())),
    require: text(),
    spend: text(),
    atMost: amount(0),
    keepEffects: v.optional(v.boolean(), false),
  }),
  compare: part({ old: v.optional(v.string()), new: v.optional(v.string()) }),
  file: text(),
});

export type Work = v.InferOutput<typeof schema>;
export type Outline = v.InferInput<typeof schema>;
export type View = Work["view"];
export type Character = Work["character"];
export type Worn = Character["effects"][number];
export type Texts = Record<string, string>;

export class NewerWork extends Error {}

/** Version 1 has no number and holds files only as text, so it needs no change. */
export function readWork(data: unknown): Work {
  if (isRecord(data) && Number(data.version) > version) throw new NewerWork();
  return { ...v.parse(schema, data), version };
}
