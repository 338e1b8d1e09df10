/** The eigenvalues of four instances, as `linear/eigenvalues.ts` draws them. Real ones go on the diagonal of a tridiagonal. */
import { prepareChis, storeChi } from "./chi";
import { exp, ordinaryLog } from "./online/functions";
import { wordsAcross } from "./random";
import { add, mad, mul, splat, sub, V } from "./simd";
import { turnAtRandom, unitUniform } from "./variates";

const STREAM = 2;
const WORDS: usize = memory.data(64, 16);
const CHI: usize = memory.data(32, 16);

/** Leaves the words of eigenvalue k in `WORDS`, and returns the first as a uniform. */
function draw(k: i32): v128 {
  wordsAcross(WORDS, STREAM, 0, k, 1);
  return unitUniform(v128.load(WORDS));
}

export function drawEllipse(re: usize, im: usize, count: i32, a: f32, b: f32, isFilled: bool): void {
  for (let k = 0; k < count; k++) {
    const uniform = draw(k);
    v128.store(WORDS, isFilled ? uniform : splat(1));
    turnAtRandom(WORDS, WORDS + 2 * V);
    v128.store(re + V * k, mad(splat(1), splat(a), v128.load(WORDS)));
    v128.store(im + V * k, mul(splat(b), v128.load(WORDS, 16)));
  }
}

/** Picks from a list of f32, and writes a vector every `stride` bytes. */
export function drawListed(into: usize, stride: usize, count: i32, list: usize, length: u32): void {
  for (let k = 0; k < count; k++) {
    draw(k);
    for (let lane: usize = 0; lane < V; lane += 4) {
      store<f32>(into + stride * k + lane, load<f32>(list + 4 * (load<u32>(WORDS + lane) % length)));
    }
  }
}

export function drawUniform(tridiagonal: usize, count: i32, min: f32, width: f32): void {
  for (let k = 0; k < count; k++) v128.store(tridiagonal + 2 * V * k, mad(splat(min), splat(width), draw(k)));
}

export function drawExponential(tridiagonal: usize, count: i32): void {
  for (let k = 0; k < count; k++) v128.store(tridiagonal + 2 * V * k, f32x4.neg(ordinaryLog(draw(k))));
}

/** Bounds an exponent of the odds, so that no eigenvalue is subnormal. */
const LONGEST_ODDS: f32 = 44;

export function drawBeta(tridiagonal: usize, count: i32, min: f32, width: f32, a: f64, b: f64, work: usize): void {
  prepareChis(work, count);
  for (let k = 0; k < count; k++) {
    storeChi(CHI, work, k, 0, 2 * a + 2);
    storeChi(CHI + V, work, k, 1, 2 * b + 2);
    const first = mul(ordinaryLog(draw(k)), splat(<f32>(1 / a)));
    const second = mul(ordinaryLog(unitUniform(v128.load(WORDS, 16))), splat(<f32>(1 / b)));
    const ratio = f32x4.div(v128.load(CHI, 16), v128.load(CHI));
    const odds = mul(mul(ratio, ratio), exp(f32x4.pmin(sub(second, first), splat(LONGEST_ODDS))));
    v128.store(tridiagonal + 2 * V * k, add(splat(min), f32x4.div(splat(width), add(splat(1), odds))));
  }
}
