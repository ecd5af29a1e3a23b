import * as c from "./generated/c.js";
import { string } from "./layout.js";
import { printLine } from "./lines.js";
import { Native, type WasmSource } from "./native.js";
import { Rules } from "./rules.js";
import type { Command, Progress, Reply, Request } from "./tools.js";
import type { Line } from "./values.js";

export interface RulesOptions {
  /** Path to text or bytes: all the rules files and sheets that can be read. Bundled packs need no entry here. */
  files?: Record<string, string | Uint8Array>;
  /** Rules read only inside the entry file's folder, and these. `""` allows every relative path among `files`. */
  folders?: string[];
  /** "@2024-04-30", "+hard_mode" or both. By default, every revision and no variant. */
  selection?: string;
  /** A gettext .po file. Labels, docs and reasons are then in its language. */
  translation?: string | Uint8Array;
}

/** Give false to cancel. */
export type OnProgress = (progress: Progress) => boolean | undefined;

function toBase64(bytes: Uint8Array): string {
  const mostArguments = 8192;
  let binary = "";
  for (let at = 0; at < bytes.length; at += mostArguments) {
    binary += String.fromCharCode(...bytes.subarray(at, at + mostArguments));
  }
  return btoa(binary);
}

/** Looks at the holder's own value, since Node's Buffer has been through its `toJSON` by now. */
function withBytes(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const given = this[key];
  return given instanceof Uint8Array ? { base64: toBase64(given) } : value;
}

/** Starts an engine. By default its code is read from the package, in a browser and in Node alike. */
export async function loadEngine(wasm?: WasmSource): Promise<Engine> {
  // This is both the path from here and the name that the package exports. So a bundler that has moved this code, as
  // Vite's dev server does, still finds the file.
  return new Engine(await Native.load(wasm ?? new URL("statwright/statwright.wasm", import.meta.url)));
}

export class Engine {
  readonly version: { release: string; abi: number; save: number; numerics: number };

  private readCallback: number;
  private progressCallback: number;
  private files = new Map<string, string | Uint8Array>();
  private onProgress?: OnProgress;

  /** @internal */
  constructor(private native: Native) {
    this.version = c.versions.read(native, native.c._sw_version());
    this.readCallback = native.functionPointer((_user, path, inPack, bytes) => {
      const content = this.read(native.text(path), inPack !== 0);
      if (content !== undefined) native.string(content, bytes);
      return Number(content !== undefined);
    }, c.readFn);
    this.progressCallback = native.functionPointer(
      (_user, doing, done, total) => Number(this.onProgress?.({ doing: native.text(doing), done, total }) !== false),
      c.progressFn,
    );
  }

  /** Rules from their text. `parseRules("use NAME")` gives a bundled pack. */
  parseRules(text: string, options: RulesOptions = {}): Rules {
    return this.rules("_sw_rules_parse", text, options);
  }

  /** Rules from one of `files`, or from a folder among them that has a pack.stat. */
  loadRules(path: string, options: RulesOptions): Rules {
    return this.rules("_sw_rules_load", path, options);
  }

  /** A line of an explanation or a tooltip, and all below it, as indented text with their places in the rules. */
  print(line: Line): string {
    return printLine(this.native, line);
  }

  /** Any command of the command line. It runs to its end before this returns, so give long work to a worker. */
  tools<C extends Command>(request: Request<C>, onProgress?: OnProgress): Reply<C> {
    const { native } = this;
    const outer = this.onProgress;
    // An exception must not pass through the engine's frames, so it cancels the work and is thrown afterwards.
    const thrown: unknown[] = [];
    this.onProgress = (progress) => {
      try {
        return thrown.length === 0 && onProgress?.(progress);
      } catch (error) {
        thrown.push(error);
        return false;
      }
    };
    const reply = native.scope(() => {
      const options = native.lend(c.toolsOptions, {
        size: c.toolsOptions.size,
        threads: 1,
        progress: this.progressCallback,
      });
      return native.c._sw_tools_call(native.string(JSON.stringify(request, withBytes)), options);
    });
    this.onProgress = outer;
    if (reply === 0) throw new RangeError("the engine is out of memory");
    const text = native.terminatedText(reply);
    native.c._sw_tools_free(reply);
    if (thrown.length > 0) throw thrown[0];
    return JSON.parse(text) as Reply<C>;
  }

  private rules(load: "_sw_rules_parse" | "_sw_rules_load", source: string, given: RulesOptions): Rules {
    const { native } = this;
    const { files = {}, folders = [], selection, translation } = given;
    this.files = new Map(Object.entries(files));
    const address = native.scope(() => {
      const [first, folderCount] = native.lendList(string, folders);
      const options = {
        size: c.loadOptions.size,
        selection,
        translation,
        folders: first,
        folderCount,
        read: this.readCallback,
      };
      return native.c[load](native.string(source), native.lend(c.loadOptions, options));
    });
    this.files.clear();
    return new Rules(native, address);
  }

  private read(path: string, inPack: boolean): string | Uint8Array | undefined {
    if (this.files.has(path) || !inPack) return this.files.get(path);
    const [pack = ""] = path.split("/");
    return this.tools({ command: "new", folder: pack, from: pack }).files?.[path];
  }
}
