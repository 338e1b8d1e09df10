import * as z from "zod";
import { METRICS } from "../../math/linear/metrics.js";
import { aligned, curve, each, header, numbers, some, stepped } from "../presentation/saved.js";
import type { ResultView } from "../presentation/view.js";
import { defaultChoices, estimatePicture } from "./picture.js";
import { estimateReport } from "./report.js";
import type { EstimateResult } from "./result.js";
import { STATISTICS } from "./result.js";
import { upgradeEstimate } from "./upgrade.js";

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
