/** Numbers with an exponent of their own, for curves that leave the range of f64. */

/** value · 2^exponent */
export interface Wide {
  value: number;
  exponent: number;
}

export interface Moments {
  mean: Wide;
  stderr: Wide;
  /** Σd³ / (Σd²)^1.5 for d = value − mean: near 1 when a single instance carries the mean. */
  skew: number;
}

export const ONE: Wide = { value: 1, exponent: 0 };

const SMALLEST_NORMAL = 2 ** -1022;
/** 2^k at k + 1075, for all that f64 holds and one beyond each end. `**` costs many times a look-up. */
const POWERS = Float64Array.from({ length: 2100 }, (_, index) => 2 ** (index - 1075));

function powerOfTwo(exponent: number): number {
  return POWERS[exponent + 1075] ?? 2 ** exponent;
}

/** The plain number, or null where f64 cannot hold it. */
export function toNumber({ value, exponent }: Wide): number | null {
  if (value === 0) return 0;
  const half = Math.trunc(exponent / 2);
  const plain = value * powerOfTwo(half) * powerOfTwo(exponent - half);
  return Number.isFinite(plain) && Math.abs(plain) >= SMALLEST_NORMAL ? plain : null;
}

export function squareRoot({ value, exponent }: Wide): Wide {
  return { value: Math.sqrt(exponent & 1 ? 2 * value : value), exponent: exponent >> 1 };
}

/** exp(log) */
export function fromLog(log: number): Wide {
  if (log === -Infinity) return { value: 0, exponent: 0 };
  const exponent = Math.floor(log / Math.LN2);
  return { value: Math.exp(log - exponent * Math.LN2), exponent };
}

export function times({ value, exponent }: Wide, factor: number): Wide {
  return { value: value * factor, exponent };
}

/** a / b as a plain number, which may be 0 or infinite. */
export function quotient(a: Wide, b: Wide): number {
  return a.value === 0 ? 0 : (a.value / b.value) * powerOfTwo(a.exponent - b.exponent);
}

export const BINS_PER_OCTAVE = 64;

/** Magnitudes beyond 2^±OCTAVES fall in the outermost bins. Even their square roots are outside f64. */
export const OCTAVES = 4096;

/** Key k > 0 is the k-th bin up from 2^−OCTAVES, closed at its top; −k is its mirror image; 0 is zero. */
export const MAX_KEY = 2 * OCTAVES * BINS_PER_OCTAVE;

/** The value at `offset` within the bin `key`. */
export function valueInBin(key: number, offset: number): Wide {
  const index = Math.abs(key) - 1;
  const value = Math.sign(key) * (1 + ((index % BINS_PER_OCTAVE) + Math.abs(offset)) / BINS_PER_OCTAVE);
  return { value, exponent: Math.floor(index / BINS_PER_OCTAVE) - OCTAVES };
}

/** The bin of a value, and its signed offset there. */
export function binOf({ value, exponent }: Wide): { key: number; offset: number } {
  if (value === 0) return { key: 0, offset: 0 };
  const magnitude = Math.abs(value);
  let octave = Math.max(-1022, Math.floor(Math.log2(magnitude)));
  // The logarithm may round across a power of two, and a power of two belongs to the octave below.
  while (magnitude <= 2 ** octave) octave--;
  if (magnitude > 2 ** (octave + 1)) octave++;
  const position = (magnitude / 2 ** octave - 1) * BINS_PER_OCTAVE;
  const key = (octave + exponent + OCTAVES) * BINS_PER_OCTAVE + Math.ceil(position);
  const sign = Math.sign(value);
  if (key < 1 || key > MAX_KEY) return { key: sign * (key < 1 ? 1 : MAX_KEY), offset: sign };
  return { key: sign * key, offset: sign * (position - Math.ceil(position) + 1) };
}

/** log₂(a / b) for two values of at least 0. Zero counts as the least magnitude that a summary tells apart. */
export function logRatio(a: Wide, b: Wide): number {
  const log = ({ value, exponent }: Wide): number => Math.max(-OCTAVES, Math.log2(value) + exponent);
  return log(a) - log(b);
}
