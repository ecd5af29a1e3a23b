import { zipSync } from "fflate";
import { bytesOf, type Files } from "./content";
import { addProject } from "./projects";
import { baseName, isRules, namesAskedFor } from "./read-files";
import { readWork } from "./work";

/** The outermost pack.stat, or else the first rules file that no other file names. */
function entryOf(files: Files): string | undefined {
  const depth = (path: string) => path.split("/").length;
  const paths = Object.keys(files)
    .filter(isRules)
    .sort((a, b) => depth(a) - depth(b) || a.localeCompare(b));
  const used = namesAskedFor(files);
  return (
    paths.find((path) => baseName(path) === "pack.stat") ?? paths.find((path) => !used.has(baseName(path))) ?? paths[0]
  );
}

export function openFiles(files: Files): void {
  const entry = entryOf(files);
  if (!entry) throw new Error("A sheet needs a .stat file to read it. To add one to these rules, use Add files.");
  const pack = baseName(entry.replace(/\/pack\.stat$|\.stat$/i, ""));
  addProject(pack, readWork({ pack, own: { files, entry }, view: "rules" }));
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One file as itself, and several as a zip file. */
export function downloadFiles(title: string, files: Files): void {
  const entries = Object.entries(files);
  const [only] = entries;
  if (only && entries.length === 1) return download(baseName(only[0]), bytesOf(only[1]));
  download(`${title}.zip`, zipSync(Object.fromEntries(entries.map(([path, content]) => [path, bytesOf(content)]))));
}
