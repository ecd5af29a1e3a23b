// Keeps the open project and its folder on the disk alike, in browsers that let a page write there.
import { batch, computed, signal } from "@preact/signals";
import { openDB, type IDBPDatabase } from "idb";
import { deleteFile, startFromFile } from "./arrange-files";
import { bytesOf, readContent, type Content, type Files } from "./content";
import { draftOf, sync } from "./drafts";
import { mergeContent } from "./merge";
import { announce, messageOf, notify, notifyOfError } from "./notices";
import { entryOf, openFiles, openRules } from "./open-files";
import { baseName, rootOf, unusedPath, within } from "./paths";
import { addProject, isGame, project, setWork, work } from "./projects";
import { leftOutText, readFiles, readFolder, type Chosen } from "./read-files";
import { editFile, files, original } from "./rules";
import { alike } from "./work";

const access = { mode: "readwrite" } as const;

type Folder = FileSystemDirectoryHandle &
  Record<"queryPermission" | "requestPermission", (asked: typeof access) => Promise<PermissionState>>;

declare const showDirectoryPicker: (asked: typeof access) => Promise<Folder>;

export const canLinkFolders = "showDirectoryPicker" in window;

interface Link {
  /** A copy of the project has the same key in its work, and must not write to the folder as well. */
  project: string;
  folder: Folder;
  /** What stands for the folder in the project's paths. */
  root: string;
  /** The files as they were when the two last agreed. */
  agreed: Files;
}

let opened: Promise<IDBPDatabase<{ links: { key: string; value: Link } }>> | undefined;

const links = () =>
  (opened ??= openDB("statwright-folders", undefined, { upgrade: (made) => void made.createObjectStore("links") }));

interface State {
  project: string;
  folder: Folder;
  /** Why the two are not being kept alike. */
  trouble?: string;
}

const latest = signal<State | undefined>(undefined);

export const linked = computed(() =>
  work.value.folder && latest.value?.project === project.value ? latest.value : undefined,
);

async function listing(folder: FileSystemDirectoryHandle, root: string): Promise<Chosen[]> {
  const chosen: Chosen[] = [];
  for await (const [name, entry] of folder.entries()) {
    if (entry.kind === "file") chosen.push({ path: root + name, file: () => entry.getFile() });
    else if (name !== ".git" && name !== "node_modules") chosen.push(...(await listing(entry, `${root}${name}/`)));
  }
  return chosen;
}

async function contentIn(folder: FileSystemDirectoryHandle, name: string): Promise<Content | undefined> {
  try {
    return await readContent(await (await folder.getFileHandle(name)).getFile());
  } catch (error) {
    if (error instanceof DOMException && error.name === "NotFoundError") return undefined;
    throw error;
  }
}

/** Another program may have saved the file since it was read, and a page cannot lock it, so this looks once more. */
async function replace({ folder, root }: Link, path: string, read?: Content, content?: Content): Promise<void> {
  let parent: FileSystemDirectoryHandle = folder;
  for (const name of within(root, path).split("/").slice(0, -1))
    parent = await parent.getDirectoryHandle(name, { create: true });
  if (!alike(await contentIn(parent, baseName(path)), read))
    throw new Error(`The disk has another version of ${within(root, path)}.`);
  if (content === undefined) return parent.removeEntry(baseName(path));
  const stream = await (await parent.getFileHandle(baseName(path), { create: true })).createWritable();
  await stream.write(bytesOf(content));
  await stream.close();
}

/** Both sides' changes. Where they clash the page's stands, and the disk's file is kept beside it. */
function joined(agreed: Files, mine: Files, disk: Files) {
  const paths = Object.keys({ ...agreed, ...mine, ...disk });
  const all: Files = {};
  const besides: string[] = [];
  for (const path of paths) {
    const { content, clashed } = mergeContent(agreed[path], mine[path], disk[path]);
    // A change outweighs a deletion.
    const kept = clashed ? (mine[path] ?? disk[path]) : content;
    if (kept !== undefined) all[path] = kept;
    if (!clashed || mine[path] === undefined || disk[path] === undefined) continue;
    const beside = unusedPath(path, paths, ", from the disk");
    all[beside] = disk[path];
    besides.push(beside);
  }
  return { all, besides };
}

/** Makes the project's files these. */
function takeIn(all: Files): void {
  const mine = files.peek();
  const first = original.peek()?.entry ?? "";
  const isRenamed = (path: string) => !Object.hasOwn(mine, path) && alike(all[path], mine[first]);
  const entry = Object.hasOwn(all, first) ? first : Object.keys(all).find(isRenamed);
  // That is more likely a disk that has gone, or a checkout under way, than a wish to lose the game.
  if (!entry) throw new Error(`${baseName(first)}, which the rules start from, is no longer in it.`);
  batch(() => {
    for (const path of Object.keys(mine)) if (!Object.hasOwn(all, path)) deleteFile(path);
    for (const [path, content] of Object.entries(all)) if (!alike(mine[path], content)) editFile(path, content);
    if (entry !== first) startFromFile(entry);
  });
}

async function exchange(key: string, link: Link): Promise<void> {
  const { project: id, folder, root } = link;
  if ((await folder.queryPermission(access)) !== "granted") throw new Error("The browser needs your permission again.");
  const { files: disk, tooLarge } = await readFolder(await listing(folder, root), { ...link.agreed, ...files.peek() });
  if (tooLarge.some((path) => Object.hasOwn(files.peek(), path))) throw new Error(leftOutText(tooLarge) || "");

  // Another tab may have written last, and this one's older files must not pass for a change.
  await sync(id);
  const { base, now } = draftOf(id);
  if (project.peek() !== id || base !== now || now?.folder !== key) return;
  const { all, besides } = joined(link.agreed, files.peek(), disk);
  takeIn(all);
  if (besides.length > 0) {
    announce({
      text: `A file was changed both here and on the disk. The other version is kept as "${besides.map(baseName).join('", "')}".`,
      bad: true,
      holds: () => besides.some((path) => Object.hasOwn(files.value, path)),
    });
  }
  if (alike(all, link.agreed) && alike(all, disk)) return;
  await sync(id);

  // The project now has all that was read, so a later change on the disk starts from that.
  const agreed = { ...disk };
  const paths = Object.keys({ ...disk, ...all });
  try {
    // Deletions go first, since on some disks a name in another case is the same file.
    for (const path of paths.toSorted((a, b) => Number(a in all) - Number(b in all))) {
      const content = all[path];
      if (!alike(content, disk[path])) await replace(link, path, disk[path], content);
      if (content === undefined) Reflect.deleteProperty(agreed, path);
      else agreed[path] = content;
    }
  } finally {
    await (await links()).put("links", { ...link, agreed }, key);
  }
}

/** One tab at a time reads and writes a folder. */
const withLink = (key: string, task: (link?: Link) => Promise<void>) =>
  navigator.locks.request(`statwright folder ${key}`, async () => task(await (await links()).get("links", key)));

async function keepAlike(): Promise<void> {
  const [id, key] = [project.peek(), work.peek().folder];
  if (!key) return;
  await withLink(key, async (link) => {
    if (link?.project !== id) return void (latest.value = undefined);
    const trouble = await exchange(key, link).then(() => undefined, messageOf);
    if (!linked.peek() || linked.peek()?.trouble !== trouble)
      latest.value = { project: id, folder: link.folder, trouble };
  });
}

async function linkOpenProject(folder: Folder, root: string, agreed: Files): Promise<void> {
  const [id, key] = [project.value, crypto.randomUUID()];
  await (await links()).put("links", { project: id, folder, root, agreed }, key);
  if (project.value === id) setWork({ folder: key });
}

const pickFolder = () =>
  showDirectoryPicker(access).catch((error: unknown) => {
    if (error instanceof DOMException && error.name === "AbortError") return undefined;
    throw error;
  });

export async function openFolder(): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  for (const link of await (await links()).getAll("links")) {
    if (draftOf(link.project).now?.folder && (await folder.isSameEntry(link.folder))) {
      project.value = link.project;
      return;
    }
  }
  const root = `${folder.name}/`;
  const { files: found, leftOut } = await readFiles(await listing(folder, root));
  const entry = entryOf(found);
  if (!entry) return openFiles(found);
  openRules(found, entry);
  await linkOpenProject(folder, root, { ...found });
  if (leftOut) notify(leftOut, true);
}

/** The folder must have no rules of its own yet, or this would mix two games. */
export async function saveToFolder(): Promise<void> {
  const folder = await pickFolder();
  const [id, from] = [project.value, original.value];
  if (!folder || !from) return;
  const root = rootOf(files.value);
  const { files: found } = await readFolder(await listing(folder, root), files.value);
  const other = Object.keys(found).find((path) => !alike(found[path], files.value[path]));
  if (other) throw new Error(`${folder.name} already has ${within(root, other)}. Choose an empty folder.`);
  if (project.value !== id) return;
  unlinkFolder();
  if (isGame(id)) addProject(folder.name, { ...work.value, own: { files: from.files, entry: from.entry } });
  await linkOpenProject(folder, root, {});
}

/** Does not wait for the folder, which may be busy until after another project is opened. */
export function unlinkFolder(): void {
  const [id, key] = [project.value, work.value.folder];
  if (!key) return;
  setWork({ folder: undefined });
  withLink(key, async (link) => {
    if (link?.project === id) await (await links()).delete("links", key);
  }).catch(notifyOfError);
}

export async function renameLink(key: string | undefined, from: string, to: string): Promise<void> {
  if (!key) return;
  await withLink(key, async (link) => {
    if (link?.project === from) await (await links()).put("links", { ...link, project: to }, key);
  });
}

export async function reconnect(): Promise<void> {
  await linked.value?.folder.requestPermission(access);
  await keepAlike();
}

const shortestRestMs = 1000;
const typingPauseMs = 300;

export function followFolder(): void {
  if (!canLinkFolders) return;
  let timer: number | undefined;
  const soon = (delayMs: number) => {
    clearTimeout(timer);
    timer = window.setTimeout(() => void round(), delayMs);
  };
  // A large folder is looked through less often, so that it never takes much of the time.
  const round = async () => {
    const start = performance.now();
    await keepAlike().catch(notifyOfError);
    if (work.peek().folder) soon(Math.max(shortestRestMs, 5 * (performance.now() - start)));
  };
  const key = computed(() => work.value.folder);
  computed(() => [project.value, key.value, files.value]).subscribe(() => soon(typingPauseMs));
  addEventListener("focus", () => soon(0));
}
