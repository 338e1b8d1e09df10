/** Dense linear algebra that costs the cube of a side, in forms that a signal can stop. */
import { type Pausable, pauseIfDue } from "../../base/pause.js";
import { addScaled, rowByRow } from "../linear/space.js";
import type { OPERATIONS, Operation } from "./operations.js";

type Rows = Float64Array[];

/** Up to this rows × cols × smaller side, a decomposition takes about as long as starting a thread. */
const SMALL = 100 ** 3;

export async function decompose<Name extends Operation>(
  operation: Name,
  rows: Rows,
  signal?: AbortSignal,
): Promise<ReturnType<(typeof OPERATIONS)[Name]>> {
  const [height, width] = [rows.length, rows[0].length];
  if (height * width * Math.min(height, width) > SMALL)
    return (await import("./thread.js")).onThread(operation, rows, signal) as never;
  await pauseIfDue(signal);
  return (await import("./operations.js")).OPERATIONS[operation](rows) as never;
}

export function product(left: Rows, right: Rows): Pausable<Rows> {
  return rowByRow(left.length, (i) => {
    const row = new Float64Array(right[0].length);
    for (const [k, other] of right.entries()) addScaled(row, left[i][k], other);
    return row;
  });
}

export function transpose(rows: Rows): Pausable<Rows> {
  return rowByRow(rows[0].length, (j) => {
    const column = new Float64Array(rows.length);
    for (let i = 0; i < rows.length; i++) column[i] = rows[i][j];
    return column;
  });
}

/** XᵀX. */
export function* gramOf(X: Rows): Pausable<Rows> {
  return yield* product(yield* transpose(X), X);
}
