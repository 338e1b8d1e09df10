/** What a reader must know before using tuned parameters. */

import { formatShare } from "../../base/format.js";
import type { EstimateResult } from "../estimate/result.js";
import type { Split } from "../fit/split.js";
import { roundingWarnings, tooFewWarnings } from "../fit/warnings.js";
import { FLOOR } from "./objective.js";
import { shareOf } from "./ranges.js";
import type { Landscape } from "./result.js";
import type { CheckedTuneSpec } from "./spec.js";

/** As a share of the range. */
const AT_EDGE = 2e-3;

export function tuneWarnings(
  spec: CheckedTuneSpec,
  sides: Split,
  landscape: Landscape,
  validation: EstimateResult,
): string[] {
  const { y, statistic, steps, over } = spec;
  const { names, optimum, exact } = landscape;
  const [tuned] = validation.methods;
  const warnings = [...roundingWarnings(validation), ...(exact && !sides.listed ? [] : tooFewWarnings(sides))];
  for (const [k, name] of names.entries()) {
    const share = shareOf(over[name], optimum.at[k]);
    if (share > AT_EDGE && share < 1 - AT_EDGE) continue;
    warnings.push(
      `The best ${name} is at the ${share < 0.5 ? "low" : "high"} end of its range, so a wider range may hold a better one.`,
    );
  }
  if (optimum.log10 === FLOOR.sampled)
    warnings.push(
      `The ${statistic} of ${y} falls below the range of f64, where values cannot be told apart. Tune for fewer steps.`,
    );
  if (!exact && statistic === "mean" && tuned[y].reliableUntil < steps)
    warnings.push(
      `Rare instances carry the mean of ${y} at this step, so the sample's best values may not be the best on average. Use more instances or fewer steps, or tune the median.`,
    );
  if (tuned.worseThanStart[steps] > 0) {
    const remedy =
      statistic === "median" && tuned.worseThanStart[steps] < 0.5
        ? "The median does not see them; the mean does."
        : "Try other ranges, or another method.";
    warnings.push(
      `The tuned method ends farther from the solutions than it began on ${formatShare(tuned.worseThanStart[steps])} of the validation's instances. ${remedy}`,
    );
  }
  return warnings;
}
