// From what was chosen on the disk to the files that rules may read, each with its bytes as they were.
import { unzipSync, type Unzipped } from "fflate";
import { contentOf, type Files } from "./content";
import { baseName, isRules, isSheet, isTranslation, pathsAskedFor } from "./paths";

/** The engine's own limit, so no rules can read a larger one. */
const largestFile = 8 << 20;

export interface Chosen {
  /** It has a folder only if a folder was chosen. */
  path: string;
  file: () => Promise<File>;
}

export const chosenOf = (file: File): Chosen => ({
  path: file.webkitRelativePath || file.name,
  file: () => Promise.resolve(file),
});

interface Offered {
  path: string;
  /** Gives nothing if it is past the limit. */
  read: (limit: number) => Promise<Uint8Array | undefined> | Uint8Array | undefined;
}

const isHidden = (path: string) => /\/\.|^\.[^/]*\/|^\._|(^|\/)(__MACOSX\/|~\$)/.test(path);
const isWorkbook = (path: string) => /\.(xlsx|xlsm|ods|xls)$/i.test(path);
const isWanted = (path: string) => !isHidden(path) && (isRules(path) || isSheet(path) || isTranslation(path));

const offerOf = ({ path, file }: Chosen): Offered => ({
  path,
  async read(limit) {
    const opened = await file();
    return opened.size > limit ? undefined : new Uint8Array(await opened.arrayBuffer());
  },
});

async function offeredBy(chosen: Chosen): Promise<Offered[]> {
  if (!/^[^/]*\.zip$/i.test(chosen.path)) return [offerOf(chosen)];
  const zip = new Uint8Array(await (await chosen.file()).arrayBuffer());
  const offered: Offered[] = [];
  const likely: Unzipped = unzipSync(zip, {
    filter({ name, originalSize }) {
      const unpack = () => likely[name] ?? unzipSync(zip, { filter: (each) => each.name === name })[name];
      offered.push({ path: name, read: (limit) => (originalSize > limit ? undefined : unpack()) });
      return originalSize <= largestFile && isWanted(name);
    },
  });
  return offered;
}

/** The rules files and sheets among those offered, and any other that is `present` or that some file asks for. */
async function gather(offers: Offered[], present: Files) {
  const rest = new Set(offers);
  const files: Files = {};
  const tooLarge: string[] = [];
  for (let before = -1; before !== rest.size;) {
    before = rest.size;
    const asked = new Set(pathsAskedFor({ ...present, ...files }).map(baseName));
    for (const offered of rest) {
      const { path, read } = offered;
      if (!isWanted(path) && !asked.has(baseName(path)) && !Object.hasOwn(present, path)) continue;
      rest.delete(offered);
      if (Object.hasOwn(files, path)) throw new Error(`Two of those files are called ${path}. Choose one at a time.`);
      const bytes = await read(largestFile);
      if (bytes) files[path] = contentOf(bytes);
      else tooLarge.push(path);
    }
  }
  return { files, tooLarge };
}

export const readFolder = (chosen: Chosen[], present: Files) => gather(chosen.map(offerOf), present);

export const leftOutText = (tooLarge: string[]) =>
  tooLarge.length > 0 && `Left out, since rules read no file over ${largestFile >> 20} MiB: ${tooLarge.join(", ")}.`;

/** A workbook becomes sheets, unless it only lies in a folder beside rules. */
export async function readFiles(chosen: Chosen[], present: Files = {}) {
  const offers = (await Promise.all(chosen.map(offeredBy))).flat();
  const { files, tooLarge } = await gather(offers, present);
  const hasRules = Object.keys(files).some(isRules);
  for (const { path, read } of offers) {
    if (!isWorkbook(path) || isHidden(path) || (hasRules && path.includes("/"))) continue;
    const { sheetsOf } = await import("../engine/workbook");
    for (const [name, sheet] of Object.entries(await sheetsOf(path, (await read(Infinity)) ?? new Uint8Array()))) {
      if (Object.hasOwn(files, name)) throw new Error(`${path} would become ${name}, which is among those files too.`);
      files[name] = sheet;
    }
  }
  const leftOut = leftOutText(tooLarge);
  if (Object.keys(files).length === 0)
    throw new Error(leftOut || "There is no .stat file, sheet or workbook among those.");
  return { files, leftOut };
}

async function chosenIn(entry: FileSystemEntry): Promise<Chosen[]> {
  const file = () => new Promise<File>((give, fail) => (entry as FileSystemFileEntry).file(give, fail));
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file }];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const chosen: Chosen[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((give, fail) => reader.readEntries(give, fail));
    if (some.length === 0) return chosen;
    chosen.push(...(await Promise.all(some.map(chosenIn))).flat());
  }
}

/** Must be called during the drop, after which the browser takes the items away. */
export async function chosenByDrop({ items }: DataTransfer): Promise<Chosen[]> {
  const found = Array.from(items).map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? chosenIn(entry) : file ? [chosenOf(file)] : [];
  });
  return (await Promise.all(found)).flat();
}
