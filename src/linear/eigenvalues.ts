/** Draws the k-th eigenvalue of an instance from a law. The kernels mirror this file. */
import { chi } from "../engine/chi.js";
import { type Draws, direction, STREAM, unitUniform } from "../engine/generator.js";
import type { Cloud, Line } from "./ensemble.js";

/** Bounds the logarithm of the odds in a beta law, so that no eigenvalue underflows to a kernel. */
const LONGEST_ODDS = 600;

export function drawFromCloud(cloud: Cloud, draws: Draws, k: number): [number, number] {
  const [first, second] = draws.words(STREAM.spectrum, 0, k);
  if (cloud.kind === "list") return [cloud.re[first % cloud.re.length], cloud.im[first % cloud.re.length]];
  const [x, y] = direction(second);
  const distance = cloud.filled ? Math.sqrt(unitUniform(first)) : 1;
  return [1 + cloud.a * distance * x, cloud.b * distance * y];
}

export function drawFromLine(line: Line, draws: Draws, k: number): number {
  const words = draws.words(STREAM.spectrum, 0, k);
  if (line.kind === "list") return line.values[words[0] % line.values.length];
  if (line.kind === "exponential") return -Math.log(unitUniform(words[0]));
  if (line.kind === "uniform") return line.min + (line.max - line.min) * unitUniform(words[0]);
  // A gamma variate of shape s is one of shape s + 1 times U^(1/s). In logarithms, a small shape cannot underflow.
  const logGamma = (slot: 0 | 1, shape: number): number =>
    2 * Math.log(chi(draws, k, slot, 2 * shape + 2)) + Math.log(unitUniform(words[slot])) / shape;
  const odds = Math.exp(Math.min(LONGEST_ODDS, logGamma(1, line.b) - logGamma(0, line.a)));
  return line.min + (line.max - line.min) / (1 + odds);
}
