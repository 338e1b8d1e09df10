/** Runs a routine in f64. It is the reference back end on an instance, the theory on a law, and `solve` on a system. */

import { toNumber } from "../../statistics/wide.js";
import type { Measurement, Space } from "../space.js";
import { scale } from "../space.js";
import type { Step } from "./routine.js";
import { POINT, PRODUCT } from "./routine.js";
import type { Operator } from "./syntax.js";

/** Beyond these a squared length, or a weight, moves into the exponent. */
const [LONGEST, HEAVIEST] = [1e30, 1e50];

export class Interpreter {
  /** Each vector stands for itself times 2 to this power, so that curves may leave the range of f64. */
  private readonly exponents: number[];
  /** Those of the sum that is being made. */
  private readonly terms: Float64Array[] = [];
  private readonly factors: number[] = [];

  /**
   * @param vectors The first ones, which are changed in place. Others are made as they are needed.
   * @param affine Given where F has a constant term, so that vectors must keep their scale. It makes the sums.
   */
  constructor(
    private readonly space: Omit<Space, "start">,
    readonly vectors: Float64Array[],
    private readonly affine?: SumOfThree,
  ) {
    this.exponents = vectors.map(() => 0);
  }

  /** The exponent of the squares that `apply` measures of the point. */
  get exponent(): number {
    return 2 * this.exponents[POINT];
  }

  apply(operator: Operator, from = POINT, into = PRODUCT): Measurement {
    this.exponents[into] = this.exponents[from];
    return this.space.evaluate(this.vectors[from], this.vector(into), operator);
  }

  run({ instructions, weights }: Step): void {
    let first = 0;
    for (const instruction of instructions) {
      if ("operator" in instruction) this.apply(instruction.operator, instruction.from, instruction.into);
      else {
        this.combine(instruction.into, instruction.terms, weights, first);
        first += instruction.terms.length;
      }
    }
  }

  private vector(index: number): Float64Array {
    this.vectors[index] ??= new Float64Array(this.vectors[POINT].length);
    return this.vectors[index];
  }

  private combine(into: number, from: number[], weights: ArrayLike<number>, first: number): void {
    const { exponents, terms, factors } = this;
    const target = this.vector(into);
    if (from.length === 1 && weights[first] === 1) {
      target.set(this.vectors[from[0]]);
      exponents[into] = exponents[from[0]];
      return;
    }
    const exponent = this.affine ? 0 : this.exponentFor(from, weights, first);
    let count = 0;
    for (let k = 0; k < from.length; k++) {
      const [weight, own] = [weights[first + k], exponents[from[k]]];
      if (weight === 0 || own === -Infinity) continue;
      // A long sum is made in several passes, and the first must read the target.
      const at = from[k] === into ? 0 : count;
      terms[count] = terms[at];
      factors[count++] = factors[at];
      terms[at] = this.vectors[from[k]];
      factors[at] = own === exponent ? weight : (toNumber({ value: weight, exponent: own - exponent }) ?? 0);
    }
    const length2 = weightedSum(target, terms, factors, count, this.affine);
    this.space.round?.(target);
    exponents[into] = this.affine ? 0 : length2 === 0 ? -Infinity : exponent;
    if (this.affine || length2 === 0 || (length2 < LONGEST && length2 > 1 / LONGEST)) return;
    const octaves = Math.round(Math.log2(length2) / 2);
    scale(2 ** -octaves, target);
    exponents[into] += octaves;
  }

  /** That of the terms if they share one, as they mostly do, and otherwise that of the heaviest. */
  private exponentFor(from: number[], weights: ArrayLike<number>, first: number): number {
    let shared = Number.NaN;
    let isPlain = true;
    for (let k = 0; k < from.length; k++) {
      const [size, own] = [Math.abs(weights[first + k]), this.exponents[from[k]]];
      if (size === 0 || own === -Infinity) continue;
      isPlain &&= size < HEAVIEST && size > 1 / HEAVIEST && (Number.isNaN(shared) || own === shared);
      shared = own;
    }
    if (isPlain) return shared;
    return Math.round(
      Math.max(...from.map((term, k) => this.exponents[term] + Math.log2(Math.abs(weights[first + k])))),
    );
  }
}

/** target ← Σ factors·terms, three terms to a pass. Gives its squared length. */
function weightedSum(
  target: Float64Array,
  terms: Float64Array[],
  factors: number[],
  count: number,
  own?: SumOfThree,
): number {
  if (count === 0) target.fill(0);
  let length2 = 0;
  for (let k = 0; k < count; ) {
    const [u, a] = k === 0 ? [terms[0], factors[k++]] : [target, 1];
    const [b, v] = k < count ? [factors[k], terms[k]] : [0, u];
    if (k + 1 < count) length2 = (own ?? sumOfThree)(target, a, u, b, v, factors[k + 1], terms[k + 1]);
    else length2 = own ? own(target, a, u, b, v, 0, u) : sumOfTwo(target, a, u, b, v);
    k += 2;
  }
  return length2;
}

type Vector = Float64Array;

function sumOfTwo(target: Vector, a: number, u: Vector, b: number, v: Vector): number {
  let length2 = 0;
  for (let i = 0, length = target.length; i < length; i++) {
    const sum = a * u[i] + b * v[i];
    target[i] = sum;
    length2 += sum * sum;
  }
  return length2;
}

type SumOfThree = typeof sumOfThree;

/** target ← a·u + b·v + c·w. Gives its squared length, which an affine run does not read. */
export function sumOfThree(target: Vector, a: number, u: Vector, b: number, v: Vector, c: number, w: Vector): number {
  let length2 = 0;
  for (let i = 0, length = target.length; i < length; i++) {
    const sum = a * u[i] + b * v[i] + c * w[i];
    target[i] = sum;
    length2 += sum * sum;
  }
  return length2;
}
