import type { Histogram } from "./result.js";

/** A part below this share of the other's range is rounding. */
const ROUNDING = 1e-9;
const MOST_BINS = 200;

function rangeOf(values: Float64Array): [least: number, most: number] {
  let [least, most] = [Infinity, -Infinity];
  for (let k = 0; k < values.length; k++) {
    least = Math.min(least, values[k]);
    most = Math.max(most, values[k]);
  }
  return [least, most];
}

/** There is none unless the eigenvalues lie on one axis. */
export function histogramOf(re: Float64Array, im: Float64Array): Histogram | undefined {
  const ranges = [re, im].map(rangeOf);
  const [across, up] = ranges.map(([least, most]) => Math.max(-least, most));
  if (Math.min(across, up) > ROUNDING * Math.max(across, up)) return undefined;
  const values = up > across ? im : re;
  const [least, most] = ranges[up > across ? 1 : 0];
  const room = most - least > ROUNDING * Math.max(across, up) ? 0 : Math.max(across, up) / 100 || 1;
  // Rice's rule, made even so that a game's two halves share no bin.
  const bins = Math.min(MOST_BINS, 2 * Math.ceil(Math.cbrt(values.length)));
  const [low, width] = [least - room, (most - least + 2 * room) / bins];
  const counts: number[] = Array(bins).fill(0);
  for (const value of values) counts[Math.min(bins - 1, Math.floor((value - low) / width))]++;
  return {
    axis: up > across ? "imaginary" : "real",
    edges: Array.from({ length: bins + 1 }, (_, k) => (k < bins ? low + k * width : most + room)),
    counts,
    density: counts.map((count) => count / values.length / width),
  };
}
