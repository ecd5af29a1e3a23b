import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { fromUint8Array, toUint8Array } from "js-base64";
import { NewerWork, readWork, type Work } from "./work";

const marker = "#work=";

/** A link that unpacks to more than this is cut short, and so counts as damaged. */
const largestWork = 8 << 20;

/** Chromium opens no longer address. */
const longestLink = 2 << 20;

/** Nobody would expect a link to tell of the history, or of a save that is not on show. The rest is of use only in this browser. */
export const sharedPart = (work: Work): Work => ({
  ...work,
  history: { undo: [], redo: [] },
  save: work.character.saved ? work.save : undefined,
  folder: undefined,
  link: undefined,
});

/** FNV-1a. It has only to tell one reader's links apart. */
function digestOf(bytes: Uint8Array): string {
  return `${bytes.length}-${bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0}`;
}

export function linkTo(work: Work): string {
  const json = strToU8(JSON.stringify(sharedPart(work)));
  const packed = json.length <= largestWork && fromUint8Array(deflateSync(json, { level: 9 }), true);
  const link = packed && location.href.replace(/#.*/, "") + marker + packed;
  if (!link || link.length > longestLink)
    throw new Error("These rules are too large for a link. Download them instead.");
  return link;
}

/** The work in the address, if there is any. The address is then cleared, or a reload would undo later changes. */
export function takeLinkedWork(): Work | undefined {
  if (!location.hash.startsWith(marker)) return undefined;
  try {
    // The sentence that the link stood in may have left its full stop or bracket.
    const packed = toUint8Array(/^[\w-]*/.exec(location.hash.slice(marker.length))?.[0] ?? "");
    const json = inflateSync(packed, { out: new Uint8Array(largestWork) });
    const work = { ...sharedPart(readWork(JSON.parse(strFromU8(json)))), link: digestOf(packed) };
    history.replaceState(null, "", location.pathname + location.search);
    return work;
  } catch (cause) {
    const why =
      cause instanceof NewerWork
        ? "That link was made by a newer workbench. Reload the page to get that one"
        : "That link is damaged or cut short. Ask for it again";
    throw new Error(`${why}; your own work is untouched.`, { cause });
  }
}
