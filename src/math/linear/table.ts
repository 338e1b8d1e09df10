/**
 * The momentum table, which the fused kernels run. With g the operator F or the Hamiltonian's gradient AᵀF, row k moves
 *
 *     x_k = x_{k−1} − step·g(x_{k−1}) + momentum·(x_{k−1} − x_{k−2}) + lag·g(x_{k−2})
 *
 * `rules/as-table.ts` finds the rows of a rule that has this form.
 */

export type Target = "operator" | "hamiltonian";

export interface Row {
  step: number;
  momentum?: number;
  lag?: number;
  /** In place of `momentum` and `lag`, for a method with full memory. */
  momenta?: number[];
}

/** Gives the row of step t. It is called for t = 1, 2, … in order, so it may keep state. */
export type Schedule = (t: number) => Row;

export interface Table {
  kind: "table";
  on: Target;
  /** Rows to a step. The point after the last of them is the step's iterate. */
  stages: number;
  step: Float64Array;
  momentum: Float64Array;
  lag: Float64Array;
}

export function tableOf(on: Target, steps: number, rows: Row[]): Table {
  return {
    kind: "table",
    on,
    stages: rows.length / steps,
    step: Float64Array.from(rows, (row) => row.step),
    // A method starts at rest.
    momentum: Float64Array.from(rows, (row) => row.momentum ?? 0).fill(0, 0, 1),
    lag: Float64Array.from(rows, (row) => row.lag ?? 0).fill(0, 0, 1),
  };
}
