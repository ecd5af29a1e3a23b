// Files into a new project, and a project's files out again.
import { zipSync } from "fflate";
import { ask, errorsOf } from "../engine/ask";
import { counted } from "../ui/format";
import { askUser } from "../ui/question";
import { bytesOf, type Files } from "./content";
import { notify } from "./notices";
import { baseName, isRules, isSheet, pathsAskedFor, placedAsAsked } from "./paths";
import { addProject } from "./projects";
import { readWork } from "./work";

/** The outermost pack.stat, or else the first rules file that no other file names. */
export function entryOf(files: Files): string | undefined {
  const depth = (path: string) => path.split("/").length;
  const paths = Object.keys(files)
    .filter(isRules)
    .sort((a, b) => depth(a) - depth(b) || a.localeCompare(b));
  const used = new Set(pathsAskedFor(files).map(baseName));
  return (
    paths.find((path) => baseName(path) === "pack.stat") ?? paths.find((path) => !used.has(baseName(path))) ?? paths[0]
  );
}

export function openRules(files: Files, entry: string): void {
  const pack = baseName(entry.replace(/\/pack\.stat$|\.stat$/i, ""));
  addProject(pack, readWork({ pack, own: { files, entry }, view: "rules" }));
}

async function importSheets(files: Files, encoding?: "windows-1252"): Promise<void> {
  const sheets = Object.keys(files).filter(isSheet);
  if (sheets.length === 0) throw new Error("A translation needs its rules. Open those, and add it with Add files.");
  const into = /^[^/.]+/.exec(sheets[0] ?? "")?.[0] ?? "my_game";
  const reply = await ask({ command: "import", sheets, into, files, "sheets-in": encoding });
  const told = ({ file, line, message }: (typeof reply.diagnostics)[number]) =>
    (line > 0 ? `${baseName(file)}, line ${line}: ` : "") + message;
  const [error] = errorsOf(reply);
  if (error && !encoding && error.hint.includes("windows-1252")) {
    const question = `${baseName(error.file)} is not UTF-8. Is it Excel's plain “CSV”, from Western Europe or the Americas?`;
    if ((await askUser(question, ["Yes, read it as Windows-1252"])) === 0) await importSheets(files, "windows-1252");
    return;
  }
  if (!reply.ok) throw new Error(`No game was started. ${error ? `${told(error)}. ${error.hint}` : ""}`);
  openRules(reply.files, `${into}/pack.stat`);
  const warnings = reply.diagnostics.map(told).join("; ");
  notify(`Started from ${counted(sheets.length, "sheet")}. Check the guesses in pack.stat. ${warnings}`, !!warnings);
}

/** Sheets that come without rules get some written for them. */
export async function openFiles(chosen: Files): Promise<void> {
  const files = placedAsAsked(chosen);
  const entry = entryOf(files);
  if (entry) openRules(files, entry);
  else await importSheets(files);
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
