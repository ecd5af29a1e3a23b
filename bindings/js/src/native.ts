import type { Calls } from "./generated/c.js";
import { array, type Field } from "./layout.js";
import createModule, { type Module } from "./statwright.js";

/** The engine's code: where to fetch it, its bytes, or the compiled module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

async function read(url: string | URL): Promise<BufferSource> {
  if (String(url).startsWith("file:")) {
    const nodeFiles = "node:fs/promises"; // In a variable, so that bundlers leave it alone.
    const files = (await import(
      /* @vite-ignore */ /* webpackIgnore: true */ nodeFiles
    )) as typeof import("fs/promises");
    return files.readFile(new URL(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${String(url)} could not be fetched (HTTP ${response.status})`);
  return response.arrayBuffer();
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  return WebAssembly.compile(typeof source === "string" || source instanceof URL ? await read(source) : source);
}

/** The WebAssembly instance: its C functions and its memory. */
export class Native {
  readonly c: Calls;
  private cachedView: DataView;
  private temporaries: number[] = [];

  private constructor(private module: Module) {
    this.c = module;
    this.cachedView = new DataView(module.HEAPU8.buffer);
  }

  static async load(source: WasmSource): Promise<Native> {
    const compiled = await compile(source);
    const module = await new Promise<Module>((resolve, reject) => {
      createModule({
        instantiateWasm(imports, receive) {
          WebAssembly.instantiate(compiled, imports).then(receive, reject);
          return {};
        },
      }).then(resolve, reject);
    });
    return new Native(module);
  }

  /** Good until the next call or allocation, which may move the memory. */
  get view(): DataView {
    const { buffer } = this.module.HEAPU8;
    if (this.cachedView.buffer !== buffer) this.cachedView = new DataView(buffer);
    return this.cachedView;
  }

  functionPointer(callback: (...words: number[]) => number, signature: string): number {
    return this.module.addFunction(callback, signature);
  }

  /** Whatever `work` allocates is freed when it ends. */
  scope<T>(work: () => T): T {
    const mark = this.temporaries.length;
    try {
      return work();
    } finally {
      for (const address of this.temporaries.splice(mark)) this.c._free(address);
    }
  }

  /** Zeroed bytes that last until the end of the enclosing scope. */
  allocate(size: number): number {
    const address = this.c._malloc(Math.max(size, 1));
    if (address === 0) throw new RangeError("the engine is out of memory");
    this.temporaries.push(address);
    this.module.HEAPU8.fill(0, address, address + size);
    return address;
  }

  /** Writes an sw_string, and gives its address. */
  string(content: string | Uint8Array | ArrayBuffer, address = this.allocate(8)): number {
    const bytes =
      typeof content === "string"
        ? encoder.encode(content)
        : ArrayBuffer.isView(content)
          ? content
          : new Uint8Array(content);
    const data = this.allocate(bytes.length);
    this.module.HEAPU8.set(bytes, data);
    this.view.setUint32(address, data, true);
    this.view.setUint32(address + 4, bytes.length, true);
    return address;
  }

  u32(address: number): number {
    return this.view.getUint32(address, true);
  }

  u64(address: number): number {
    return Number(this.view.getBigUint64(address, true));
  }

  f64(address: number): number {
    return this.view.getFloat64(address, true);
  }

  /** A copy of the bytes of the sw_string at this address. */
  bytes(address: number): Uint8Array {
    const data = this.u32(address);
    return this.module.HEAPU8.slice(data, data + this.u32(address + 4));
  }

  text(address: number): string {
    return decoder.decode(this.bytes(address));
  }

  terminatedText(data: number): string {
    return decoder.decode(this.module.HEAPU8.subarray(data, this.module.HEAPU8.indexOf(0, data)));
  }

  /** The text of a function that works as snprintf does. */
  written(write: (text: number, capacity: number) => number): string {
    return this.scope(() => {
      const capacity = write(0, 0) + 1;
      const text = this.allocate(capacity);
      write(text, capacity);
      return this.terminatedText(text);
    });
  }

  /** Writes a value that lasts until the end of the enclosing scope, and gives its address. */
  lend<Given>(field: Field<unknown, Given>, value: Given): number {
    const address = this.allocate(field.size);
    field.write(this, address, value);
    return address;
  }

  /** The same for an array. Gives its address and its length. */
  lendList<Given>(item: Field<unknown, Given>, values: readonly Given[]): [number, number] {
    return [this.lend(array(item, values.length), values), values.length];
  }

  list<T>(item: Field<T, never>, first: number, count: number): T[] {
    return Array.from({ length: count }, (_, index) => item.read(this, first + index * item.size));
  }

  /** Follows the `next` pointers of a list. */
  chain<T extends { next: number }>(item: Field<T, never>, first: number): T[] {
    const items: T[] = [];
    for (let address = first; address !== 0;) {
      const read = item.read(this, address);
      items.push(read);
      address = read.next;
    }
    return items;
  }
}
