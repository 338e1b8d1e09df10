/** Threefry-4x32-13 on four counters at once; `math/random/generator.ts` is the plain version. */
import { V } from "./simd";

function mix(word: v128, bits: i32, sum: v128): v128 {
  return v128.xor(v128.or(i32x4.shl(word, bits), i32x4.shr_u(word, 32 - bits)), sum);
}

/** Words to add at the start and after each four rounds. */
const INJECTED: usize = memory.data(16 * 16, 16);

export function setKey(seedLow: u32, seedHigh: u32, stream: u32): void {
  const parity = 0x1bd11bda ^ seedLow ^ seedHigh ^ stream;
  for (let injection: u32 = 0; injection < 4; injection++) {
    for (let word: u32 = 0; word < 4; word++) {
      const index = (injection + word) % 5;
      const key = index === 0 ? seedLow : index === 1 ? seedHigh : index === 2 ? stream : index === 3 ? 0 : parity;
      v128.store(INJECTED + V * (4 * injection + word), i32x4.splat(key + (word === 3 ? injection : 0)));
    }
  }
}

/**
 * Rounds 5 to 8, or 9 to 13, in place. Each round waits for the one before, so it takes passes as short as these for
 * the processor to work on several counters at a time.
 */
// @inline
function laterRounds(from: usize, end: usize, isLast: bool): void {
  const key = INJECTED + (isLast ? 8 : 4) * V;
  const keyA = v128.load(key);
  const keyB = v128.load(key, 16);
  const keyC = v128.load(key, 32);
  const keyD = v128.load(key, 48);
  for (let at = from; at < end; at += 4 * V) {
    let a = i32x4.add(v128.load(at), keyA);
    let b = i32x4.add(v128.load(at, 16), keyB);
    let c = i32x4.add(v128.load(at, 32), keyC);
    let d = i32x4.add(v128.load(at, 48), keyD);
    a = i32x4.add(a, b);
    b = mix(b, isLast ? 10 : 6, a);
    c = i32x4.add(c, d);
    d = mix(d, isLast ? 26 : 20, c);
    a = i32x4.add(a, d);
    d = mix(d, isLast ? 11 : 17, a);
    c = i32x4.add(c, b);
    b = mix(b, isLast ? 21 : 11, c);
    a = i32x4.add(a, b);
    b = mix(b, isLast ? 13 : 25, a);
    c = i32x4.add(c, d);
    d = mix(d, isLast ? 27 : 10, c);
    a = i32x4.add(a, d);
    d = mix(d, isLast ? 23 : 18, a);
    c = i32x4.add(c, b);
    b = mix(b, isLast ? 5 : 20, c);
    if (isLast) {
      a = i32x4.add(a, v128.load(key, 64));
      b = i32x4.add(b, v128.load(key, 80));
      c = i32x4.add(c, v128.load(key, 96));
      d = i32x4.add(d, v128.load(key, 112));
      a = i32x4.add(a, b);
      b = mix(b, 6, a);
      c = i32x4.add(c, d);
      d = mix(d, 20, c);
    }
    v128.store(at, a);
    v128.store(at, b, 16);
    v128.store(at, c, 32);
    v128.store(at, d, 48);
  }
}

/** Writes four vectors of words for each of `count` counters, which advance by (blockStep, rowStep). */
export function fillWords(
  into: usize,
  count: usize,
  block: v128,
  row: v128,
  blockStep: i32,
  rowStep: i32,
  low: v128,
  high: v128,
): void {
  let nextA = i32x4.add(block, v128.load(INJECTED));
  let nextB = i32x4.add(row, v128.load(INJECTED, 16));
  const firstC = i32x4.add(low, v128.load(INJECTED, 32));
  const firstD = i32x4.add(high, v128.load(INJECTED, 48));
  // The half of the first round that depends on the instance alone.
  const secondC = i32x4.add(firstC, firstD);
  const secondD = mix(firstD, 26, secondC);
  const stepA = i32x4.splat(blockStep);
  const stepB = i32x4.splat(rowStep);
  for (let at = into, end = into + 4 * V * count; at < end; at += 4 * V) {
    let a = i32x4.add(nextA, nextB);
    let b = mix(nextB, 10, a);
    let c = secondC;
    let d = secondD;
    nextA = i32x4.add(nextA, stepA);
    nextB = i32x4.add(nextB, stepB);
    a = i32x4.add(a, d);
    d = mix(d, 11, a);
    c = i32x4.add(c, b);
    b = mix(b, 21, c);
    a = i32x4.add(a, b);
    b = mix(b, 13, a);
    c = i32x4.add(c, d);
    d = mix(d, 27, c);
    a = i32x4.add(a, d);
    d = mix(d, 23, a);
    c = i32x4.add(c, b);
    b = mix(b, 5, c);
    v128.store(at, a);
    v128.store(at, b, 16);
    v128.store(at, c, 32);
    v128.store(at, d, 48);
  }
  laterRounds(into, into + 4 * V * count, false);
  laterRounds(into, into + 4 * V * count, true);
}
