import * as z from "zod";
import type { Reading } from "../../../base/reading.js";
import { bilinear, bilinearSchema } from "./bilinear.js";
import { custom, customSchema } from "./custom.js";
import { iid, iidSchema } from "./iid.js";
import { leastSquares, leastSquaresSchema } from "./least-squares.js";
import { matrix, matrixSchema } from "./matrix.js";
import { normal, normalSchemas } from "./normal.js";
import type { Problem } from "./problem.js";

export const problemSchema = z.discriminatedUnion("kind", [
  bilinearSchema,
  iidSchema,
  leastSquaresSchema,
  ...normalSchemas,
  matrixSchema,
  customSchema,
]);
export type ProblemSpec = z.input<typeof problemSchema>;
export type FilledProblem = z.output<typeof problemSchema>;

export async function problemOf(
  spec: FilledProblem,
  job: { seed: number; instances: number },
  reading: Reading,
): Promise<Problem> {
  switch (spec.kind) {
    case "bilinear":
      return bilinear(spec);
    case "iid":
      return iid(spec);
    case "least-squares":
      return leastSquares(spec);
    case "matrix":
      return matrix(spec, reading);
    case "custom":
      return custom(spec, job.seed, job.instances, reading);
    default:
      return normal(spec, reading);
  }
}
