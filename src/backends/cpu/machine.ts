/** One instance of the WebAssembly kernels, with a memory of its own. */
import bytes from "../../../build/kernels.wasm";
import type { Kernels } from "./kernels.js";

/** Bytes in a SIMD vector. */
export const VECTOR = 16;
const PAGE = 65_536;
const CACHE_LINE = 64;

const compiled = new WebAssembly.Module(bytes);

type Operator = Parameters<Kernels["setOperator"]>;

export class Machine {
  readonly kernels = new WebAssembly.Instance(compiled).exports as unknown as Kernels;
  /** All of the memory, so an address is 8 times an index. Valid until the next `allocate`. */
  doubles = new Float64Array(this.buffer);
  private top = this.buffer.byteLength;

  /** Valid until the next `allocate`. */
  get buffer(): ArrayBuffer {
    return this.kernels.memory.buffer;
  }

  /** The address of `size` zeroed bytes. */
  allocate(size: number): number {
    const address = this.top;
    this.top += CACHE_LINE * Math.ceil(size / CACHE_LINE);
    const missing = this.top - this.buffer.byteLength;
    if (missing > 0) {
      this.kernels.memory.grow(Math.ceil(missing / PAGE));
      this.doubles = new Float64Array(this.buffer);
    }
    return address;
  }

  /** The bytes allocated so far. */
  get used(): number {
    return this.top;
  }

  /** Frees all that was allocated since `used` had this value. */
  release(used: number): void {
    new Uint8Array(this.buffer).fill(0, used, this.top);
    this.top = used;
  }

  /** The arguments of the last `setOperator`, for a job that has several. */
  operator: Operator = [0, 0, 0, 0, 0, 0];

  setOperator(...operator: Operator): void {
    this.operator = operator;
    this.kernels.setOperator(...operator);
  }

  vectors(count: number): number {
    return this.allocate(VECTOR * count);
  }

  /** Valid until the next `allocate`. */
  floats(address: number, length: number): Float32Array {
    return new Float32Array(this.buffer, address, length);
  }

  store(data: ArrayBufferView): number {
    const address = this.allocate(data.byteLength);
    new Uint8Array(this.buffer).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
    return address;
  }
}
