// The loader that Emscripten writes.
import type { Calls } from "./generated/c.js";

export interface Module extends Calls {
  HEAPU8: Uint8Array;
  addFunction(callback: (...words: number[]) => number, signature: string): number;
}

export default function createModule(options: {
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): object;
}): Promise<Module>;
