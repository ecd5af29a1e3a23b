// From what was chosen on the disk to the files that rules may read, each with its bytes as they were.
import { unzipSync, type Unzipped } from "fflate";
import { contentOf, textOf, type Files } from "./content";

/** The engine's own limit, so no rules can read a larger one. */
const largestFile = 8 << 20;

export const baseName = (path: string) => path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);

export const isSheet = (path: string) => /\.[ct]sv$/i.test(path);
export const isRules = (path: string) => /\.stat$/i.test(path);

/** The base names of the files that these ask for. The engine reads a file whatever its name ends in. */
export const namesAskedFor = (files: Files) =>
  new Set(
    Object.entries(files)
      .filter(([path]) => !isSheet(path))
      .flatMap(([, content]) => [...textOf(content).matchAll(/\b(?:use|from)\s*"([^"\n]+)"/g)])
      .map(([, path = ""]) => baseName(path)),
  );

interface Offered {
  path: string;
  size: number;
  isHidden: boolean;
  read: () => Promise<Uint8Array | undefined> | Uint8Array | undefined;
}

async function offeredBy(file: File): Promise<Offered[]> {
  const path = file.webkitRelativePath || file.name;
  const read = async () => new Uint8Array(await file.arrayBuffer());
  if (file.webkitRelativePath || !/\.zip$/i.test(path)) {
    return [{ path, size: file.size, isHidden: /\/(\.|__MACOSX\/)/.test(path), read }];
  }
  const zip = await read();
  const offered: Offered[] = [];
  const likely: Unzipped = unzipSync(zip, {
    filter({ name, originalSize }) {
      const unpack = () => likely[name] ?? unzipSync(zip, { filter: (each) => each.name === name })[name];
      offered.push({ path: name, size: originalSize, isHidden: /(^|\/)(\.|__MACOSX\/)/.test(name), read: unpack });
      return originalSize <= largestFile && (isRules(name) || isSheet(name));
    },
  });
  return offered;
}

/** The rules files and sheets among those chosen, and any other that they or the `present` files ask for. */
export async function readFiles(chosen: File[], present: Files = {}) {
  const rest = new Set((await Promise.all(chosen.map(offeredBy))).flat());
  const files: Files = {};
  const tooLarge: string[] = [];
  for (let before = -1; before !== rest.size;) {
    before = rest.size;
    const asked = namesAskedFor({ ...present, ...files });
    for (const offered of rest) {
      const { path, size, isHidden, read } = offered;
      if (!asked.has(baseName(path)) && (isHidden || !(isRules(path) || isSheet(path)))) continue;
      rest.delete(offered);
      if (Object.hasOwn(files, path)) throw new Error(`Two of those files are called ${path}. Choose one at a time.`);
      const bytes = size > largestFile ? undefined : await read();
      if (bytes) files[path] = contentOf(bytes);
      else tooLarge.push(path);
    }
  }
  const leftOut =
    tooLarge.length > 0 && `Left out, since rules read no file over ${largestFile >> 20} MiB: ${tooLarge.join(", ")}.`;
  if (Object.keys(files).length === 0) throw new Error(leftOut || "There is no .stat, .csv or .tsv file among those.");
  return { files, leftOut };
}
