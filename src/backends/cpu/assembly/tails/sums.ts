/** Adds one cell of some weighted instances to the power sums of `math/statistics/weighted.ts`. */

/** The exponent, then four sums. */
const QUANTITY_BYTES: usize = 40;
const SMALLEST_NORMAL = 0x800000;
const INFINITE = 0x7f800000;
/** A term this many octaves below the largest adds nothing, and its cube would be subnormal. */
const FAINT = -200;

function scaleBy(octaves: i32): f64 {
  return octaves < FAINT ? 0 : reinterpret<f64>((<i64>(octaves + 1023)) << 52);
}

/** `kind` is a QUANTITY. A weight is an f64, its i32 exponent, and an f32 that is 1 if it is rare and else 0. */
// @inline
function addQuantity(values: usize, weights: usize, count: usize, sums: usize, kind: i32): void {
  let top = <i32>load<f64>(sums);
  let first = load<f64>(sums, 8);
  let second = load<f64>(sums, 16);
  let third = load<f64>(sums, 24);
  let rare = load<f64>(sums, 32);
  for (let i: usize = 0, weight = weights; i < count; i++, weight += 16) {
    const at = values + 4 * (i + (i & ~3));
    const bits = load<i32>(at);
    let octave = (bits >> 23) - 127 + load<i32>(at, 16);
    const fraction = bits & 0x7fffff;
    if (bits < SMALLEST_NORMAL || load<f64>(weight) === 0 || (kind === 2 && octave < i32(fraction === 0))) continue;
    let quantity: f64 = 1;
    if (kind === 0) quantity = reinterpret<f32>(fraction + (127 << 23));
    if (kind === 1) quantity = sqrt(reinterpret<f32>(fraction + ((127 + (octave & 1)) << 23)));
    octave = (kind === 2 ? 0 : octave >> kind) + load<i32>(weight, 8);
    if (octave > top) {
      const kept = scaleBy(top - octave);
      first *= kept;
      second *= kept * kept;
      third *= kept * kept * kept;
      rare *= kept;
      top = octave;
    }
    const term = quantity * load<f64>(weight) * scaleBy(octave - top);
    first += term;
    second += term * term;
    third += term * term * term;
    rare += term * load<f32>(weight, 12);
  }
  store<f64>(sums, top);
  store<f64>(sums, first, 8);
  store<f64>(sums, second, 16);
  store<f64>(sums, third, 24);
  store<f64>(sums, rare, 32);
}

/** False if a value is not finite. `values` is laid out as `../../block.ts` says. */
export function weighCell(values: usize, weights: usize, count: usize, sums: usize): bool {
  let largest = 0;
  for (let i: usize = 0; i < count; i++) largest = max(largest, load<i32>(values + 4 * (i + (i & ~3))) & 0x7fffffff);
  addQuantity(values, weights, count, sums, 0);
  addQuantity(values, weights, count, sums + QUANTITY_BYTES, 1);
  addQuantity(values, weights, count, sums + 2 * QUANTITY_BYTES, 2);
  return largest < INFINITE;
}
