/**
 * The counter-based generator that makes instance i the same everywhere: Threefry-4x32-13 (Salmon et al., 2011), with
 * key (seed, stream) and counter (block, row, instance). `shaders/random.wgsl` and the CPU kernels mirror this file.
 */

/** Independent sources of randomness within one instance. */
export const STREAM = {
  matrix: 0,
  start: 1,
  spectrum: 2,
  noise: 3,
  opponentNoise: 4,
  stability: 5,
  normalDraws: 6,
  uniformDraws: 7,
  chi: 8,
  secondWords: 9,
  planting: 10,
  direction: 11,
  rowTilts: 12,
} as const;

/** Laws of mean 0 and variance 1. The kernels know them by their position here. */
export const VARIATES = ["gaussian", "rademacher", "uniform"] as const;
export type Variate = (typeof VARIATES)[number];

export type Words = [number, number, number, number];

const ROTATIONS = [10, 26, 11, 21, 13, 27, 23, 5, 6, 20, 17, 11, 25, 10, 18, 20];
const ROUNDS = 13;

export function threefry(counter: Words, key: Words): Words {
  const keys = [...key, 0x1bd11bda ^ key[0] ^ key[1] ^ key[2] ^ key[3]];
  let a = (counter[0] + keys[0]) | 0;
  let b = (counter[1] + keys[1]) | 0;
  let c = (counter[2] + keys[2]) | 0;
  let d = (counter[3] + keys[3]) | 0;
  for (let round = 0; round < ROUNDS; round++) {
    a = (a + b) | 0;
    c = (c + d) | 0;
    const mixed = rotate(b, ROTATIONS[(2 * round) % 16]) ^ a;
    b = rotate(d, ROTATIONS[(2 * round + 1) % 16]) ^ c;
    d = mixed;
    if (round % 4 === 3) {
      const injection = (round + 1) / 4;
      a = (a + keys[injection % 5]) | 0;
      b = (b + keys[(injection + 1) % 5]) | 0;
      c = (c + keys[(injection + 2) % 5]) | 0;
      d = (d + keys[(injection + 3) % 5] + injection) | 0;
    }
  }
  // Every round swaps b and d, and there is an odd number of rounds.
  return [a >>> 0, d >>> 0, c >>> 0, b >>> 0];
}

function rotate(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}

/** The low and high 32 bits of a safe integer. */
export function splitWords(integer: number): [number, number] {
  return [integer >>> 0, Math.floor(integer / 2 ** 32)];
}

/** Uniform on (0, 1). Exact in f32, and finer near 0, which lets a normal reach 6.7 standard deviations. */
export function unitUniform(word: number): number {
  return Math.max(word < 2 ** 24 ? word : word - (word % 256), 0.5) / 2 ** 32;
}

/** Uniform on (−1, 1), exact in f32. */
export function signedUniform(word: number): number {
  return ((word >> 7) | 1) / 2 ** 24;
}

/** Uniform on the unit circle. The angle stays within ±π/4, where short polynomials are accurate in f32. */
export function direction(word: number): [number, number] {
  const angle = (signedUniform(word) * Math.PI) / 4;
  const sign = word & 2 ? -1 : 1;
  const [cos, sin] = [sign * Math.cos(angle), sign * Math.sin(angle)];
  return word & 1 ? [sin, cos] : [cos, sin];
}

function normalPair(first: number, second: number): [number, number] {
  const radius = Math.sqrt(-2 * Math.log(unitUniform(first)));
  const [x, y] = direction(second);
  return [radius * x, radius * y];
}

function variates(variate: Variate, words: Words): number[] {
  if (variate === "gaussian") return [...normalPair(words[0], words[1]), ...normalPair(words[2], words[3])];
  return words.map((word) => (variate === "uniform" ? Math.sqrt(3) * signedUniform(word) : word >> 31 || 1));
}

/** The random numbers of one instance. */
export class Draws {
  private readonly seed: [number, number];
  private readonly instance: [number, number];

  constructor(seed: number, instance: number) {
    this.seed = splitWords(seed);
    this.instance = splitWords(instance);
  }

  words(stream: number, row: number, block: number): Words {
    return threefry([block, row, this.instance[0], this.instance[1]], [this.seed[0], this.seed[1], stream, 0]);
  }

  wordRow(stream: number, row: number, length: number): number[] {
    return Array.from({ length: Math.ceil(length / 4) }, (_, block) => this.words(stream, row, block)).flat();
  }

  block(stream: number, row: number, block: number, variate: Variate = "gaussian"): number[] {
    return variates(variate, this.words(stream, row, block));
  }

  row(stream: number, row: number, length: number, variate: Variate = "gaussian"): Float64Array {
    const values = new Float64Array(4 * Math.ceil(length / 4));
    for (let at = 0; at < length; at += 4) values.set(this.block(stream, row, at / 4, variate), at);
    return values.subarray(0, length);
  }
}
