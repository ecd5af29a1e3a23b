import { useEffect, useState } from "preact/hooks";
import type { Tools } from "statwright";
import { attempt, type Attempt, type Built } from "../../state/built";
import { named } from "../../state/catalogue";
import { notifyOfError } from "../../state/notices";
import type { Worn } from "../../state/work";
import { wearing, wornBy } from "../../state/worn";

export type Preview = Attempt & {
  effect: Worn;
  /** Why it cannot simply be added. */
  refusal?: string;
  /** What must go to make room, if that helps. The sheet is then the one after the swap. */
  replaces?: Worn;
  /** The worn one that it would only act on, since it makes no instance of its own, and the stacks that would leave. */
  repeats?: { worn: Worn; stacks: number; gainsStacks: boolean };
};

function repeated(built: Built, { name }: Worn, sheet: Tools.Sheet): Preview["repeats"] {
  const instances = (of?: Tools.Sheet) => of?.effects.filter((each) => each.name === name && !each.given) ?? [];
  const [before, after] = [instances(built.sheet), instances(sheet)];
  if (before.length !== after.length) return undefined;
  const at = after.findIndex(({ stacks }, index) => stacks > (before[index]?.stacks ?? 0));
  const worn = wornBy(built.catalogue, built.character)
    .filter((each) => each.name === name)
    .at(at);
  return worn && after.length > 0 ? { worn, stacks: after.at(at)?.stacks ?? 1, gainsStacks: at >= 0 } : undefined;
}

/** What the character would be with this effect, or without it if it is already worn. */
export async function tryOn(built: Built, effect: Worn, signal?: AbortSignal): Promise<Preview> {
  const worn = wornBy(built.catalogue, built.character);
  const sheetWith = (effects: Worn[]) => attempt(built, wearing(built.catalogue, built.character, effects), signal);
  const allBut = (gone: Worn) => worn.filter((each) => each !== gone);
  if (worn.includes(effect)) return { effect, ...(await sheetWith(allBut(effect))) };

  const added = await sheetWith([...worn, effect]);
  if (added.sheet) return { effect, ...added, repeats: repeated(built, effect, added.sheet) };
  const slotsOf = ({ name }: Worn) => named(built.catalogue.effects, name)?.uses ?? [];
  const sharesSlot = (other: Worn) => Number(slotsOf(other).some((slot) => slotsOf(effect).includes(slot)));
  for (const replaces of worn.toSorted((a, b) => sharesSlot(b) - sharesSlot(a))) {
    const swapped = await sheetWith([...allBut(replaces), effect]);
    if (swapped.sheet) return { effect, ...swapped, refusal: added.failure, replaces };
  }
  return { effect, ...added, refusal: added.failure };
}

export function usePreview(built: Built, effect: Worn | undefined): Preview | undefined {
  const [latest, setLatest] = useState<{ of: Built; preview: Preview }>();
  useEffect(() => {
    if (!effect) return;
    const control = new AbortController();
    tryOn(built, effect, control.signal).then(
      (preview) => control.signal.aborted || setLatest({ of: built, preview }),
      (error: unknown) => control.signal.aborted || notifyOfError(error),
    );
    return () => control.abort();
  }, [built, effect]);
  return effect && latest?.of === built ? latest.preview : undefined;
}
