/** What the audit needs of each kind of job. */
import { formatNumber } from "../../base/format.js";
import type { Pausable } from "../../base/pause.js";
import type { Doubt } from "./findings.js";

export const F32_ROUNDOFF = 2 ** -24;
/** A relative difference that would change what a reader concludes. */
export const MATERIAL = 0.05;
export const MOST_INSTANCES = 4;

export interface Comparison {
  worst: number;
  doubts: Doubt[];
  /** The first difference that rounding cannot explain, in words. */
  fault?: string;
}

/** Compares a back end's cells of one instance with its run in f64. They are as in `Leading`, or for a fit as in `values`. */
export type Judge = (cells: Float32Array) => Pausable<Comparison>;

export interface Auditor extends Extent {
  rerun(index: number): Pausable<Judge>;
}

export interface Extent {
  instances: number;
  /** The steps or rounds to compare, if they are fewer than the job's. */
  until?: number;
}

/** Time on one core, by estimate and not by the clock, so that the same run is always audited alike. */
export class Budget {
  constructor(public nanoseconds: number) {}

  /** Fewer instances come before fewer steps. Half is kept for explaining the differences that are found. */
  extentOf(costOf: (steps: number) => number, steps: number): Extent {
    const affordable = this.nanoseconds / 2;
    let until = steps;
    while (until > FEWEST_STEPS && costOf(until) > affordable) until = Math.floor(0.8 * until);
    const instances = Math.max(1, Math.min(MOST_INSTANCES, Math.floor(affordable / costOf(until))));
    return until < steps ? { instances: 1, until } : { instances };
  }

  spend(nanoseconds: number): void {
    this.nanoseconds -= nanoseconds;
  }
}

/** With fewer, a method's momentum and a learner's sums would go unchecked. */
const FEWEST_STEPS = 4;

export function describeFault(what: string, found: number, expected: number): string {
  return `${what} is ${formatNumber(found, 5)} where f64 gives ${formatNumber(expected, 5)}`;
}

export function joinComparisons(parts: Comparison[]): Comparison {
  return {
    worst: Math.max(0, ...parts.map(({ worst }) => worst)),
    doubts: parts.flatMap(({ doubts }) => doubts),
    fault: parts.find(({ fault }) => fault)?.fault,
  };
}
