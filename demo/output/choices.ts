/** How the page draws a result, where its spec's `plot` does not say. */
import type { PlotChoices } from "avgcase/plot";
import { type Draft, draftOf, listOf, taskOf } from "../job.js";

const SELF_PLAY = ["learner", "rounds", "runs", "grid", "refine"];

/** @param filled The spec of the result, or of a sweep's first point. */
export function choicesFor(given: Draft, filled: Draft): PlotChoices {
  return { ...usualChoices(given, filled), ...draftOf(given.plot) };
}

function usualChoices(given: Draft, filled: Draft): PlotChoices {
  const task = taskOf(filled);
  // Unless it is set up, self-play is only a start, and has no curve worth showing.
  if (task === "equilibrium") return SELF_PLAY.some((key) => given[key] !== undefined) ? {} : { y: "strategies" };
  // The verdict is on the mean.
  if (task === "regret") return { statistic: "mean" };
  if (task !== "estimate" && task !== "fit") return {};
  const { noise, covariance, samples } = draftOf(filled.problem);
  const batches = listOf(filled.methods).map((method) => !!draftOf(method).batch);
  // On a stream a batch costs rows and a full gradient does not, so the table has them at equal steps.
  const hasOneCost = samples !== "stream" || new Set(batches).size < 2;
  const fallsAsPower = noise || batches.includes(true) || draftOf(covariance).kind === "power";
  return { x: hasOneCost ? "evaluations" : "step", xScale: fallsAsPower ? "log" : "linear" };
}
