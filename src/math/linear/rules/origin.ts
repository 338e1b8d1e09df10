/**
 * A method must not depend on where the origin is. Moving the origin moves each vector by a multiple of that shift,
 * its *offset*: 1 for a point, 0 for a difference of points or a value of F. Only points may be evaluated or measured.
 */

import type { Place } from "./syntax.js";
import { refuse } from "./syntax.js";
import type { Sum } from "./trace.js";

/** An offset this close to a whole number, beside its terms, is that number but for rounding. */
const ROUNDING = 1e-10;

/** @param offsets By term. A call's result has none. */
export function offsetOf(sum: Sum, offsets: number[], values: number[]): number {
  let [offset, size] = [0, 0];
  for (const [term, weight] of sum) {
    const part = values[weight] * (offsets[term] ?? 0);
    offset += part;
    size += Math.abs(part);
  }
  return Math.abs(offset - Math.round(offset)) <= ROUNDING * size ? Math.round(offset) : offset;
}

export function refuseOffset(place: Place, what: string, offset: number, t: number): never {
  const sum = Number(offset.toPrecision(12));
  return refuse(
    place,
    `the weights on points in ${what} add up to ${sum}${t > 1 ? ` at t = ${t}` : ""}, and must add up to 1, or the method would depend on where the origin is`,
  );
}
