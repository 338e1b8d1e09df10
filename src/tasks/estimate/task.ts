import type { Task } from "../task.js";
import { sampled } from "../task.js";
import type { EstimateResult } from "./result.js";
import { prepareEstimate } from "./run.js";
import type { EstimateSpec } from "./spec.js";
import { estimateSchema } from "./spec.js";

export const estimateTask = {
  summary: "compare methods on random instances of a problem",
  schema: estimateSchema,
  examples: [
    "estimate bilinear --rows 64 --cols 128",
    "estimate disk --dim 100 --center 2 --radius 1 --instances 1e4 --out curves.csv",
    "estimate bilinear --cols 64 --sweep problem.rows=32,64,128 --out panels.svg",
    `estimate bilinear --rows 32 --cols 32 --methods 'polyak,{"name":"average-case","margin":0.2}'`,
  ],
  ...sampled<EstimateSpec, EstimateResult>(prepareEstimate),
} satisfies Task;
