/**
 * A cell's bins, packed without loss into 32-bit words. Over many steps the instances drift so far apart that most bins
 * hold one value, and that takes one word here, against seven for a key and three sums.
 *
 * A bin's first word has its form in the low 2 bits, then 12 bits of its key's distance from the key before (or from 0),
 * then 18 bits that the form explains. Offsets from an f32 are whole multiples of 2⁻¹⁷, and are kept as those multiples.
 */

const FORM = {
  /** A lone value, whose offset is in the 18 bits. */
  one: 0,
  /** They hold a count of 8 bits and the top of Σ offset². Σ offset and the rest of Σ offset² follow, a word each. */
  few: 1,
  /** The count and the two sums follow as f64. */
  any: 2,
  /** No bin: its upper 30 bits are a signed distance that is added to the key. */
  skip: 3,
} as const;
const WORDS_OF_FORM = Uint8Array.of(1, 3, 7, 1);
/** Of a skip and the longest form. */
export const MOST_WORDS = 8;
const GAPS = 1 << 12;
const GAP_MASK = (GAPS - 1) << 2;
const REST_SHIFT = 14;
const UNITS = 2 ** 17;
const WORD = 2 ** 32;

/** A bin's sums, and the same bytes as words. */
const held = new Float64Array(3);
const heldWords = new Int32Array(held.buffer);

/** Unpacked, in ascending order. */
export interface Bins {
  keys: Int32Array;
  /** For each bin: the count, Σ offset and Σ offset², with offsets in (0, 1]. */
  sums: Float64Array;
}

export function emptyBins(room: number): Bins {
  return { keys: new Int32Array(room), sums: new Float64Array(3 * room) };
}

function readSums(words: Int32Array, at: number, into: Float64Array, to: number): void {
  const form = words[at] & 3;
  const rest = words[at] >>> REST_SHIFT;
  if (form === FORM.one) {
    into[to] = 1;
    into[to + 1] = rest / UNITS;
    into[to + 2] = (rest / UNITS) * (rest / UNITS);
  } else if (form === FORM.few) {
    into[to] = rest & 255;
    into[to + 1] = words[at + 1] / UNITS;
    into[to + 2] = ((rest >> 8) * WORD + (words[at + 2] >>> 0)) / (UNITS * UNITS);
  } else {
    for (let k = 0; k < 6; k++) heldWords[k] = words[at + 1 + k];
    for (let k = 0; k < 3; k++) into[to + k] = held[k];
  }
}

/** Unpacks the words from `first` up to `end`, and gives the number of bins. There are no more bins than words. */
export function unpackBins(words: Int32Array, first: number, end: number, { keys, sums }: Bins): number {
  let length = 0;
  for (let at = first, key = 0; at < end; at += WORDS_OF_FORM[words[at] & 3]) {
    if ((words[at] & 3) === FORM.skip) {
      key += words[at] >> 2;
      continue;
    }
    key += (words[at] & GAP_MASK) >> 2;
    keys[length] = key;
    readSums(words, at, sums, 3 * length++);
  }
  return length;
}

/** Writes one cell's bins from `at` on, where there must be room. */
export class BinWriter {
  private key = 0;

  constructor(
    private readonly words: Int32Array,
    public at: number,
  ) {}

  /** The bins from `first` up to `end`. */
  putAll({ keys, sums }: Bins, first: number, end: number): void {
    for (let bin = first; bin < end; bin++) this.put(keys[bin], sums, 3 * bin);
  }

  /** The sum of packed bins and the first `length` of `added`. Those that gain nothing are copied as they are. */
  putMerged(from: Int32Array, first: number, end: number, added: Bins, length: number): void {
    const { keys, sums } = added;
    let bin = 0;
    for (let at = first, key = 0; at < end; at += WORDS_OF_FORM[from[at] & 3]) {
      const word = from[at];
      if ((word & 3) === FORM.skip) {
        key += word >> 2;
        continue;
      }
      key += (word & GAP_MASK) >> 2;
      for (; bin < length && keys[bin] < key; bin++) this.put(keys[bin], sums, 3 * bin);
      if (bin < length && keys[bin] === key) {
        readSums(from, at, held, 0);
        for (let k = 0; k < 3; k++) held[k] += sums[3 * bin + k];
        this.put(keys[bin++], held, 0);
      } else {
        this.begin(key, word & ~GAP_MASK);
        for (let k = 1; k < WORDS_OF_FORM[word & 3]; k++) this.words[this.at++] = from[at + k];
      }
    }
    this.putAll(added, bin, length);
  }

  private put(key: number, sums: Float64Array, from: number): void {
    const count = sums[from];
    const sum = sums[from + 1] * UNITS;
    const squares = sums[from + 2] * (UNITS * UNITS);
    if (count === 1 && sum === (sum & (2 * UNITS - 1)) && squares === sum * sum) {
      this.begin(key, FORM.one | (sum << REST_SHIFT));
      return;
    }
    const top = Math.floor(squares / WORD) & 1023;
    const bottom = squares >>> 0;
    if (count === (count & 255) && sum === (sum | 0) && squares === top * WORD + bottom) {
      this.begin(key, FORM.few | ((count | (top << 8)) << REST_SHIFT));
      this.words[this.at++] = sum;
      this.words[this.at++] = bottom;
      return;
    }
    this.begin(key, FORM.any);
    for (let k = 0; k < 3; k++) held[k] = sums[from + k];
    for (let k = 0; k < 6; k++) this.words[this.at++] = heldWords[k];
  }

  private begin(key: number, word: number): void {
    const gap = key - this.key;
    const isNear = gap >= 0 && gap < GAPS;
    if (!isNear) this.words[this.at++] = FORM.skip | (gap << 2);
    this.words[this.at++] = isNear ? word | (gap << 2) : word;
    this.key = key;
  }
}
