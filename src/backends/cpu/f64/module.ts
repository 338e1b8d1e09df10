/** The kernels of `assembly/f64`, each time with a memory of their own. Arguments that name arrays are addresses. */
import encoded from "../../../../build/f64.base64?raw";

type Product = (rows: number, starts: number, columns: number, values: number, x: number, into: number) => void;

export interface F64Kernels {
  memory: WebAssembly.Memory;
  multiply: Product;
  addTransposed: Product;
  heavyBall(x: number, move: number, g: number, length: number, step: number, momentum: number): void;
  subtract(r: number, b: number, length: number): number;
  arnoldiOnStack(
    entries: number,
    run: number,
    k: number,
    steps: number,
    symmetric: boolean,
    noise: number,
    basis: number,
    pooled: number,
  ): number;
}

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
