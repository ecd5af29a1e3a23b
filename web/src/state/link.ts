import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { readWork, type Work } from "./work";

const marker = "#work=";

/** A link that unpacks to more than this is cut short, and so counts as damaged. */
const largestWork = 8 << 20;

export function linkTo(work: Work): string {
  const packed = btoa(strFromU8(deflateSync(strToU8(JSON.stringify(work)), { level: 9 }), true));
  const safe = packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return location.href.replace(/#.*/, "") + marker + safe;
}

/** The work in the address, if there is any. The address is then cleared, or a reload would undo later changes. */
export function takeLinkedWork(): Work | undefined {
  if (!location.hash.startsWith(marker)) return undefined;
  const safe = location.hash.slice(marker.length);
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const packed = strToU8(atob(safe.replaceAll("-", "+").replaceAll("_", "/")), true);
    return readWork(JSON.parse(strFromU8(inflateSync(packed, { out: new Uint8Array(largestWork) }))));
  } catch (cause) {
    throw new Error("That link is damaged or cut short. Ask for it again; your own work is untouched.", { cause });
  }
}
