/** Gives an `estimate` result from version 0.1 the fields that came later, from those that it has. */

import { METRICS } from "../../math/linear/metrics.js";
import { shareError } from "./means.js";
import type { EstimateResult, MethodResult } from "./result.js";

export function upgradeEstimate(result: EstimateResult): EstimateResult {
  const { run, methods } = result;
  return {
    ...result,
    run: { ...run, tails: run.tails ?? 0 },
    methods: methods.map((m) => upgradeMethod(m, run.instances)),
  };
}

function upgradeMethod(method: MethodResult, instances: number): MethodResult {
  const { meanReliableUntil, worseThanStart } = method;
  const metrics = METRICS.map((metric) => {
    const { mean, sampleMean = mean, reliableUntil = meanReliableUntil } = method[metric];
    return [metric, { ...method[metric], sampleMean, reliableUntil }];
  });
  const stderr = worseThanStart.map((share) => shareError(share, instances));
  return {
    ...method,
    ...Object.fromEntries(metrics),
    divergence: method.divergence ?? { mean: worseThanStart, stderr },
  };
}
