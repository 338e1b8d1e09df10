/**
 * A cell's bins, packed without loss into 32-bit words. Over many steps the instances drift so far apart that most bins
 * hold one value, and that takes one word here, against seven for a key and three sums.
 *
 * A bin's first word has its form in the low 2 bits, then 12 bits of its key's distance from the key before (or from 0),
 * then 18 bits that the form explains. Offsets from an f32 are whole multiples of 2⁻¹⁷, and are kept as those multiples.
 */

// The constants are enums because the bundler writes those into the loops, where it would make a `const` a variable.
enum Form {
  /** A lone value, whose offset is in the 18 bits. */
  One = 0,
  /** They hold a count of 8 bits and the top of Σ offset². Σ offset and the rest of Σ offset² follow, a word each. */
  Few = 1,
  /** The count and the two sums follow as f64. */
  Any = 2,
  /** No bin: its upper 30 bits are a signed distance that is added to the key. */
  Skip = 3,
}
enum Word {
  FormMask = 3,
  GapShift = 2,
  GapMask = (2 ** 12 - 1) << GapShift,
  RestShift = 14,
  Values = 2 ** 32,
}
enum Offset {
  Units = 2 ** 17,
}
enum Key {
  Beyond = 2 ** 28,
}
/** Of a skip and the longest form. */
export const MOST_WORDS = 8;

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

function formOf(word: number): Form {
  return word & Word.FormMask;
}

function gapOf(word: number): number {
  return (word & Word.GapMask) >> Word.GapShift;
}

/** Copies the words that follow a bin's first, and gives their number. */
function copyRest(form: Form, from: Int32Array, first: number, words: Int32Array, at: number): number {
  if (form === Form.One) return 0;
  words[at] = from[first];
  words[at + 1] = from[first + 1];
  if (form === Form.Few) return 2;
  for (let k = 2; k < 6; k++) words[at + k] = from[first + k];
  return 6;
}

/** Unpacks the words from `first` up to `end`, and gives the number of bins. There are no more bins than words. */
export function unpackBins(words: Int32Array, first: number, end: number, { keys, sums }: Bins): number {
  let length = 0;
  for (let at = first, key = 0; at < end; ) {
    const word = words[at];
    if (formOf(word) === Form.Skip) {
      key += word >> Word.GapShift;
      at++;
      continue;
    }
    key += gapOf(word);
    keys[length] = key;
    at = readSums(words, at, sums, 3 * length++);
  }
  return length;
}

/** Reads the sums of the bin at `at`, and gives the place of the next. */
function readSums(words: Int32Array, at: number, into: Float64Array, to: number): number {
  const form = formOf(words[at]);
  const rest = words[at] >>> Word.RestShift;
  if (form === Form.One) {
    into[to] = 1;
    into[to + 1] = rest / Offset.Units;
    into[to + 2] = (rest / Offset.Units) * (rest / Offset.Units);
    return at + 1;
  }
  if (form === Form.Few) {
    into[to] = rest & 255;
    into[to + 1] = words[at + 1] / Offset.Units;
    into[to + 2] = ((rest >> 8) * Word.Values + (words[at + 2] >>> 0)) / (Offset.Units * Offset.Units);
    return at + 3;
  }
  for (let k = 0; k < 6; k++) heldWords[k] = words[at + 1 + k];
  for (let k = 0; k < 3; k++) into[to + k] = held[k];
  return at + 7;
}

/** Writes a bin in its shortest form, and gives the place of the next. `gap` is the first word's part for the key. */
function writeSums(words: Int32Array, at: number, gap: number, count: number, sum: number, squares: number): number {
  const units = sum * Offset.Units;
  const units2 = squares * (Offset.Units * Offset.Units);
  if (count === 1 && units === (units & (2 * Offset.Units - 1)) && units2 === units * units) {
    words[at] = Form.One | gap | (units << Word.RestShift);
    return at + 1;
  }
  const top = (units2 / Word.Values) & 1023;
  const bottom = units2 >>> 0;
  if (count === (count & 255) && units === (units | 0) && units2 === top * Word.Values + bottom) {
    words[at] = Form.Few | gap | ((count | (top << 8)) << Word.RestShift);
    words[at + 1] = units;
    words[at + 2] = bottom;
    return at + 3;
  }
  words[at] = Form.Any | gap;
  held[0] = count;
  held[1] = sum;
  held[2] = squares;
  for (let k = 0; k < 6; k++) words[at + 1 + k] = heldWords[k];
  return at + 7;
}

/** Packs the bins from `first` up to `end` as one cell, from `at` on, where there must be room. Gives the end. */
export function packBins({ keys, sums }: Bins, first: number, end: number, words: Int32Array, at: number): number {
  for (let bin = first, key = 0; bin < end; key = keys[bin++]) {
    let gap = (keys[bin] - key) << Word.GapShift;
    if (gap & ~Word.GapMask) {
      words[at++] = Form.Skip | gap;
      gap = 0;
    }
    at = writeSums(words, at, gap, sums[3 * bin], sums[3 * bin + 1], sums[3 * bin + 2]);
  }
  return at;
}

/** The packed bins of all cells. */
interface Packed {
  starts: Uint32Array;
  words: Int32Array;
}

/** The sums of two bins with the same key. */
const both = new Float64Array(6);

/** Likewise packs the sum of a cell of two summaries. A bin that only one of them has is copied as it is. */
export function mergeBins(one: Packed, other: Packed, cell: number, words: Int32Array, at: number): number {
  const a = one.words;
  const b = other.words;
  const aEnd = one.starts[cell + 1] | 0;
  const bEnd = other.starts[cell + 1] | 0;
  for (let i = one.starts[cell] | 0, j = other.starts[cell] | 0, aKey = 0, bKey = 0, key = 0; i < aEnd || j < bEnd; ) {
    // Most bins are `One` or `Few`, in an order that no processor could foresee. So for those, masks stand in for branches:
    // `aHas` is −1 where a has the next key, `aFew` where its bin is also `Few`, and each is 0 otherwise.
    while (i + 3 < aEnd && j + 3 < bEnd) {
      const aNext = (aKey + gapOf(a[i])) | 0;
      const bNext = (bKey + gapOf(b[j])) | 0;
      const aHas = (aNext - bNext - 1) >> 31;
      const bHas = (bNext - aNext - 1) >> 31;
      const next = (aNext & aHas) | (bNext & bHas);
      const gap = (next - key) << Word.GapShift;
      const aFew = ((a[i] << 31) >> 31) & aHas;
      const bFew = ((b[j] << 31) >> 31) & bHas;
      const aRest = a[i] >>> Word.RestShift;
      const bRest = b[j] >>> Word.RestShift;
      const count = ((aRest & aFew & 255) + (bRest & bFew & 255) - (aHas ^ aFew) - (bHas ^ bFew)) | 0;
      if (((a[i] | b[j]) & Form.Any) | (gap & ~Word.GapMask) | (count >> 8)) break;
      const aLone = aRest & (aHas ^ aFew);
      const bLone = bRest & (bHas ^ bFew);
      const sum = (aLone + bLone + (a[i + 1] & aFew) + (b[j + 1] & bFew)) | 0;
      const bottom = aLone * aLone + bLone * bLone + ((a[i + 2] & aFew) >>> 0) + ((b[j + 2] & bFew) >>> 0);
      const top = ((aRest & aFew) >> 8) + ((bRest & bFew) >> 8) + ((bottom / Word.Values) | 0);
      const few = aFew | bFew | (aHas & bHas);
      words[at] = (Form.Few & few) | gap | ((((count | (top << 8)) & few) | (sum & ~few)) << Word.RestShift);
      // After a lone value, the next bin overwrites these.
      words[at + 1] = sum;
      words[at + 2] = bottom;
      at = (at + 1 + (2 & few)) | 0;
      i = (i - aHas + (2 & aFew)) | 0;
      j = (j - bHas + (2 & bFew)) | 0;
      aKey = (next & aHas) | (aKey & ~aHas);
      bKey = (next & bHas) | (bKey & ~bHas);
      key = next;
    }
    // Then one bin of any form.
    const aWord = i < aEnd ? a[i] : 0;
    const bWord = j < bEnd ? b[j] : 0;
    if (formOf(aWord) === Form.Skip) {
      aKey += aWord >> Word.GapShift;
      i++;
      continue;
    }
    if (formOf(bWord) === Form.Skip) {
      bKey += bWord >> Word.GapShift;
      j++;
      continue;
    }
    const aNext = i < aEnd ? aKey + gapOf(aWord) : Key.Beyond;
    const bNext = j < bEnd ? bKey + gapOf(bWord) : Key.Beyond;
    const next = Math.min(aNext, bNext);
    let gap = (next - key) << Word.GapShift;
    if (gap & ~Word.GapMask) {
      words[at++] = Form.Skip | gap;
      gap = 0;
    }
    key = next;
    if (aNext < bNext) {
      words[at++] = (aWord & ~Word.GapMask) | gap;
      const copied = copyRest(formOf(aWord), a, ++i, words, at);
      i += copied;
      at += copied;
      aKey = key;
    } else if (bNext < aNext) {
      words[at++] = (bWord & ~Word.GapMask) | gap;
      const copied = copyRest(formOf(bWord), b, ++j, words, at);
      j += copied;
      at += copied;
      bKey = key;
    } else {
      i = readSums(a, i, both, 0);
      j = readSums(b, j, both, 3);
      at = writeSums(words, at, gap, both[0] + both[3], both[1] + both[4], both[2] + both[5]);
      aKey = key;
      bKey = key;
    }
  }
  return at;
}
