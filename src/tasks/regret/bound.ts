/** Upper bounds on the expected regret after t rounds. `docs/online.md` derives them. */
import type { Noise } from "../../math/online/job.js";
import { diameterOf, type LearnerObject, type Setting, type Steepness } from "../../math/online/learners.js";

export type Bound = (t: number) => number;

/** E|σ| for a scale of 1. */
const MEAN_SIZE: Record<Noise, number> = { centered: 0.25, uniform: 0.5, exponential: 1 };
/** From the strong monotonicity lemma of Suggala and Netrapalli. */
const STABILITY_CONSTANT = 125;

/** @param error Of the guess; for a learner with none, the losses' own steepness. */
export function boundOf(learner: LearnerObject, scale: number, setting: Setting, error: Steepness): Bound | undefined {
  const { set, losses } = setting;
  const { count, widths } = set.actions;
  if (learner.name === "ftl" || learner.name === "gradient") return undefined;
  if (learner.name === "hedge") {
    return (t) => scale * Math.log(count) + t * losses.range * share(losses.range / 8, scale);
  }

  const exponential = learner.noise === "exponential";
  const diameter = diameterOf(set);
  const beTheLeader =
    widths.length > 0 ? scale * MEAN_SIZE[learner.noise] * diameter : scale * (exponential ? 1 + Math.log(count) : 1);
  /** What one round adds: the slope, times how far the play is expected to move. */
  function roundCost({ slope, range }: Steepness): number {
    if (widths.length === 0) return range * share(exponential ? range : count * range, scale);
    const factor = widths.length > 1 ? STABILITY_CONSTANT * widths.length : 1;
    return Math.min(range, slope * diameter * share(factor * slope, scale));
  }
  const guessesFirst = learner.name === "optimistic-ftpl" && !["last", "mean"].includes(learner.guess);
  return (t) => beTheLeader + roundCost(guessesFirst ? error : losses) + (t - 1) * roundCost(error);
}

function share(part: number, whole: number): number {
  return part < whole ? part / whole : 1;
}
