// Paths among a project's files, and the places where one file names another.
import { isEditable, rewritten, textOf, type Files } from "./content";

export const baseName = (path: string) => path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);

/** With its closing slash, or empty. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

export const within = (folder: string, path: string) => (path.startsWith(folder) ? path.slice(folder.length) : path);

export const isSheet = (path: string) => /\.[ct]sv$/i.test(path);
export const isRules = (path: string) => /\.stat$/i.test(path);
export const isTranslation = (path: string) => /\.po$/i.test(path);

/** The outermost folder, if every file is in it. */
export function rootOf(files: Files): string {
  const paths = Object.keys(files);
  const root = /^[^/]*\//.exec(paths[0] ?? "")?.[0] ?? "";
  return paths.every((path) => path.startsWith(root)) ? root : "";
}

export function resolve(folder: string, written: string): string {
  const parts: string[] = [];
  for (const part of (folder + written).split(/[/\\]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

export function relative(folder: string, path: string): string {
  return path.startsWith(folder) ? within(folder, path) : `../${relative(folderOf(folder.slice(0, -1)), path)}`;
}

export function unusedPath(path: string, taken: string[], remark = ""): string {
  const [, stem = path, ending = ""] = /^(.*)(\.[^./]*)$/s.exec(path) ?? [];
  let free = stem + remark + ending;
  for (let copy = 2; taken.includes(free); ++copy) free = `${stem}${remark} ${copy}${ending}`;
  return free;
}

const mention = /\b((?:use|from)\s*")([^"\n]+)(?=")/g;

/** The paths that these files ask for. The engine reads a file whatever its name ends in. */
export const pathsAskedFor = (files: Files) =>
  Object.entries(files)
    .filter(([path]) => !isSheet(path) && !isTranslation(path))
    .flatMap(([path, content]) =>
      [...textOf(content).matchAll(mention)].map(([, , written = ""]) => resolve(folderOf(path), written)),
    );

export const missingPaths = (files: Files) =>
  pathsAskedFor(files).filter((path) => !Object.hasOwn(files, path) && !path.startsWith("../"));

/** A browser does not tell which folder a chosen file came from, so each goes where the others look for it. */
export function placedAsAsked(files: Files): Files {
  const asked = pathsAskedFor(files);
  for (const path of missingPaths(files)) {
    const name = baseName(path);
    if (!Object.hasOwn(files, name) || asked.includes(name) || name === "pack.stat") continue;
    const placed = Object.entries(files).map(([each, content]) => [each === name ? path : each, content] as const);
    return placedAsAsked(Object.fromEntries(placed));
  }
  return files;
}

/** The files with one of them moved, and every mention of a file in `known` still leading to it. */
export function withMove(files: Files, from: string, to: string, known: string[]): Files {
  const moved = (path: string) => (path === from ? to : path);
  const entries = Object.entries(files).map(([path, content]) => {
    const mend = (whole: string, opening: string, written: string) => {
      const target = resolve(folderOf(path), written);
      const isAffected = known.includes(target) && (path === from || target === from);
      return isAffected ? opening + relative(folderOf(moved(path)), moved(target)) : whole;
    };
    const mayMention = !isSheet(path) && !isTranslation(path) && isEditable(content);
    return [moved(path), mayMention ? rewritten(content, (text) => text.replace(mention, mend)) : content] as const;
  });
  return Object.fromEntries(entries);
}
