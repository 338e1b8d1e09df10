import * as z from "zod";
import { LIMITS } from "../../base/limits.js";
import { count, fields, format, plotChoices, sweep } from "../../base/spec/fields.js";
import { type MethodObject, methodSchema } from "../../math/linear/methods/index.js";

/** Compressed rows, under the names of SciPy's `csr_array`. */
export interface CompressedRows {
  shape: readonly [number, number];
  indptr: ArrayLike<number>;
  indices: ArrayLike<number>;
  data: ArrayLike<number>;
}

export type GivenMatrix = string | ArrayLike<number>[] | CompressedRows;
export type GivenVector = string | ArrayLike<number>;
export type Operator = (x: Float64Array) => ArrayLike<number>;

// These can be huge, so `inputs.ts` checks them without a schema.
const matrix = z.custom<GivenMatrix>().optional();
const vector = z.custom<GivenVector>().optional();

export const DEFAULT_STEPS = 100_000;

export const solveSchema = fields({
  format,
  task: z.literal("solve").default("solve"),
  matrix: matrix.describe("A in A x = b: a Matrix Market, .npy, .npz or delimited file, or JSON rows"),
  rhs: vector.describe("b: a file, or a JSON list"),
  game: matrix.describe("in place of A and b, the M of min over x, max over y of xᵀMy + pᵀx + qᵀy"),
  linearX: vector.describe("the game's p (default: 0)"),
  linearY: vector.describe("the game's q (default: 0)"),
  operator: z.custom<Operator>((value) => typeof value === "function", "expected a function").optional(),
  start: vector.describe("the first point (default: 0)"),
  method: methodSchema.default("average-case").describe("the method, tuned to an estimated spectrum"),
  tolerance: z.number().min(1e-300).default(1e-6).describe("the relative residual at which to stop"),
  steps: count(LIMITS.solveSteps)
    .optional()
    .describe(`the most steps to take (default: ${DEFAULT_STEPS}, or as many as the method lists)`),
  sweep,
  plot: plotChoices(["residual"]),
});

export type SolveSpec = z.input<typeof solveSchema>;
export type CheckedSolveSpec = z.output<typeof solveSchema>;

export interface FilledSolveSpec extends CheckedSolveSpec {
  method: MethodObject;
  steps: number;
}
