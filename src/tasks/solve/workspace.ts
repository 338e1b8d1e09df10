/** The vectors and the sparse matrix of a solve, in WebAssembly's memory, where a loop needs no bounds checks. */

import { bufferOf, f64Kernels } from "../../backends/cpu/f64/module.js";
import type { Matrix, SparseMatrix } from "../../base/matrix.js";
import { sumOfThree } from "../../math/linear/rules/interpreter.js";
import type { Multiply } from "../../math/linear/space.js";

export interface Products {
  multiply: Multiply;
  transposed: Multiply;
}

const SPARE = 4;

export class Workspace {
  /** The point, and the Hamiltonian's gradient. */
  readonly x: Float64Array;
  readonly gradient: Float64Array;
  /** For the first few of the further vectors that a method keeps. */
  readonly spare: Float64Array[];
  /** F(x) = A x − b. */
  readonly r: Float64Array;
  readonly b: Float64Array;
  private readonly kernels = f64Kernels();
  private readonly buffer: ArrayBuffer;
  private used = 0;

  /** The memory is sized once, since growing it would empty every view of it. */
  constructor(rows: number, cols: number, matrix?: Matrix) {
    const sparse = matrix?.kind === "sparse" ? 12 * (matrix.values.length + matrix.rows + matrix.cols + 2) : 0;
    this.buffer = bufferOf(this.kernels, 8 * ((2 + SPARE) * cols + 2 * rows) + sparse);
    this.spare = Array.from({ length: SPARE }, () => this.vector(cols));
    [this.x, this.gradient, this.r, this.b] = [cols, cols, rows, rows].map((length) => this.vector(length));
  }

  readonly sumOfThree: typeof sumOfThree = (target, a, u, b, v, c, w) => {
    if ([target, u, v, w].some(({ buffer }) => buffer !== this.buffer)) return sumOfThree(target, a, u, b, v, c, w);
    this.kernels.sumOfThree(target.byteOffset, a, u.byteOffset, b, v.byteOffset, c, w.byteOffset, target.length);
    return 0;
  };

  /** r ← r − b. Returns its norm. */
  subtractB(): number {
    return this.kernels.subtract(this.r.byteOffset, this.b.byteOffset, this.r.length);
  }

  /** For the matrix that the constructor was given. */
  sparseProducts({ rows, cols, rowStarts, columns, values }: SparseMatrix): Products {
    const [left, right] = [this.vector(rows), this.vector(cols)];
    const [starts, places, entries] = [rowStarts, columns, values].map((array) => this.store(array));
    return {
      multiply: (x, into): void =>
        this.through([x, right], [into, left], (from, to) => {
          this.kernels.multiply(rows, starts, places, entries, from.byteOffset, to.byteOffset);
        }),
      transposed: (x, into): void =>
        this.through([x, left], [into, right], (from, to) => {
          this.kernels.addTransposed(rows, starts, places, entries, from.byteOffset, to.fill(0).byteOffset);
        }),
    };
  }

  /** A vector that lies elsewhere is copied through the spare one beside it. */
  private through(
    input: Float64Array[],
    output: Float64Array[],
    use: (from: Float64Array, to: Float64Array) => void,
  ): void {
    const [from, to] = [input, output].map(([given, spare]) => (given.buffer === this.buffer ? given : spare));
    if (from !== input[0]) from.set(input[0]);
    use(from, to);
    if (to !== output[0]) output[0].set(to);
  }

  private vector(length: number): Float64Array {
    this.used += 8 * length;
    return new Float64Array(this.buffer, this.used - 8 * length, length);
  }

  private store({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const address = this.vector(Math.ceil(byteLength / 8)).byteOffset;
    new Uint8Array(this.buffer, address, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
    return address;
  }
}
