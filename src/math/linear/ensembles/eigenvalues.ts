/** Draws the k-th eigenvalue of an instance from a law. The kernels mirror this file. */
import { chi } from "../../random/chi.js";
import { type Draws, direction, STREAM, unitUniform } from "../../random/generator.js";
import type { Cloud, Line } from "./ensemble.js";

/** Bounds the logarithm of the odds in a beta law, so that no eigenvalue underflows to a kernel. */
const LONGEST_ODDS = 600;

export function drawFromCloud(cloud: Cloud, draws: Draws, k: number): [number, number] {
  const [first, second] = draws.words(STREAM.spectrum, 0, k);
  return pointOfCloud(cloud, first, second);
}

export function drawFromLine(line: Line, draws: Draws, k: number): number {
  const [first, second] = draws.words(STREAM.spectrum, 0, k);
  if (line.kind !== "beta") return pointOfLine(line, first, second, 1);
  const [forA, forB] = betaDegrees(line);
  return pointOfLine(line, first, second, chi(draws, k, 1, forB) / chi(draws, k, 0, forA));
}

/** From two random words. */
export function pointOfCloud(cloud: Cloud, first: number, second: number): [number, number] {
  if (cloud.kind === "list") return [cloud.re[first % cloud.re.length], cloud.im[first % cloud.re.length]];
  const [x, y] = direction(second);
  const distance = cloud.filled ? Math.sqrt(unitUniform(first)) : 1;
  return [1 + cloud.a * distance * x, cloud.b * distance * y];
}

/** Of the χ in each slot. A gamma variate of shape s is one of shape s + 1 times U^(1/s). */
export function betaDegrees({ a, b }: Record<"a" | "b", number>): [number, number] {
  return [2 * a + 2, 2 * b + 2];
}

/** From two random words and, for a beta law, the second χ over the first. */
export function pointOfLine(line: Line, first: number, second: number, chiRatio: number): number {
  if (line.kind === "list") return line.values[first % line.values.length];
  if (line.kind === "exponential") return -Math.log(unitUniform(first));
  if (line.kind === "uniform") return line.min + (line.max - line.min) * unitUniform(first);
  // In logarithms, a small shape cannot underflow.
  const logOdds = Math.log(unitUniform(second)) / line.b - Math.log(unitUniform(first)) / line.a;
  return line.min + (line.max - line.min) / (1 + chiRatio * chiRatio * Math.exp(Math.min(LONGEST_ODDS, logOdds)));
}
