import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { addProject } from "./projects";
import { readWork, type Texts } from "./work";

const largestFile = 4 << 20;

const isRulesFile = (path: string) => /\.(stat|csv)$/i.test(path) && !/(^|\/)(\.|__MACOSX\/)/.test(path);

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

function checkSize(path: string, size: number): true {
  if (size > largestFile)
    throw new Error(`${path} is larger than ${largestFile >> 20} MB, too large for the workbench.`);
  return true;
}

function decode(path: string, bytes: Uint8Array): [string, string] {
  const text = strFromU8(bytes);
  if (text.includes("\uFFFD")) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8, and open it again.`);
  return [path, text];
}

async function unpack(file: File): Promise<[string, string][]> {
  const path = file.webkitRelativePath || file.name;
  if (isRulesFile(path)) {
    checkSize(path, file.size);
    return [decode(path, new Uint8Array(await file.arrayBuffer()))];
  }
  if (file.webkitRelativePath || !/\.zip$/i.test(path)) return [];
  const unzipped = unzipSync(new Uint8Array(await file.arrayBuffer()), {
    filter: ({ name, originalSize }) => isRulesFile(name) && checkSize(name, originalSize),
  });
  return Object.entries(unzipped).map(([name, bytes]) => decode(name, bytes));
}

/** The rules files and sheets among those chosen, and inside chosen zip files. */
export async function readFiles(chosen: File[]): Promise<Texts> {
  const files = (await Promise.all(chosen.map(unpack))).flat();
  if (files.length === 0) throw new Error("There is no .stat or .csv file among those.");
  return Object.fromEntries(files);
}

/** The outermost pack.stat, or else the first rules file that no other file names. */
function entryOf(files: Texts): string | undefined {
  const depth = (path: string) => path.split("/").length;
  const paths = Object.keys(files)
    .filter((path) => path.endsWith(".stat"))
    .sort((a, b) => depth(a) - depth(b) || a.localeCompare(b));
  const isUsed = (path: string) => Object.values(files).some((text) => text.includes(`${baseName(path)}"`));
  return paths.find((path) => baseName(path) === "pack.stat") ?? paths.find((path) => !isUsed(path)) ?? paths[0];
}

export function openFiles(files: Texts): void {
  const entry = entryOf(files);
  if (!entry) throw new Error("A sheet needs a .stat file to read it. To add one to these rules, use Add files.");
  const pack = baseName(entry.replace(/\/pack\.stat$|\.stat$/, ""));
  addProject(pack, readWork({ pack, own: { files, entry }, view: "rules" }));
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One file as itself, and several as a zip file. */
export function downloadFiles(title: string, files: Texts): void {
  const entries = Object.entries(files);
  const [only] = entries;
  if (only && entries.length === 1) return download(baseName(only[0]), only[1]);
  download(`${title}.zip`, zipSync(Object.fromEntries(entries.map(([path, text]) => [path, strToU8(text)]))));
}
