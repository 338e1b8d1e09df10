import * as z from "zod";
import { LIMITS } from "../../base/limits.js";
import { count, fields, format, seed, sweep } from "../../base/spec/fields.js";
import { problemSchema } from "../../math/linear/problems/index.js";

export const spectrumSchema = fields({
  format,
  task: z.literal("spectrum").default("spectrum"),
  problem: problemSchema,
  instances: count(LIMITS.spectrumValues)
    .optional()
    .describe("random instances; by default enough for a smooth picture, or each of your matrices once"),
  seed,
  sweep,
});

export type SpectrumSpec = z.input<typeof spectrumSchema>;
export type FilledSpectrumSpec = z.output<typeof spectrumSchema> & { instances: number };
