/** Puts the records of shaders/reduce/gather.wgsl in the order of their keys, in a time that grows as their number. */
import { emptyBins } from "../../../math/statistics/bins.js";
import { emptySummary, type Summary, setBins } from "../../../math/statistics/summary.js";
import { MAX_KEY } from "../../../math/statistics/wide.js";

/** The struct Bin. Any other record is one value: a tag and an offset. */
export const BIN_WORDS = 6;
export const OFFSET_UNIT = 2 ** -17;
/** A tag has a key's rank among all keys in these bits. */
const RANK_MASK = 0x7fffff;
const RANKS = 2 * MAX_KEY + 1;
const WORD = 2 ** 32;

/** Room for every bin there is, of which only the parts in use take memory. It is all zeros between cells. */
const sums = new Float64Array(3 * RANKS);
/** A bit for each bin in use, and one for each word of those that is not zero. */
const [fine, coarse] = [new Int32Array((RANKS >> 5) + 1), new Int32Array((RANKS >> 10) + 1)];

const lowestBit = (word: number): number => 31 - Math.clz32(word & -word);

/** Cell c has the records from starts[c] up to starts[c + 1]. The summary has their bins, and nothing else. */
export function sortedBins(records: Uint32Array, words: number, starts: Uint32Array): Summary {
  const cells = starts.length - 1;
  const summary = emptySummary(cells, (words + 1) * starts[cells]);
  let sorted = emptyBins(0);
  for (let cell = 0; cell < cells; cell++) {
    const count = starts[cell + 1] - starts[cell];
    if (count > sorted.keys.length) sorted = emptyBins(2 * count);
    let [first, last] = [coarse.length, -1];
    for (let at = words * starts[cell]; at < words * starts[cell + 1]; at += words) {
      const rank = records[at] & RANK_MASK;
      addRecord(records, at, words, 3 * rank);
      fine[rank >> 5] |= 1 << rank;
      coarse[rank >> 10] |= 1 << (rank >> 5);
      first = Math.min(first, rank >> 10);
      last = Math.max(last, rank >> 10);
    }
    setBins(summary, cell, sorted, 0, moveOut(first, last, sorted.keys, sorted.sums));
  }
  return summary;
}

function addRecord(records: Uint32Array, at: number, words: number, to: number): void {
  if (words === BIN_WORDS) {
    sums[to] += records[at + 1];
    sums[to + 1] += (records[at + 2] + records[at + 3] * WORD) * OFFSET_UNIT;
    sums[to + 2] += (records[at + 4] + records[at + 5] * WORD) * (OFFSET_UNIT * OFFSET_UNIT);
  } else {
    const offset = records[at + 1] * OFFSET_UNIT;
    sums[to] += 1;
    sums[to + 1] += offset;
    sums[to + 2] += offset * offset;
  }
}

/** Takes out the bins under these words of `coarse`, in order, and gives their number. */
function moveOut(first: number, last: number, keys: Int32Array, into: Float64Array): number {
  let length = 0;
  for (let high = first; high <= last; high++) {
    for (; coarse[high] !== 0; coarse[high] &= coarse[high] - 1) {
      const word = 32 * high + lowestBit(coarse[high]);
      for (; fine[word] !== 0; fine[word] &= fine[word] - 1, length++) {
        const rank = 32 * word + lowestBit(fine[word]);
        keys[length] = rank - MAX_KEY;
        for (let k = 0; k < 3; k++) {
          into[3 * length + k] = sums[3 * rank + k];
          sums[3 * rank + k] = 0;
        }
      }
    }
  }
  return length;
}
