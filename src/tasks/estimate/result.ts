/** The result of `estimate`. Every array is indexed by step, from 0. A value beyond the range of f64 is null. */

import type { Curve, Theory } from "../../math/linear/metrics.js";
import type { Result } from "../../runtime/result.js";
import type { FilledEstimateSpec } from "./spec.js";

export interface Statistics {
  /** The best estimate: the plain sample's where that can be believed, and the planted sample's beyond. */
  mean: Curve;
  stderr: Curve;
  /** The last step up to which `mean` ± `stderr` can be believed. */
  reliableUntil: number;
  /** The plain sample's mean. */
  sampleMean: Curve;
  /** Where it is known, the first step whose true mean is infinite. `mean` and `stderr` are null from there. */
  infiniteFrom?: number;
  q05: Curve;
  median: Curve;
  q95: Curve;
  max: Curve;
}

/** The first step with dist ≤ tolerance. A quantile is null where too few instances got there. */
export interface Halting {
  tolerance: number;
  reached: number;
  q05: number | null;
  median: number | null;
  q95: number | null;
}

export interface MethodResult {
  label: string;
  /** Of F, by the method itself. */
  evaluations: number[];
  dist2: Statistics & { theory: Theory };
  residual2: Statistics & { theory: Theory };
  dist: Statistics;
  residual: Statistics;
  /** A 95 % confidence interval for `dist2.median`. */
  medianInterval: { low: Curve; high: Curve };
  /** The share of instances farther from the solutions than at the start. */
  worseThanStart: number[];
  /** The chance of that, which planted instances can measure far below one in `instances`. */
  divergence: { mean: number[]; stderr: number[] };
  /** The same as `dist2.reliableUntil`. */
  meanReliableUntil: number;
  /** The instance that is farthest at the last step. */
  worstInstance: number;
  halting: Halting;
  /** Where there is one, the first step at which rounding in f32 changes the distance. */
  roundingFrom?: number;
}

/** Two methods on the same instances. Every array follows `evaluations`, the counts that both reach, from 0. */
export interface Comparison {
  labels: [string, string];
  evaluations: number[];
  /** The share of instances on which the first is closer than the second. */
  wins: number[];
  /** Of log₁₀ dist(first) / dist(second). */
  logRatio: { mean: number[]; stderr: number[] };
}

export interface EstimateResult extends Result<FilledEstimateSpec> {
  run: Result<FilledEstimateSpec>["run"] & {
    engine: FilledEstimateSpec["engine"];
    /** How many planted instances ran. */
    tails: number;
  };
  methods: MethodResult[];
  comparisons?: Comparison[];
}

export const STATISTICS = ["mean", "stderr", "q05", "median", "q95", "max", "sampleMean"] as const;
