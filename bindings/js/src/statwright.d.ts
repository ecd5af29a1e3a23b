// The loader that Emscripten writes. Arguments follow the wasm32 C ABI: a 64-bit integer is a bigint, a bool is 0 or 1,
// and an sw_string is passed by its address.

export type Word = number | bigint;

export interface Module {
  HEAPU8: Uint8Array;
  addFunction(callback: (...words: number[]) => number, signature: string): number;
  [cFunction: `_${string}`]: (...words: Word[]) => Word;
}

export default function createModule(options: {
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): object;
}): Promise<Module>;
