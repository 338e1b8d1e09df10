/**
 * A method is a table. With g the operator F or the Hamiltonian's gradient AᵀF, row k makes the move
 *
 *     x_k = x_{k−1} − step·g(x_{k−1}) + momentum·(x_{k−1} − x_{k−2}) + lag·g(x_{k−2})
 *
 * The problems are linear, so g at an extrapolated or averaged point is a combination of these two values of g. That
 * is why one recurrence, and one kernel, also covers Nesterov's method, optimistic steps and averaging.
 */

import type { Pausable } from "../../base/pause.js";

export type Target = "operator" | "hamiltonian";

export interface Row {
  step: number;
  momentum?: number;
  lag?: number;
  /** A weight on the move before the last, in every row. The back ends run such a method as a long table. */
  older?: number;
  /** In place of `momentum` and `lag`, in every row of a long table. */
  momenta?: number[];
}

/** Keeps every past move: x_t = x_{t−1} − step·g(x_{t−1}) + Σ_j momenta_j·(x_j − x_{j−1}), for j from 1 to t − 1. */
export interface LongTable {
  kind: "long";
  on: Target;
  step: Float64Array;
  momenta: Float64Array[];
}

export interface Table {
  kind: "table";
  on: Target;
  /** Rows to a step. The point after the last of them is the step's iterate. */
  stages: number;
  step: Float64Array;
  momentum: Float64Array;
  lag: Float64Array;
}

/** Gives the rows of step t. It is called for t = 1, 2, … in order, so it may keep state. */
export type Schedule = (t: number) => Row | Row[];

const isLong = ({ momenta, older }: Row): boolean => momenta !== undefined || older !== undefined;

export function tabulate(on: Target, steps: number, schedule: Schedule): Table | LongTable {
  return tableOf(on, steps, Array.from({ length: steps }, (_, index) => schedule(index + 1)).flat());
}

/** `tabulate` for a schedule whose steps take a while. */
export function* tabulating(
  on: Target,
  steps: number,
  schedule: Schedule,
  checkLong?: () => void,
): Pausable<Table | LongTable> {
  const rows: Row[] = [];
  for (let t = 1; t <= steps; t++) {
    rows.push(...[schedule(t)].flat());
    if (t === 1 && isLong(rows[0])) checkLong?.();
    yield;
  }
  return tableOf(on, steps, rows);
}

function tableOf(on: Target, steps: number, rows: Row[]): Table | LongTable {
  if (isLong(rows[0]))
    return { kind: "long", on, step: Float64Array.from(rows, (row) => row.step), momenta: momentaOf(rows) };
  // A method starts at rest, x_{−1} = x_0, so its first row has only a step.
  rows[0] = { step: rows[0].step - (rows[0].lag ?? 0) };
  return {
    kind: "table",
    on,
    stages: rows.length / steps,
    step: Float64Array.from(rows, (row) => row.step),
    momentum: Float64Array.from(rows, (row) => row.momentum ?? 0),
    lag: Float64Array.from(rows, (row) => row.lag ?? 0),
  };
}

/** A lag becomes weights on all moves, since the row before gives that value of g in terms of them. */
function momentaOf(rows: Row[]): Float64Array[] {
  let last: number[] = [];
  return rows.map(({ momentum = 0, lag = 0, older = 0, momenta }, k) => {
    if (momenta || k === 0) return Float64Array.from(momenta ?? []);
    const ratio = lag / rows[k - 1].step;
    last = [...last.map((weight, j) => ratio * weight + (j === k - 2 ? older : 0)), momentum - ratio];
    return Float64Array.from(last);
  });
}

/** The same method for the operator A / unit. */
export function inUnits(table: Table | LongTable, unit: number): Table | LongTable {
  const factor = table.on === "hamiltonian" ? unit * unit : unit;
  const step = table.step.map((h) => h * factor);
  return table.kind === "long" ? { ...table, step } : { ...table, step, lag: table.lag.map((h) => h * factor) };
}

export function stagesOf(table: Table | LongTable): number {
  return table.kind === "table" ? table.stages : 1;
}
