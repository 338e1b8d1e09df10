/** The kernels of `assembly/f64`, each time with a memory of their own. Arguments that name arrays are addresses. */
import encoded from "../../../../build/f64.base64?raw";

import type * as Exports from "../../../../build/f64.js";

export type F64Kernels = typeof Exports;

const PAGE = 65_536;
let compiled: WebAssembly.Module | undefined;

export function f64Kernels(): F64Kernels {
  compiled ??= new WebAssembly.Module(Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0)));
  return new WebAssembly.Instance(compiled).exports as unknown as F64Kernels;
}

/** Valid until the memory grows again. */
export function bufferOf({ memory }: F64Kernels, bytes: number): ArrayBuffer {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / PAGE));
  return memory.buffer;
}
