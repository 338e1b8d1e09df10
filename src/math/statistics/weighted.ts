/**
 * What is kept of weighted instances: power sums of weight × value. These products spread over hundreds of octaves, so a
 * histogram would need a bin for almost every one of them, and only their moments are wanted.
 */
import type { Moments, Wide } from "./wide.js";

/** What is weighed, for each cell: its value, the value's root, and 1 if the value exceeds 1. */
export const QUANTITY = { value: 0, root: 1, aboveOne: 2, length: 3 } as const;

/**
 * With y = weight × quantity / 2^exponent: Σy, Σy², Σy³, and Σy over the *rare* instances alone, whose weight is so
 * small that a plain sample would hardly meet their like.
 */
export const SUM = { exponent: 0, first: 1, second: 2, third: 3, rare: 4, length: 5 } as const;
export const SUMS_PER_CELL = QUANTITY.length * SUM.length;

/** The exponent of sums that have no term yet. */
export const NO_TERMS = -(2 ** 30);

export interface WeightedSums {
  instances: number;
  /** By cell, then quantity. */
  sums: Float64Array;
}

export function emptyWeighted(cells: number): WeightedSums {
  const sums = new Float64Array(SUMS_PER_CELL * cells);
  for (let at = 0; at < sums.length; at += SUM.length) sums[at + SUM.exponent] = NO_TERMS;
  return { instances: 0, sums };
}

export function isRare({ value, exponent }: Wide, rareWeight: number): boolean {
  return value * 2 ** exponent < rareWeight;
}

/** Adds the sums of one quantity to those at `at`. */
export function addSums(into: Float64Array, at: number, part: ArrayLike<number>, from = 0): void {
  const exponent = Math.max(into[at + SUM.exponent], part[from + SUM.exponent]);
  const [kept, added] = [
    factorFor(into[at + SUM.exponent] - exponent),
    factorFor(part[from + SUM.exponent] - exponent),
  ];
  into[at + SUM.exponent] = exponent;
  into[at + SUM.first] = kept * into[at + SUM.first] + added * part[from + SUM.first];
  into[at + SUM.second] = kept * kept * into[at + SUM.second] + added * added * part[from + SUM.second];
  into[at + SUM.third] = kept * kept * kept * into[at + SUM.third] + added * added * added * part[from + SUM.third];
  into[at + SUM.rare] = kept * into[at + SUM.rare] + added * part[from + SUM.rare];
}

const HALVINGS = Float64Array.from({ length: 256 }, (_, octaves) => 2 ** -octaves);

function factorFor(octaves: number): number {
  return -octaves < HALVINGS.length ? HALVINGS[-octaves] : 0;
}

/** Changes neither part. Either may be missing. */
export function plusWeighted(a?: WeightedSums, b?: WeightedSums): WeightedSums | undefined {
  if (!a || !b) return a ?? b;
  const sums = a.sums.slice();
  for (let at = 0; at < sums.length; at += SUM.length) addSums(sums, at, b.sums, at);
  return { instances: a.instances + b.instances, sums };
}

/** The cells of jobs that ran on the same range, one job after the other. */
export function joinedWeighted(parts: WeightedSums[]): WeightedSums {
  const sums = new Float64Array(parts.reduce((length, part) => length + part.sums.length, 0));
  let at = 0;
  for (const part of parts) {
    sums.set(part.sums, at);
    at += part.sums.length;
  }
  return { instances: parts[0].instances, sums };
}

export interface WeightedMoments extends Moments {
  /** The part of the mean that rare instances carry. */
  rare: Wide;
}

export function weightedMoments({ instances, sums }: WeightedSums, cell: number, quantity: number): WeightedMoments {
  const at = SUMS_PER_CELL * cell + SUM.length * quantity;
  const [exponent, first, second, third, rare] = sums.subarray(at, at + SUM.length);
  const mean = first / instances;
  const squares = Math.max(0, second - mean * first);
  const cubes = third - 3 * mean * second + 2 * mean * mean * first;
  return {
    mean: { value: mean, exponent },
    stderr: { value: Math.sqrt(squares / Math.max(1, instances - 1) / instances), exponent },
    skew: squares > 0 ? cubes / squares ** 1.5 : 0,
    rare: { value: rare / instances, exponent },
  };
}
