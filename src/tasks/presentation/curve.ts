/** Reads a curve where it may have left the range of f64. */
import { formatNumber } from "../../base/format.js";
import type { Curve } from "../../math/linear/metrics.js";

export const UNDERFLOW = Number.MIN_VALUE;

/** A null becomes Infinity or `UNDERFLOW`, by the side on which the curve was last seen. */
export function valueAt(curve: Curve, step: number): number {
  let known = step;
  while (known > 0 && curve[known] === null) known--;
  return curve[step] ?? ((curve[known] ?? 1) > 1 ? Number.POSITIVE_INFINITY : UNDERFLOW);
}

export function formatAt(curve: Curve | undefined, step: number): string {
  const value = curve && valueAt(curve, step);
  if (value === UNDERFLOW) return "<1e-308";
  return value === Number.POSITIVE_INFINITY ? ">1e308" : formatNumber(value);
}
