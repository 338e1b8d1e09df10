/** Chebyshev's iteration: the least worst case on an interval, or on two of equal length. */
import type { Schedule } from "../table.js";
import type { Interval } from "./law.js";

/**
 * With x the distance from the middle, two intervals are one in x², and every second step has Chebyshev's polynomial
 * in that. The monic polynomials follow p_{k+1} = x·p_k − β_k·p_{k−1}.
 * @param gap No eigenvalue is nearer than this to the middle of the interval.
 */
export function chebyshevSchedule({ min, max }: Interval, gap = 0): Schedule {
  const middle = (min + max) / 2;
  const [outer, inner] = [((max - min) / (max + min)) ** 2, (gap / middle) ** 2];
  const [sum, product] = [(outer + inner) / 2, ((outer - inner) / 4) ** 2];
  let [beta, omega] = [0, 1];
  return (t) => {
    if (t === 1) return { step: 1 / middle };
    beta = t % 2 === 0 ? sum - beta : product && ((t === 3 ? 2 : 1) * product) / beta;
    omega = 1 / (1 - beta * omega);
    return { step: omega / middle, momentum: omega - 1 };
  };
}
