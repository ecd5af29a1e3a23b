// Follows the character and the rules, and keeps the sheet that they give.
import { computed, signal } from "@preact/signals";
import type { Tools } from "statwright";
import { ask, reasonOf } from "../engine/ask";
import { entityKinds, kindOf, named, richestKind, withLabels } from "./catalogue";
import { memberFor } from "./cells";
import { follow } from "./follow";
import { project, work } from "./projects";
import { rules, type Rules, type Source } from "./rules";
import { whoOf, type Who } from "./who";
import type { Character, Worn } from "./work";

export interface Built extends Rules {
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
}

const latest = signal<Built | undefined>(undefined);

export const built = computed(() => (latest.value?.project === project.value ? latest.value : undefined));

export type Attempt = { sheet: Tools.Sheet; failure?: undefined } | { sheet?: undefined; failure: string };

export async function attempt(
  { source, catalogue }: Rules,
  character: Character,
  signal?: AbortSignal,
): Promise<Attempt> {
  const reply = await ask({ command: "show", ...source, ...whoOf(catalogue, character) }, { signal });
  // One stat that faults makes the reply not ok, but leaves the rest of the sheet.
  return reply.members ? { sheet: reply as Tools.Sheet } : { failure: withLabels(catalogue, reasonOf(reply)) };
}

/** Adds the parts one by one, to learn which of them the rules refuse, and why. */
async function sift(loaded: Rules, wanted: Character, signal: AbortSignal) {
  const leftOut: Built["leftOut"] = new Map();
  let character: Character = { base: wanted.base, inputs: {}, world: {}, effects: [] };
  let result = await attempt(loaded, character, signal);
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

/** Inputs that these rules lack have no control to correct them with. They stay in the work, for rules that do. */
function fit(catalogue: Tools.Catalogue, character: Character): Character {
  const known = named([...catalogue.presets, ...entityKinds(catalogue)], character.base);
  const base = known?.name ?? richestKind(catalogue);
  const stored = (values: Character["inputs"], kind: string) =>
    Object.fromEntries(
      Object.entries(values).filter(([name]) =>
        ["input", "pool", "link"].includes(memberFor(catalogue, kind, name)?.form ?? ""),
      ),
    );
  const inputs = stored(character.inputs, kindOf(catalogue, base));
  return { base, inputs, world: stored(character.world, "world"), effects: character.effects };
}

async function build(signal: AbortSignal): Promise<void> {
  const loaded = rules.peek();
  if (!loaded) return;
  const { catalogue, source } = loaded;
  const wanted = fit(catalogue, work.peek().character);
  const whole = await attempt(loaded, wanted, signal);
  const result = whole.sheet ? { ...whole, character: wanted, leftOut: new Map() } : await sift(loaded, wanted, signal);
  signal.throwIfAborted();
  const subject = { ...source, ...whoOf(catalogue, result.character) };
  latest.value = { ...loaded, ...result, kind: kindOf(catalogue, wanted.base), subject };
}

export function followCharacter(): void {
  const character = computed(() => work.value.character);
  follow(
    computed(() => [rules.value, character.value]),
    build,
  );
}
