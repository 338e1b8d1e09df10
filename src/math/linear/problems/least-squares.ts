/** min ½‖X(x − x*)‖² + ½·ridge·‖x − x*‖², which gives A = XᵀX + ridge·I. */
import * as z from "zod";
import { LIMITS } from "../../../base/limits.js";
import { count, fields, scale } from "../../../base/spec/fields.js";
import { gram } from "./gram.js";
import { entries, type Problem } from "./problem.js";

export const leastSquaresSchema = fields({
  kind: z.literal("least-squares"),
  samples: count(LIMITS.side).describe("rows of X"),
  features: count(LIMITS.side).describe("columns of X"),
  sigma: scale.default(1).describe("X has entries of variance sigma²/samples"),
  ridge: z.number().min(0).default(0).describe("added to every eigenvalue of XᵀX"),
  entries,
})
  .superRefine(({ sigma, ridge }, context) => {
    const most = LIMITS.ridge * sigma * sigma;
    if (ridge <= most) return;
    const message = `may be ${LIMITS.ridge} times sigma² (${most}), got ${ridge}: A would be ridge·I to within rounding`;
    context.addIssue({ code: "custom", path: ["ridge"], message });
  })
  .describe("least squares on a random X: A = XᵀX + ridge·I");

export function leastSquares(spec: z.output<typeof leastSquaresSchema>): Problem {
  const { samples, features, sigma, ridge } = spec;
  const { shape, margin, singularShare } = gram(samples, features, spec.entries);
  const variance = sigma * sigma;
  const unit = variance * (shape.samples / samples);
  // Without a ridge, the directions that X does not see are solutions.
  const flat = ridge > 0 ? features - shape.size : 0;
  return {
    ensemble: { form: "squares", ...shape, ridge: ridge / unit, flat },
    unit,
    spectrum: "real",
    law: { kind: "marchenko-pastur", ratio: features / samples, variance, ...(ridge > 0 && { ridge }) },
    lawIsExact: false,
    margin,
    methods: ["average-case", "polyak", "nesterov", "gradient"],
    singularShare: ridge > 0 ? 0 : singularShare,
  };
}
