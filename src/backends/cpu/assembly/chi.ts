/** χ variates of four instances, as `math/random/chi.ts` draws them in f64. */
import { wordsAcross } from "./random";
import { add, mul, splat, V } from "./simd";
import { toNormals, unitUniform } from "./variates";

const STREAM = 8;
/** An attempt is a normal for each slot, then a word for each. */
const ATTEMPT_BYTES: usize = 4 * V;
const LONE: usize = memory.data(64, 16);
const RETRY: usize = memory.data(64, 16);

function drawAttempts(into: usize, attempt: i32, firstIndex: i32, count: usize): void {
  wordsAcross(into, STREAM, attempt, firstIndex, count);
  toNormals(into, into + ATTEMPT_BYTES * count, ATTEMPT_BYTES);
}

/** The whole test, for the rare lane that the squeeze leaves open. `place` is its slot and lane within an attempt. */
function chiOfLane(attempts: usize, index: i32, place: usize, d: f64): f32 {
  let from = attempts + ATTEMPT_BYTES * index + place;
  let attempt = 0;
  while (true) {
    const y = <f64>load<f32>(from) / Math.sqrt(9 * d);
    const uniform = <f64>f32x4.extract_lane(unitUniform(v128.load32_splat(from, 32)), 0);
    if (y > -1 && Math.log(uniform) < d * (3 * Math.log1p(y) - y * (3 - y * (1.5 - y)))) {
      return <f32>((1 + y) * Math.sqrt(2 * d * (1 + y)));
    }
    drawAttempts(RETRY, ++attempt, index, 1);
    from = RETRY + place;
  }
}

/** The first attempts of the indices below `count`, for `storeChi`: four vectors each. */
export function prepareChis(attempts: usize, count: usize): void {
  drawAttempts(attempts, 0, 0, count);
}

/** Slot 0 of an index that `prepareChis` does not reach. */
export function drawChi(into: usize, index: i32, degrees: f64): void {
  drawAttempts(LONE, 0, index, 1);
  // Addresses wrap, so this puts the index's attempt at `LONE`.
  storeChi(into, LONE - ATTEMPT_BYTES * index, index, 0, degrees);
}

/** A slot of the indices below `count`, with `fall` degrees of freedom fewer at each. `work` has four vectors for each. */
export function drawChis(into: usize, count: i32, slot: usize, degrees: f64, fall: f64, work: usize): void {
  prepareChis(work, count);
  for (let index = 0; index < count; index++) storeChi(into + V * index, work, index, slot, degrees - fall * index);
}

/** In memory, because V8 builds a literal vector anew at each use. */
const CONSTANTS: usize = memory.data<f32>([1, 9, 0.75, <f32>(2.0 ** -24)]);

// @inline
export function storeChi(into: usize, attempts: usize, index: i32, slot: usize, degrees: f64): void {
  const from = attempts + ATTEMPT_BYTES * index + V * slot;
  const normal = v128.load(from);
  if (degrees === 1) {
    v128.store(into, f32x4.abs(normal));
    return;
  }
  const one = v128.load32_splat(CONSTANTS);
  const nine = v128.load32_splat(CONSTANTS + 4);
  const threeQuarters = v128.load32_splat(CONSTANTS + 8);
  const unit = v128.load32_splat(CONSTANTS + 12);
  const d = degrees / 2 - 1.0 / 3;
  const ds = splat(<f32>d);
  const y = f32x4.div(normal, f32x4.sqrt(mul(nine, ds)));
  const root = add(one, y);
  v128.store(into, mul(root, f32x4.sqrt(mul(root, add(ds, ds)))));
  // The squeeze: log u ≤ u − 1, and the logarithm's remainder is at least −¾y⁴ / min(1, 1 + y). The gap is 1 − u, rounded down.
  const gap = mul(f32x4.convert_i32x4_s(i32x4.shr_u(v128.not(v128.load(from, 32)), 8)), unit);
  const bound = mul(mul(mul(y, y), mul(threeQuarters, ds)), mul(y, y));
  for (let open = i32x4.bitmask(f32x4.le(mul(gap, f32x4.pmin(one, root)), bound)); open !== 0; open &= open - 1) {
    const lane = <usize>(4 * ctz(open));
    store<f32>(into + lane, chiOfLane(attempts, index, V * slot + lane, d));
  }
}
