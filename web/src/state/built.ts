// Follows the character and the rules, and keeps the sheet that they give.
import { computed, signal } from "@preact/signals";
import type { Tools } from "statwright";
import { ask, reasonOf } from "../engine/ask";
import { entityKinds, kindOf, likelyStarts, named, withLabels } from "./catalogue";
import { memberFor } from "./cells";
import { follow } from "./follow";
import { project, work } from "./projects";
import { rules, type Rules, type Source } from "./rules";
import { takenApart } from "./take-apart";
import { whoOf, type Who } from "./who";
import type { Character, Save, View, Worn } from "./work";
import { broughtBy } from "./worn";

type Loaded = Rules & { save?: Save };

export interface Built extends Loaded {
  /** Who is in the save, and what of it the rules do not take. */
  roster?: { entities: Tools.SavedEntity[]; misfits: string[] };
  /** For a saved character: a new one like it, for the questions that cannot start from a save. */
  copy?: Built;
  /** For a saved character: the world's own sheet. */
  savedWorld?: Tools.Sheet;
  /** The character without the parts that the rules do not accept. */
  character: Character;
  kind: string;
  /** The keys that put this character into a request. */
  subject: Source & Who;
  sheet?: Tools.Sheet;
  /** Why there is no sheet. */
  failure?: string;
  /** Why each part that was left out was. An input's key is its name, with "world." before the world's. */
  leftOut: Map<Worn | string, string>;
  /** The chosen inputs that these rules lack, by the same keys, and the kind or preset to start from if they lack it. */
  unknown: string[];
}

/** These take the save as it is. */
const savedViews: View[] = ["character", "time", "odds", "rules"];

const latest = signal<Built | undefined>(undefined);

export const built = computed(() => (latest.value?.project === project.value ? latest.value : undefined));

/** The character that the open view works on. */
export const inView = computed(() =>
  savedViews.includes(work.value.view) ? built.value : (built.value?.copy ?? built.value),
);

export type Attempt = { sheet: Tools.Sheet; failure?: undefined } | { sheet?: undefined; failure: string };

const withSave = (source: Source, { name, content }: Save) => ({
  ...source,
  files: { ...source.files, [name]: content },
  save: [name],
  "drop-misfits": true,
});

export const rosterRequest = (source: Source, save: Save) => ({ command: "show" as const, ...withSave(source, save) });

const subjectOf = ({ source, catalogue, save }: Loaded, character: Character) => ({
  ...(character.saved && save ? withSave(source, save) : source),
  ...whoOf(catalogue, character),
});

export async function attempt(loaded: Loaded, character: Character, signal?: AbortSignal): Promise<Attempt> {
  const { catalogue } = loaded;
  const reply = await ask({ command: "show", ...subjectOf(loaded, character) }, { signal });
  // One stat that faults makes the reply not ok, but leaves the rest of the sheet.
  return reply.members ? { sheet: reply as Tools.Sheet } : { failure: withLabels(catalogue, reasonOf(reply)) };
}

/** Adds the parts one by one, to learn which of them the rules refuse, and why. */
async function sift(loaded: Loaded, wanted: Character, signal: AbortSignal) {
  const leftOut: Built["leftOut"] = new Map();
  let character: Character = { ...wanted, inputs: {}, world: {}, effects: [] };
  let result = await attempt(loaded, character, signal);
  if (!result.sheet) {
    // Some entities cannot be made until all their links are there.
    const kind = kindOf(loaded.catalogue, wanted.base);
    const links = Object.entries(wanted.inputs).filter(
      ([name]) => memberFor(loaded.catalogue, kind, name)?.form === "link",
    );
    character = { ...character, inputs: Object.fromEntries(links) };
    result = await attempt(loaded, character, signal);
    if (!result.sheet) return { ...result, character: wanted, leftOut };
  }
  const add = async (part: Worn | string, changes: Partial<Character>) => {
    const tried = await attempt(loaded, { ...character, ...changes }, signal);
    if (!tried.sheet) return void leftOut.set(part, tried.failure);
    character = { ...character, ...changes };
    result = tried;
  };
  for (const [name, value] of Object.entries(wanted.world)) {
    await add(`world.${name}`, { world: { ...character.world, [name]: value } });
  }
  for (const [name, value] of Object.entries(wanted.inputs)) {
    await add(name, { inputs: { ...character.inputs, [name]: value } });
  }
  for (const effect of wanted.effects) await add(effect, { effects: [...character.effects, effect] });
  return { ...result, character, leftOut };
}

const mostStartsTried = 20;

const usualStarts = new WeakMap<Tools.Catalogue, string>();

/** The likeliest that can be made as it is, and most of whose numbers can then be worked out. */
async function usualStart(loaded: Loaded, signal: AbortSignal): Promise<string> {
  const starts = likelyStarts(loaded.catalogue);
  for (const base of starts.slice(0, mostStartsTried)) {
    if (usualStarts.has(loaded.catalogue)) break;
    const { sheet } = await attempt(loaded, { base, inputs: {}, world: {}, effects: [] }, signal);
    if (sheet && 2 * sheet.members.filter(({ error }) => error).length <= sheet.members.length)
      usualStarts.set(loaded.catalogue, base);
  }
  return usualStarts.get(loaded.catalogue) ?? starts[0] ?? "entity";
}

/** Inputs that these rules lack have no control to correct them with. They stay in the work, for rules that do. */
async function fit(loaded: Loaded, character: Character, signal: AbortSignal, roster?: Built["roster"]) {
  const { catalogue } = loaded;
  const saved = character.saved ? named(roster?.entities ?? [], character.base) : undefined;
  const known = saved ?? named([...catalogue.presets, ...entityKinds(catalogue)], character.base);
  const base = known?.name ?? (await usualStart(loaded, signal));
  const kind = saved?.kind ?? kindOf(catalogue, base);
  const stored = (values: Character["inputs"], kind: string) =>
    Object.fromEntries(
      Object.entries(values).filter(([name]) =>
        ["input", "pool", "link"].includes(memberFor(catalogue, kind, name)?.form ?? ""),
      ),
    );
  const [inputs, world] = [stored(character.inputs, kind), stored(character.world, "world")];
  const wanted: Character = { base, ...(saved && { saved: true }), inputs, world, effects: character.effects };
  const without = character.without?.filter((name) => named(broughtBy(catalogue, wanted), name));
  return { wanted: without?.length ? { ...wanted, without } : wanted, kind };
}

async function assemble(
  loaded: Loaded,
  chosen: Character,
  signal: AbortSignal,
  roster?: Built["roster"],
): Promise<Built> {
  const { wanted, kind } = await fit(loaded, chosen, signal, roster);
  const dropped = (part: "inputs" | "world") =>
    Object.keys(chosen[part]).filter((name) => !Object.hasOwn(wanted[part], name));
  const unknown = [
    ...(chosen.base && chosen.base !== wanted.base ? [chosen.base] : []),
    ...dropped("inputs"),
    ...dropped("world").map((name) => `world.${name}`),
  ];
  const whole = await attempt(loaded, wanted, signal);
  const result = whole.sheet ? { ...whole, character: wanted, leftOut: new Map() } : await sift(loaded, wanted, signal);
  const made = { ...loaded, ...result, kind, subject: subjectOf(loaded, result.character), unknown, roster };
  if (!wanted.saved || !result.sheet) return made;

  const { sheet: savedWorld } = await attempt(
    loaded,
    { ...result.character, base: "world", inputs: {}, effects: [] },
    signal,
  );
  const world = savedWorld ? takenApart(loaded.catalogue, savedWorld).inputs : wanted.world;
  const parts = { ...takenApart(loaded.catalogue, result.sheet), saved: undefined, world };
  return { ...made, savedWorld, copy: await assemble(loaded, parts, signal) };
}

async function rosterOf({ source }: Rules, save: Save, signal: AbortSignal): Promise<Built["roster"]> {
  const { entities = [], diagnostics } = await ask(rosterRequest(source, save), { signal });
  return { entities, misfits: diagnostics.filter(({ line }) => line === 0).map(({ message }) => message) };
}

async function build(signal: AbortSignal): Promise<void> {
  const loaded = rules.peek();
  if (!loaded) return;
  const { character, save } = work.peek();
  const made = await assemble({ ...loaded, save }, character, signal, save && (await rosterOf(loaded, save, signal)));
  signal.throwIfAborted();
  latest.value = made;
}

export function followCharacter(): void {
  const character = computed(() => work.value.character);
  const save = computed(() => work.value.save);
  follow(
    computed(() => [rules.value, character.value, save.value]),
    build,
  );
}
