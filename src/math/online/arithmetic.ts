/** Loops for the commonest operations on a row of values. A call for each element would cost ten times as much. */
import { BINARY } from "../expression/operations.js";

const HIGHEST_POWER = 16;
const [leftNumber, rightNumber] = [new Float64Array(1), new Float64Array(1)];

/** @returns Whether the operation has a loop here. `into` must be neither operand. */
export function applyArithmetic(
  operation: (a: number, b: number) => number,
  left: number | Float64Array,
  right: number | Float64Array,
  into: Float64Array,
): boolean {
  // A number is an array that is read at index k & 0.
  const a = typeof left === "number" ? leftNumber.fill(left) : left;
  const b = typeof right === "number" ? rightNumber.fill(right) : right;
  const i = a === left ? -1 : 0;
  const j = b === right ? -1 : 0;
  const { length } = into;
  if (operation === BINARY.add) for (let k = 0; k < length; k++) into[k] = a[k & i] + b[k & j];
  else if (operation === BINARY.subtract) for (let k = 0; k < length; k++) into[k] = a[k & i] - b[k & j];
  else if (operation === BINARY.multiply) for (let k = 0; k < length; k++) into[k] = a[k & i] * b[k & j];
  else if (operation === BINARY.divide) for (let k = 0; k < length; k++) into[k] = a[k & i] / b[k & j];
  else if (operation === BINARY.pow && j === 0 && Number.isInteger(b[0]) && b[0] > 0 && b[0] <= HIGHEST_POWER) {
    into.set(a);
    for (let power = 1; power < b[0]; power++) for (let k = 0; k < length; k++) into[k] *= a[k];
  } else return false;
  return true;
}
