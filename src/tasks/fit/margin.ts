/**
 * A polynomial that is fitted to a sample is small only where that sample has eigenvalues, and grows exponentially
 * outside. The margin adds the sample again at nearby scales, with weights that fall off as a tail of the ensemble would.
 */
import { eachOf, type Pausable } from "../../base/pause.js";
import { norm } from "../../math/linear/space.js";
import { forEachEntry, multiplyBy, pool, type Shape, stackOf } from "./pool.js";

/** The weight at either end of the margin is e to the minus this. */
const DECAY = 24;
/** The default margin, in standard deviations of the logarithms of the groups' norms. */
const DEVIATIONS = 20;
/** With fewer groups the spread is a guess, and the margin is at least `BLIND_MARGIN`. */
const FEWEST_GROUPS = 8;
const BLIND_MARGIN = 0.25;
const LARGEST_MARGIN = 1000;
const SCALES_A_SIDE = 32;
const POWER_STEPS = 64;

export function* withMargin(pooled: Float64Array, margin: number, shape: Shape): Pausable<Float64Array> {
  if (margin === 0) return pooled;
  // Chebyshev nodes: on an even grid a polynomial could swing between the last few scales.
  const count = 2 * SCALES_A_SIDE + 1;
  const places = Array.from({ length: count }, (_, j) => Math.cos((Math.PI * (j + 0.5)) / count));
  const copies = places.map((place) => {
    const scale = (1 + margin) ** place;
    return pooled.map((entry) => entry * scale);
  });
  const weights = places.map((place) => Math.sqrt(1 - place * place) * Math.exp(-DECAY * Math.abs(place)));
  return yield* pool(stackOf(copies, weights), shape);
}

/**
 * A group's norm is about that of its largest member, and the spread of such maxima is the scale on which the
 * ensemble's tail decays. It is near 0 for a spectrum with a hard edge, and large for heavy tails.
 * @param groups Pools of equally many instances, which share no matrix.
 */
export function* defaultMargin(groups: Float64Array[], shape: Shape): Pausable<number> {
  const logs = (yield* eachOf(groups, (group) => Math.log(normOf(group, shape)))).filter(Number.isFinite);
  const mean = logs.reduce((sum, value) => sum + value, 0) / logs.length;
  const variance = logs.reduce((sum, value) => sum + (value - mean) ** 2, 0) / Math.max(1, logs.length - 1);
  const margin = Math.min(LARGEST_MARGIN, Math.expm1(DEVIATIONS * Math.sqrt(variance)));
  return logs.length < FEWEST_GROUPS ? Math.max(BLIND_MARGIN, margin) : margin;
}

/** The largest singular value, by the power method. */
function normOf(columns: Float64Array, shape: Shape): number {
  const { steps } = shape;
  const multiply = multiplyBy(columns, shape);
  const [x, image] = [new Float64Array(steps).fill(steps ** -0.5), new Float64Array(steps + 1)];
  let square = 0;
  for (let turn = 0; turn < POWER_STEPS; turn++) {
    multiply(x, image);
    x.fill(0);
    forEachEntry(columns, shape, (row, column, entry) => {
      x[column] += entry * image[row];
    });
    square = norm(x);
    for (let k = 0; k < steps; k++) x[k] /= square;
  }
  return Math.sqrt(square);
}
