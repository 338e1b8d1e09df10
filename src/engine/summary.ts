/**
 * What is kept of many instances: a sparse histogram for each *cell* (one measured quantity, such as a method's dist²
 * at one step). A bin is a value's exponent and top six mantissa bits. It holds the count, and the sums of the values'
 * offsets within the bin and of their squares, from which the moments follow. So merging is addition, in any order.
 */
import { plusWeighted, type WeightedSums } from "./weighted.js";

export const BINS_PER_OCTAVE = 64;
/** Magnitudes beyond 2^±OCTAVES fall in the outermost bins. Even their square roots are outside f64. */
export const OCTAVES = 4096;
/** Key k > 0 is the k-th bin up from 2^−OCTAVES, closed at its top; −k is its mirror image; 0 is zero. */
export const MAX_KEY = 2 * OCTAVES * BINS_PER_OCTAVE;

/** Positions within a cell's `extremes`. An offset there has its value's sign, so (key, offset) orders values. */
export const EXTREME = { lowKey: 0, lowOffset: 1, highKey: 2, highOffset: 3, highInstance: 4, length: 5 } as const;

export interface Summary {
  instances: number;
  /** Cell c has the bins from starts[c] up to starts[c + 1], in ascending order. */
  starts: Uint32Array;
  keys: Int32Array;
  /** For each bin: the count, Σ offset and Σ offset², with offsets in (0, 1]. */
  sums: Float64Array;
  extremes: Float64Array;
  /** Of the planted instances that go with these. It is replaced, never changed, so summaries may share it. */
  weighted?: WeightedSums;
}

export function emptySummary(cells: number, bins = 0): Summary {
  return {
    instances: 0,
    starts: new Uint32Array(cells + 1),
    keys: new Int32Array(bins),
    sums: new Float64Array(3 * bins),
    extremes: new Float64Array(EXTREME.length * cells),
  };
}

export function binCount(summary: Summary): number {
  return summary.starts[summary.starts.length - 1];
}

/** Makes room for `bins` bins, keeping the first `kept`. */
function reserveBins(summary: Summary, bins: number, kept = 0): void {
  if (bins <= summary.keys.length) return;
  const { keys, sums } = summary;
  // A short run fills a buffer only once, and would pay for spare room.
  const room = keys.length === 0 ? bins : 2 * bins;
  summary.keys = new Int32Array(room);
  summary.sums = new Float64Array(3 * room);
  summary.keys.set(keys.subarray(0, kept));
  summary.sums.set(sums.subarray(0, 3 * kept));
}

export function copySummary(from: Summary, into: Summary): void {
  const bins = binCount(from);
  reserveBins(into, bins);
  into.instances = from.instances;
  into.starts.set(from.starts);
  into.keys.set(from.keys.subarray(0, bins));
  into.sums.set(from.sums.subarray(0, 3 * bins));
  into.extremes.set(from.extremes);
  into.weighted = from.weighted;
}

/** Adds up summaries, in two buffers that take turns, so that a long run allocates nothing. */
export class SummaryTotal {
  private total: Summary;
  private spare: Summary;

  constructor(private readonly cells: number) {
    this.total = emptySummary(cells);
    this.spare = emptySummary(cells);
  }

  /** The sum so far, valid until the next `add`. */
  get current(): Summary {
    return this.total;
  }

  clear(): void {
    this.total.instances = 0;
    this.total.starts.fill(0);
    this.total.weighted = undefined;
  }

  add(part: Summary): void {
    const { total, spare } = this;
    if (total.instances === 0) {
      copySummary(part, total);
      return;
    }
    reserveBins(spare, binCount(total) + binCount(part));
    for (let cell = 0; cell < this.cells; cell++) spare.starts[cell + 1] = mergeBins(total, part, spare, cell);
    spare.extremes.set(part.extremes);
    widenExtremes(spare.extremes, total.extremes);
    spare.instances = total.instances + part.instances;
    spare.weighted = plusWeighted(total.weighted, part.weighted);
    [this.total, this.spare] = [spare, total];
  }
}

function mergeBins(a: Summary, b: Summary, into: Summary, cell: number): number {
  const { keys: keysA, sums: sumsA } = a;
  const { keys: keysB, sums: sumsB } = b;
  const { keys, sums } = into;
  const endA = a.starts[cell + 1];
  const endB = b.starts[cell + 1];
  let at = into.starts[cell];
  for (let i = a.starts[cell], j = b.starts[cell]; i < endA || j < endB; at++) {
    const keyA = i < endA ? keysA[i] : MAX_KEY + 1;
    const keyB = j < endB ? keysB[j] : MAX_KEY + 1;
    let count = 0;
    let sum = 0;
    let squares = 0;
    if (keyA <= keyB) {
      count = sumsA[3 * i];
      sum = sumsA[3 * i + 1];
      squares = sumsA[3 * i++ + 2];
    }
    if (keyB <= keyA) {
      count += sumsB[3 * j];
      sum += sumsB[3 * j + 1];
      squares += sumsB[3 * j++ + 2];
    }
    keys[at] = Math.min(keyA, keyB);
    sums[3 * at] = count;
    sums[3 * at + 1] = sum;
    sums[3 * at + 2] = squares;
  }
  return at;
}

function widenExtremes(into: Float64Array, other: Float64Array): void {
  for (let at = 0; at < into.length; at += EXTREME.length) {
    const low = at + EXTREME.lowKey;
    const high = at + EXTREME.highKey;
    const lower = other[low] - into[low] || other[low + 1] - into[low + 1];
    if (lower < 0) for (let k = low; k < low + 2; k++) into[k] = other[k];
    // Of equal values the first instance is kept, so that the order of merging does not matter.
    const higher = other[high] - into[high] || other[high + 1] - into[high + 1] || into[high + 2] - other[high + 2];
    if (higher > 0) for (let k = high; k < high + 3; k++) into[k] = other[k];
  }
}
