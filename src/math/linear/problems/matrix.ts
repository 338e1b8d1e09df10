/** The user's own matrices. Instance i is the next of them in turn, with a random start. */

import * as z from "zod";
import { InputError } from "../../../base/errors.js";
import { formatCount } from "../../../base/format.js";
import { LIMITS } from "../../../base/limits.js";
import { type Matrix, matrixOfRows, refuseLargeForProblem } from "../../../base/matrix.js";
import { pauseIfDue } from "../../../base/pause.js";
import type { Reading } from "../../../base/reading.js";
import { fields } from "../../../base/spec/fields.js";
import { type Analysed, analyse, analysisSeconds, ROLES } from "../user-matrices/analyse.js";
import { listedProblem, listingOf } from "../user-matrices/problem.js";
import { noise, type Problem } from "./problem.js";

export const role = z
  .enum(ROLES)
  .default("operator")
  .describe("what a matrix is: the operator A, a game's M, or the X of A = XᵀX");

export const matrixSchema = fields({
  kind: z.literal("matrix"),
  files: z
    .array(z.string().min(1))
    .min(1)
    .max(LIMITS.userMatrices)
    .optional()
    .describe("Matrix Market, .npy, .npz or delimited text"),
  matrices: z
    .array(z.custom<ArrayLike<number>[]>())
    .min(1)
    .max(LIMITS.userMatrices)
    .optional()
    .describe("lists of rows, in place of files"),
  as: role,
  noise,
})
  .refine(
    ({ files, matrices }) => (files === undefined) !== (matrices === undefined),
    "expected either files or matrices",
  )
  .describe("your own matrices, each with random starts");

type MatrixSpec = z.output<typeof matrixSchema>;

export async function matrix(spec: MatrixSpec, hasBatches: boolean, reading: Reading): Promise<Problem> {
  const named = await readAll(spec, reading);
  reading.onForecast?.(named.reduce((sum, [, given]) => sum + analysisSeconds(given), 0));
  const list: Analysed[] = [];
  for (const [field, given] of named) list.push(await analyse(given, spec.as, field, reading.signal));
  const problemOf = async (some: Analysed[]): Promise<Problem> => ({
    ...(await listedProblem(some, listingOf(some, spec.as, hasBatches), true)),
    noise: spec.noise,
  });
  const subset = (indices: number[]): Promise<Problem> => problemOf(indices.map((index) => list[index]));
  function rows(index: number): number[][] {
    const { rows: length, cols, values } = list[index].matrix;
    return Array.from({ length }, (_, i) => Array.from(values.subarray(i * cols, (i + 1) * cols)));
  }
  return { ...(await problemOf(list)), listed: { count: list.length, subset, rows } };
}

async function readAll({ files = [], matrices = [] }: MatrixSpec, reading: Reading): Promise<[string, Matrix][]> {
  const named: [string, Matrix][] = [];
  let entries = 0;
  function add(field: string, given: Matrix): void {
    refuseLargeForProblem(given, field);
    entries += given.rows * given.cols;
    if (named.push([field, given]) <= LIMITS.userMatrices && entries <= LIMITS.userEntries) return;
    const limits = `${formatCount(LIMITS.userMatrices)} matrices with ${formatCount(LIMITS.userEntries)} entries in all, zeros included`;
    throw new InputError(field, `a problem may have ${limits}; this one is past that`);
  }
  for (const [index, rows] of matrices.entries()) {
    add(`problem.matrices[${index}]`, matrixOfRows(rows, `problem.matrices[${index}]`));
    await pauseIfDue(reading.signal);
  }
  for (const file of files) {
    const loaded = await reading.matrices(file, true);
    for (const [index, given] of loaded.matrices.entries())
      add(loaded.matrices.length > 1 ? `${file}, matrix ${index + 1}` : file, given);
  }
  return named;
}
