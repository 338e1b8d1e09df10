import * as z from "zod";
import { LIMITS } from "../../base/limits.js";
import { count, fields, format, plotChoices, refuseRepeatedLabels, seed, sweep } from "../../base/spec/fields.js";
import { ENGINES, type Engine } from "../../math/linear/ensembles/engine.js";
import { type MethodObject, methodSchema } from "../../math/linear/methods/index.js";
import { METRICS } from "../../math/linear/metrics.js";
import { problemSchema } from "../../math/linear/problems/index.js";

export const tails = z
  .union([z.enum(["auto", "off"]), count(LIMITS.instances)])
  .default("auto")
  .describe("planted instances, which measure a mean that rare instances carry: auto, off or how many");

export const estimateSchema = fields({
  format,
  task: z.literal("estimate").default("estimate"),
  problem: problemSchema,
  methods: z
    .array(methodSchema)
    .min(1)
    .max(LIMITS.methods)
    .superRefine(refuseRepeatedLabels)
    .optional()
    .describe("methods to compare; by default average-case and its usual rivals"),
  instances: count(LIMITS.instances).default(4096).describe("random instances"),
  precision: z
    .number()
    .positive()
    .lt(1)
    .optional()
    .describe("stop once every mean at the last step is reliable and has this relative standard error"),
  steps: count(LIMITS.steps).default(50).describe("steps of each method"),
  seed,
  tolerance: z.number().min(1e-300).default(1e-3).describe("the distance at which an instance counts as solved"),
  engine: z
    .enum(["auto", ...ENGINES])
    .default("auto")
    .describe("dense (real matrices), reduced (their law, at any size) or auto"),
  tails,
  theory: z
    .enum(["auto", "exact"])
    .optional()
    .describe("exact: work out the exact curves of Gaussian entries even where that takes seconds"),
  compare: z
    .array(z.tuple([z.string(), z.string()]))
    .max(LIMITS.comparisons)
    .optional()
    .describe("pairs of labels a:b to compare on the same instances"),
  sweep,
  plot: plotChoices(METRICS),
});

export type CheckedEstimateSpec = z.output<typeof estimateSchema>;
export type EstimateSpec = z.input<typeof estimateSchema>;

/** A spec with every default, law and tuned parameter filled in. */
export interface FilledEstimateSpec extends Omit<CheckedEstimateSpec, "methods" | "engine"> {
  methods: (MethodObject & { label: string })[];
  engine: Engine;
}
