/** From the user's matrices to the ensemble that the back ends run, and back to the user's coordinates. */
import { InputError } from "../../../base/errors.js";
import { formatCount } from "../../../base/format.js";
import { LIMITS } from "../../../base/limits.js";
import { pauseIfDue, withPauses } from "../../../base/pause.js";
import { decompose, gramOf } from "../../algebra/index.js";
import type { MatricesEnsemble, SpectraEnsemble } from "../ensembles/ensemble.js";
import type { StatedInstance } from "../problems/problem.js";
import { dot } from "../space.js";
import { type Analysed, isSingular, type Role, rowsOf, withoutKernel } from "./analyse.js";

export interface Listing {
  role: Role;
  /** Whether every matrix is given by its spectrum. */
  diagonal: boolean;
  unit: number;
}

export async function listedEnsemble(
  list: Analysed[],
  { role, diagonal, unit }: Listing,
  first: number,
): Promise<SpectraEnsemble | MatricesEnsemble> {
  const ranks = Uint32Array.from(list, ({ moduli }) => moduli.length);
  const size = list.reduce((most, { matrix, moduli }) => Math.max(most, diagonal ? moduli.length : matrix.rows), 0);
  const each = diagonal ? size : size * size;
  if (each * list.length > LIMITS.denseEntries) {
    const got = `${formatCount(list.length)} of ${formatCount(each)}`;
    throw new InputError(
      "problem",
      `padded to one size, the matrices may have ${formatCount(LIMITS.denseEntries)} entries in all; got ${got}`,
    );
  }
  const values = new Float64Array(each * list.length);
  const game = role === "bilinear";
  for (const [index, analysed] of list.entries()) {
    await pauseIfDue(analysed.signal);
    if (diagonal) {
      values.set(
        analysed.moduli.map((value) => (value / unit) ** (game ? 2 : 1)),
        index * each,
      );
      continue;
    }
    const { rows } = analysed.matrix;
    const entries = await withoutKernel(analysed);
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < rows; j++) values[index * each + i * size + j] = entries[i * rows + j] / unit;
    }
  }
  return diagonal
    ? { form: "spectra", game, size, first, ranks, values }
    : { form: "matrices", size, first, ranks, values };
}

export async function statedInstanceOf(
  analysed: Analysed,
  { role, diagonal }: Listing,
  start: number[],
): Promise<StatedInstance> {
  const [given, { signal }] = [rowsOf(analysed.matrix), analysed];
  const matrix = (role === "least-squares" ? await withPauses(gramOf(given), signal) : given).map((row) => [...row]);
  if (!diagonal && !isSingular(analysed)) return { matrix, start };
  const rank = analysed.moduli.length;
  const { left, right } = await decompose("singularVectors", given, signal);
  function along(basis: Float64Array[], weights: number[]): number[] {
    const vector = Float64Array.from(weights);
    return basis.map((row) => dot(row.subarray(0, rank), vector));
  }
  if (role !== "bilinear") return { matrix, start: along(right, start) };
  return { matrix, start: [...along(left, start.slice(0, rank)), ...along(right, start.slice(rank))] };
}
