import type { Task } from "../task.js";
import { spectrum } from "./run.js";
import { spectrumSchema } from "./spec.js";

export const spectrumTask = {
  summary: "sample a problem's eigenvalues, beside the limit law",
  schema: spectrumSchema,
  examples: ["spectrum bilinear --rows 64 --cols 128", "spectrum iid --dim 100 --center 2 --radius 1 --out cloud.svg"],
  run: spectrum,
} satisfies Task;
