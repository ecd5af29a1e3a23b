// A file's bytes, in the form that the engine takes and JSON can hold. Only the engine decides what they mean.
import { fromUint8Array, toUint8Array } from "js-base64";

/** A string stands for its UTF-8, and keeps any byte-order mark as its first character. */
export type Content = string | { base64: string };
export type Files = Record<string, Content>;

const mark = "\uFEFF";

function decoded(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export const contentOf = (bytes: Uint8Array): Content => decoded(bytes, "utf-8") ?? { base64: fromUint8Array(bytes) };

export const readContent = async (file: Blob) => contentOf(new Uint8Array(await file.arrayBuffer()));

export const bytesOf = (content: Content) =>
  new Uint8Array(typeof content === "string" ? new TextEncoder().encode(content) : toUint8Array(content.base64));

function read(content: Content): { encoding: string; whole?: string } {
  if (typeof content === "string") return { encoding: "utf-8", whole: content };
  const bytes = bytesOf(content);
  const encoding = bytes[0] === 0xff ? "utf-16le" : "utf-16be";
  const whole = decoded(bytes, encoding);
  return { encoding, whole: whole?.startsWith(mark) ? whole : undefined };
}

/** Whether it is UTF-8, or UTF-16 with its mark, so that its text can be written back without harm. */
export const isEditable = (content: Content) => read(content).whole !== undefined;

/** With no mark, and "\n" at the end of each line. Where it is not editable, the unknown bytes are U+FFFD. */
export const textOf = (content: Content) =>
  (read(content).whole ?? new TextDecoder().decode(bytesOf(content))).replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

/** An editable file with its text changed, and all else as it was. */
export const rewritten = (content: Content, change: (text: string) => string) =>
  encodeLike(content, change(read(content).whole?.replace(/^\uFEFF/, "") ?? ""));

export function lineEndOf(content: Content): string | undefined {
  const { whole } = read(content);
  return ["\r\n", "\n", "\r"].find((end) => whole?.includes(end));
}

/** The text in the encoding of an editable file, and with its mark. */
export function encodeLike(content: Content, text: string): Content {
  const { encoding, whole } = read(content);
  const marked = whole?.startsWith(mark) ? mark + text : text;
  if (encoding === "utf-8") return marked;
  const units = new DataView(new ArrayBuffer(2 * marked.length));
  for (let at = 0; at < marked.length; ++at) units.setUint16(2 * at, marked.charCodeAt(at), encoding === "utf-16le");
  return contentOf(new Uint8Array(units.buffer));
}
