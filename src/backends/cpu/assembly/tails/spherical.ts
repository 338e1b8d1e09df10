/** The contour integral of `linear/tails/spherical.ts`, for the tridiagonals of four instances and one side's levels. */
import { angleForCos, angleForSin, exp, nearSin, ordinaryLog } from "../online/functions";
import { add, mad, mul, powerOfTwo, splat, sub, V } from "../simd";

/** As `f32Levels` in `linear/tails/planting.ts` lays a level out. */
const LEVEL_BYTES: usize = 40;
const PULL: usize = 4;
const LOG_COEFFICIENT: usize = 8;

const LEAN: f32 = 0.5;
const STEP = 0.25;
const NEGLIGIBLE: f32 = 1e-6;
const MOST_NODES = 48;
const MOST_TURNS = 64;
/** The contour may cross the real line this many of its widths from the saddle. */
const NEAR_ENOUGH: f32 = 0.15;

let levels: usize = 0;
let levelsEnd: usize = 0;

/** What `mixLevels` and `factorise` found, a vector each. */
const FOUND: usize = memory.data(112, 16);
const LOG_SUM: usize = 0;
const MEAN_PULL: usize = 16;
const PULL_VARIANCE: usize = 32;
const IS_ABOVE: usize = 48;
/** Σ (x − λ)^−k for k = 1, 2 and 3. */
const FIRST: usize = 64;
const SECOND: usize = 80;
const THIRD: usize = 96;

function pullOf(level: usize): v128 {
  return f32x4.abs(v128.load32_splat(level, PULL));
}

function exponentOf(level: usize, x: v128): v128 {
  return mad(v128.load32_splat(level, LOG_COEFFICIENT), pullOf(level), x);
}

/** Never subnormal, which would be slow. */
function faded(exponent: v128): v128 {
  return exp(f32x4.pmax(exponent, splat(-50)));
}

function mixLevels(x: v128): void {
  let top = exponentOf(levels, x);
  for (let level = levels; level < levelsEnd; level += LEVEL_BYTES) top = f32x4.pmax(top, exponentOf(level, x));
  let total = splat(0);
  let first = total;
  let second = total;
  for (let level = levels; level < levelsEnd; level += LEVEL_BYTES) {
    const share = faded(sub(exponentOf(level, x), top));
    total = add(total, share);
    first = mad(first, share, pullOf(level));
    second = mad(second, mul(share, pullOf(level)), pullOf(level));
  }
  const mean = f32x4.div(first, total);
  v128.store(FOUND, add(top, ordinaryLog(total)), LOG_SUM);
  v128.store(FOUND, mean, MEAN_PULL);
  v128.store(FOUND, f32x4.pmax(sub(f32x4.div(second, total), mul(mean, mean)), splat(0)), PULL_VARIANCE);
}

/**
 * The pivots of x − G. A row of `work` has G's diagonal entry and the squared coupling before it, and gets the pivot's
 * inverse and the share of the pivot that the coupling took.
 */
function factorise(work: usize, end: usize, x: v128): void {
  const one = splat(1);
  const least = splat(1e-9);
  let isAbove = i32x4.splat(-1);
  let inverse = splat(0);
  // The pivot's derivatives over the pivot, with the second one negated.
  let slope = inverse;
  let bend = inverse;
  let twist = inverse;
  let first = inverse;
  let second = inverse;
  let third = inverse;
  for (let row = work; row < end; row += 4 * V) {
    const carried = mul(v128.load(row, 16), inverse);
    const pivot = sub(sub(x, v128.load(row)), carried);
    isAbove = v128.and(isAbove, f32x4.gt(pivot, least));
    inverse = v128.and(f32x4.div(one, pivot), isAbove);
    const share = mul(carried, inverse);
    v128.store(row, inverse, 32);
    v128.store(row, share, 48);
    const squared = mul(slope, slope);
    twist = mul(share, mad(twist, mul(splat(6), slope), add(squared, bend)));
    bend = mul(share, add(bend, add(squared, squared)));
    slope = mad(inverse, share, slope);
    const own = mad(bend, slope, slope);
    first = add(first, slope);
    second = add(second, own);
    third = add(third, mad(twist, slope, add(add(own, own), bend)));
  }
  v128.store(FOUND, isAbove, IS_ABOVE);
  v128.store(FOUND, first, FIRST);
  v128.store(FOUND, second, SECOND);
  v128.store(FOUND, mul(third, splat(0.5)), THIRD);
}

/** Twice the second derivative of the integrand's logarithm. */
function curvature(): v128 {
  return mad(v128.load(FOUND, SECOND), splat(2), v128.load(FOUND, PULL_VARIANCE));
}

/** Newton's method on a model with one pole, within a bracket. It leaves the findings at the point that it returns. */
function findSaddle(work: usize, end: usize, below: v128, above: v128, guess: v128): v128 {
  let low = below;
  let high = above;
  let x = guess;
  for (let turn = 1; ; turn++) {
    factorise(work, end, x);
    mixLevels(x);
    const isAbove = v128.load(FOUND, IS_ABOVE);
    const gap = sub(mul(splat(2), v128.load(FOUND, MEAN_PULL)), v128.load(FOUND, FIRST));
    const isNear = v128.and(isAbove, f32x4.lt(mul(gap, gap), mul(splat(2 * NEAR_ENOUGH * NEAR_ENOUGH), curvature())));
    if (i32x4.all_true(isNear) || turn === MOST_TURNS) break;
    const isRight = v128.and(isAbove, f32x4.gt(gap, splat(0)));
    high = v128.bitselect(x, high, isRight);
    low = v128.bitselect(low, x, isRight);
    const pole = f32x4.div(v128.load(FOUND, THIRD), v128.load(FOUND, SECOND));
    const newton = sub(x, f32x4.div(gap, mad(curvature(), gap, pole)));
    const isInside = v128.and(isAbove, v128.and(f32x4.gt(newton, low), f32x4.lt(newton, high)));
    const next = turn === MOST_TURNS - 1 ? high : v128.bitselect(newton, mul(splat(0.5), add(low, high)), isInside);
    x = v128.bitselect(x, next, isNear);
  }
  return x;
}

function octavesOf(positive: v128): v128 {
  return i32x4.sub(i32x4.shr_u(positive, 23), i32x4.splat(127));
}

function inNats(octaves: v128): v128 {
  return mul(f32x4.convert_i32x4_s(octaves), splat(<f32>Math.LN2));
}

/** −log det(x − G) */
function logInverse(work: usize, end: usize): v128 {
  let product = splat(1);
  let octaves = i32x4.splat(0);
  for (let row = work; row < end; row += 4 * V) {
    product = mul(product, v128.load(row, 32));
    const excess = octavesOf(product);
    product = i32x4.sub(product, i32x4.shl(excess, 23));
    octaves = i32x4.add(octaves, excess);
  }
  return add(ordinaryLog(product), inNats(octaves));
}

/** √(det(x − G) / det(x + z − G)), as a real part, an imaginary part, and the logarithm of a factor on both. */
const ROOT: usize = memory.data(48, 16);

/**
 * The ratio of the leading minors, and its change from row to row, follow a recurrence with no division and no
 * cancellation. The ratio only turns anticlockwise, so its root changes sign each time it crosses the negative axis.
 */
function inverseRoot(work: usize, end: usize, zRe: v128, zIm: v128): void {
  let re = splat(1);
  let im = splat(0);
  let changeRe = im;
  let changeIm = im;
  let crossings = im;
  let octaves = im;
  for (let row = work; row < end; ) {
    for (const stop = min(end, row + 16 * V); row < stop; row += 4 * V) {
      const a = mul(zRe, v128.load(row, 32));
      const b = mul(zIm, v128.load(row, 32));
      changeRe = add(mul(changeRe, v128.load(row, 48)), sub(mul(a, re), mul(b, im)));
      changeIm = add(mul(changeIm, v128.load(row, 48)), mad(mul(a, im), b, re));
      const next = add(im, changeIm);
      crossings = v128.xor(crossings, v128.andnot(next, im));
      re = add(re, changeRe);
      im = next;
    }
    const excess = octavesOf(add(f32x4.abs(re), f32x4.abs(im)));
    const factor = powerOfTwo(i32x4.neg(excess));
    re = mul(re, factor);
    im = mul(im, factor);
    changeRe = mul(changeRe, factor);
    changeIm = mul(changeIm, factor);
    octaves = i32x4.add(octaves, excess);
  }
  const modulus = f32x4.sqrt(mad(mul(re, re), im, im));
  const large = f32x4.sqrt(mul(splat(0.5), add(modulus, f32x4.abs(re))));
  const small = f32x4.div(f32x4.abs(im), add(large, large));
  const isRight = f32x4.gt(re, splat(0));
  const factor = v128.xor(f32x4.div(splat(1), modulus), v128.and(crossings, splat(-0.0)));
  v128.store(ROOT, mul(factor, v128.bitselect(large, small, isRight)));
  v128.store(ROOT, mul(factor, v128.xor(v128.bitselect(small, large, isRight), v128.andnot(splat(-0.0), im))), 16);
  v128.store(ROOT, mul(splat(-0.5), inNats(octaves)), 32);
}

function alongContour(work: usize, end: usize, saddle: v128, width: v128): v128 {
  let sum = splat(0.5);
  let isOpen = i32x4.splat(-1);
  let growth = 1.0;
  for (let node = 1; node < MOST_NODES && v128.any_true(isOpen); node++) {
    growth *= Math.exp(STEP);
    const cosh = splat(<f32>(0.5 * (growth + 1 / growth)));
    const sinh = splat(<f32>(0.5 * (growth - 1 / growth)));
    const zRe = v128.and(mul(mul(width, splat(LEAN)), sub(splat(1), cosh)), isOpen);
    const zIm = v128.and(mul(width, sinh), isOpen);
    inverseRoot(work, end, zRe, zIm);
    let re = splat(0);
    let im = re;
    let size = re;
    for (let level = levels; level < levelsEnd; level += LEVEL_BYTES) {
      const share = sub(exponentOf(level, saddle), v128.load(FOUND, LOG_SUM));
      const modulus = faded(add(share, mad(v128.load(ROOT, 32), pullOf(level), zRe)));
      const phase = mul(pullOf(level), zIm);
      re = mad(re, modulus, nearSin(angleForCos(phase)));
      im = mad(im, modulus, nearSin(angleForSin(phase)));
      size = add(size, modulus);
    }
    const termRe = sub(mul(re, v128.load(ROOT)), mul(im, v128.load(ROOT, 16)));
    const termIm = mad(mul(re, v128.load(ROOT, 16)), im, v128.load(ROOT));
    sum = add(sum, v128.and(sub(mul(termRe, cosh), mul(termIm, mul(splat(LEAN), sinh))), isOpen));
    isOpen = v128.and(isOpen, f32x4.gt(mul(size, cosh), splat(NEGLIGIBLE)));
  }
  return mul(mul(sum, width), splat(<f32>(STEP / Math.PI)));
}

/** `work` has room for four vectors a link. */
export function logContour(
  tridiagonal: usize,
  size: usize,
  centre: f32,
  firstLevel: usize,
  count: usize,
  work: usize,
  into: usize,
): void {
  levels = firstLevel;
  levelsEnd = levels + LEVEL_BYTES * count;
  const isUpward = load<f32>(levels, PULL) > 0;
  const end = work + 4 * V * size;
  let low = splat(-f32.MAX_VALUE);
  let bound = low;
  let before = splat(0);
  for (let row = work, link = tridiagonal; row < end; row += 4 * V, link += 2 * V) {
    const diagonal = mul(splat(isUpward ? 1 : -1), sub(v128.load(link), splat(centre)));
    const after = row + 4 * V < end ? f32x4.abs(v128.load(link, 16)) : splat(0);
    v128.store(row, diagonal);
    v128.store(row, mul(before, before), 16);
    low = f32x4.pmax(low, diagonal);
    bound = f32x4.pmax(bound, add(diagonal, add(before, after)));
    before = after;
  }
  // A Gram matrix has no negative eigenvalue, which bounds the least one better than Gershgorin's discs.
  if (!isUpward) bound = f32x4.pmin(bound, splat(centre));
  const margin = f32x4.div(splat(1), pullOf(levels));
  const saddle = findSaddle(work, end, low, mad(bound, margin, splat(<f32>size)), add(bound, mul(splat(0.5), margin)));
  const width = f32x4.sqrt(f32x4.div(splat(2), curvature()));
  const peak = mad(v128.load(FOUND, LOG_SUM), splat(0.5), logInverse(work, end));
  v128.store(into, add(peak, ordinaryLog(alongContour(work, end, saddle, width))));
}
