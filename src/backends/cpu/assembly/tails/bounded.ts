/** The tilted rows of `linear/tails/bounded.ts`, with an instance in each lane. */
import { exp, ordinaryLog } from "../online/functions";
import { wordsAcross } from "../random";
import { add, mad, mul, splat, sub, V } from "../simd";
import { toVariates, unitUniform } from "../variates";

const MATRIX_STREAM = 0;
const ROW_TILTS_STREAM = 12;
const RADEMACHER = 1;
const UNIFORM = 2;
const LAST_ATTEMPT = 1023;
const WORDS: usize = memory.data(64, 16);
const HALF_WIDTH: f32 = <f32>Math.sqrt(3);

/** The tilted entry at the quantile of a plain uniform one. */
// @inline
function tiltedEntry(variate: i32, tilt: v128, uniform: v128): v128 {
  const one = splat(1);
  const w = mul(uniform, splat(1 / HALF_WIDTH));
  const b = variate === RADEMACHER ? tilt : mul(splat(HALF_WIDTH), tilt);
  const lower = mul(sub(one, w), exp(f32x4.pmax(mul(splat(-2), b), splat(-50))));
  if (variate === RADEMACHER) return v128.bitselect(one, splat(-1), f32x4.gt(add(one, w), lower));
  // log(cosh b + w·sinh b) / b, by its series where the closed form would cancel.
  const closed = add(one, f32x4.div(ordinaryLog(mul(splat(0.5), add(add(one, w), lower))), b));
  const cubic = mad(mul(w, splat(-1.0 / 3)), b, mad(splat(-1.0 / 12), mul(w, w), splat(0.25)));
  const series = mad(w, mul(b, sub(one, mul(w, w))), mad(splat(0.5), b, cubic));
  return mul(splat(HALF_WIDTH), v128.bitselect(series, closed, f32x4.lt(b, splat(1.0 / 16))));
}

/**
 * Writes rows as `addGram` reads them. `tilts` has a vector for the strength, one for the step of a row's tilt, and then
 * the `nodes` running sums of its chances. `direction` is padded with zeros to whole blocks.
 */
export function drawTilted(
  panel: usize,
  variate: i32,
  firstRow: i32,
  rows: i32,
  size: usize,
  samples: i32,
  direction: usize,
  tilts: usize,
  nodes: usize,
  work: usize,
): void {
  const blocks = (size + 3) / 4;
  const halfStrength = mul(splat(0.5), v128.load(tilts));
  for (let row = 0; row < rows; row++) {
    let pending = i32x4.splat(-1);
    for (let attempt = 0; attempt <= LAST_ATTEMPT && v128.any_true(pending); attempt++) {
      wordsAcross(WORDS, ROW_TILTS_STREAM, firstRow + row, attempt, 1);
      const choice = unitUniform(v128.load(WORDS));
      let node = i32x4.splat(0);
      for (let k: usize = 1; k < nodes; k++) node = i32x4.sub(node, f32x4.lt(v128.load(tilts + V * k, 16), choice));
      const tilt = mul(f32x4.convert_i32x4_s(node), v128.load(tilts, 16));
      wordsAcross(work, MATRIX_STREAM, firstRow + row + attempt * samples, 0, blocks);
      toVariates(work, 4 * blocks, UNIFORM);
      let along = splat(0);
      for (let j: usize = 0; j < size; j++) {
        const u = v128.load(direction + V * j);
        const uniform = v128.load(work + V * j);
        // Only downward lanes draw again, and their entries have no tilt. Both branches give such an entry the same bits.
        let entry = variate === RADEMACHER ? v128.or(v128.and(uniform, splat(-0.0)), splat(1)) : uniform;
        if (attempt === 0)
          entry = v128.bitselect(entry, tiltedEntry(variate, mul(tilt, u), uniform), i32x4.eq(node, i32x4.splat(0)));
        along = mad(along, entry, u);
        const at = panel + V * (4 * ((j >> 2) * rows + row) + (j & 3));
        v128.store(at, v128.bitselect(entry, v128.load(at), pending));
      }
      const chance = ordinaryLog(unitUniform(v128.load(WORDS, 16)));
      pending = v128.and(pending, f32x4.ge(chance, mul(halfStrength, mul(along, along))));
    }
  }
}
