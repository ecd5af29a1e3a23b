// All that a person has done with one pack. It is what a reload keeps and a link holds, so it is checked when read,
// and whatever is missing takes its default.
import * as v from "valibot";

const text = (otherwise = "") => v.optional(v.string(), otherwise);
const texts = v.optional(v.array(v.string()), []);
const amount = (otherwise: number) => v.optional(v.pipe(v.number(), v.finite(), v.minValue(0)), otherwise);
const textsByName = v.optional(v.record(v.string(), v.string()), {});
const choice = <const T extends readonly [string, ...string[]]>(choices: T) =>
  v.optional(v.picklist(choices), choices[0] as T[0]);
function part<Entries extends v.ObjectEntries>(entries: Entries) {
  const schema = v.object(entries);
  return v.optional(schema, {} as v.InferInput<typeof schema>);
}

export const views = ["character", "time", "odds", "tables", "best", "compare", "rules"] as const;

const worn = v.object({ name: v.string(), args: textsByName });

const schema = v.object({
  /** A bundled pack's name, or the title of one's own files. */
  pack: v.string(),
  /** One's own files as they were opened, and the one to start from. */
  own: v.optional(v.object({ files: v.record(v.string(), v.string()), entry: v.string() })),
  /** The files that differ from the original. */
  edits: textsByName,
  /** While `edits` do not load, the latest that did. */
  goodEdits: v.optional(v.record(v.string(), v.string())),
  revision: text(),
  variants: texts,

  /** Values are written as in the rules language. */
  character: part({ base: text(), inputs: textsByName, world: textsByName, effects: v.optional(v.array(worn), []) }),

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

export const readWork = (data: unknown): Work => v.parse(schema, data);
