import * as z from "zod";
import { METRICS } from "../../math/linear/metrics.js";
import { aligned, curve, each, header, numbers, some, stepped } from "../presentation/saved.js";
import type { ResultView } from "../presentation/view.js";
import { shareError } from "./means.js";
import { defaultChoices, estimatePicture } from "./picture.js";
import { estimateReport } from "./report.js";
import { type EstimateResult, type MethodResult, STATISTICS } from "./result.js";

const statistics = {
  ...each(STATISTICS, curve),
  sampleMean: curve.optional(),
  ...each(["reliableUntil", "infiniteFrom"], z.int().optional()),
};

const theory = z.record(z.string(), curve);

const saved = z.object({
  ...header(stepped),
  methods: some(
    aligned({
      label: z.string(),
      evaluations: numbers,
      ...each(["dist2", "residual2"], z.object({ ...statistics, theory })),
      ...each(["dist", "residual"], z.object(statistics)),
      medianInterval: z.object({ low: curve, high: curve }),
      worseThanStart: numbers,
      divergence: z.object({ mean: numbers, stderr: numbers }).optional(),
      meanReliableUntil: z.int().min(0),
      halting: z.object({ median: z.int().nullable() }),
    }),
  ),
  comparisons: z
    .array(
      z.object({
        labels: z.tuple([z.string(), z.string()]),
        evaluations: numbers,
        wins: numbers,
        logRatio: z.object({ mean: curve, stderr: curve }),
      }),
    )
    .optional(),
});

export const estimateView: ResultView<EstimateResult> = {
  report: estimateReport,
  picture: estimatePicture,
  offered: { x: ["step", "evaluations"], y: METRICS, statistic: ["median", "mean", "q05", "q95", "max"] },
  defaults: defaultChoices,
  upgrade: upgradeEstimate,
  saved,
};

/** Gives a result from version 0.1 the fields that came later, from those that it has. */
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
