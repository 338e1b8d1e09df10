/** The methods in order, at equal cost. */

import { valueAt } from "../presentation/curve.js";
import type { MethodResult, Statistics } from "./result.js";

export interface Standing {
  method: MethodResult;
  step: number;
  /** Of dist, with its 95 % interval. */
  median: number;
  low: number;
  high: number;
  /** E dist, if it is finite and can be believed. */
  mean?: Mean;
}

export interface Mean {
  value: number;
  stderr: number;
}

export interface Ranking {
  evaluations: number;
  /** Those with a mean come first, by that mean. The others follow by their median. */
  standings: Standing[];
}

/**
 * Ranks at the most evaluations that every method reached, or earlier if two medians have both left
 * the range of f64 by then. There is no ranking when the methods share no count of evaluations.
 */
export function rank(methods: MethodResult[]): Ranking | undefined {
  const stepAt = methods.map(({ evaluations }) => new Map(evaluations.map((count, step) => [count, step])));
  const shared = methods[0].evaluations.filter((count) => count > 0 && stepAt.every((steps) => steps.has(count)));
  const comparable = (count: number): boolean =>
    methods.filter(({ dist2, worseThanStart }, index) => {
      const step = stepAt[index].get(count) ?? 0;
      return dist2.median[step] === null && worseThanStart[step] < 0.5;
    }).length < 2;
  const evaluations = shared.findLast(comparable) ?? shared.at(0);
  if (evaluations === undefined) return undefined;
  const standings = methods.map((method, index) => standingAt(method, stepAt[index].get(evaluations) ?? 0));
  return { evaluations, standings: standings.sort(byMean) };
}

function byMean(a: Standing, b: Standing): number {
  if (a.mean && b.mean) return a.mean.value - b.mean.value || byMedian(a, b);
  return Number(!a.mean) - Number(!b.mean) || byMedian(a, b);
}

export function byMedian(a: Standing, b: Standing): number {
  return a.median - b.median || 0;
}

export function standingAt(method: MethodResult, step: number): Standing {
  const { low, high } = method.medianInterval;
  return {
    method,
    step,
    median: valueAt(method.dist.median, step),
    low: Math.sqrt(valueAt(low, step)),
    high: Math.sqrt(valueAt(high, step)),
    mean: meanAt(method.dist, step),
  };
}

export function meanAt({ mean, stderr, reliableUntil }: Statistics, step: number): Mean | undefined {
  return step > reliableUntil ? undefined : { value: valueAt(mean, step), stderr: stderr[step] ?? 0 };
}

export function isInfinite({ infiniteFrom = Infinity }: Statistics, step: number): boolean {
  return step >= infiniteFrom;
}
