/** Products with a matrix and its transpose, in f64. A sparse one stays sparse. */
import type { DenseMatrix, Matrix } from "../../base/matrix.js";
import type { Products, Workspace } from "./workspace.js";

export function productsWith(matrix: Matrix, workspace: Workspace): Products {
  if (matrix.kind === "sparse") return workspace.sparseProducts(matrix);
  return {
    multiply: (x, into) => denseProduct(matrix, x, into),
    transposed: (x, into) => denseTransposed(matrix, x, into),
  };
}

function denseProduct({ rows, cols, values }: DenseMatrix, x: Float64Array, into: Float64Array): void {
  for (let i = 0, at = 0; i < rows; i++) {
    let sum = 0;
    for (let j = 0; j < cols; j++) sum += values[at++] * x[j];
    into[i] = sum;
  }
}

function denseTransposed({ rows, cols, values }: DenseMatrix, x: Float64Array, into: Float64Array): void {
  into.fill(0);
  for (let i = 0, at = 0; i < rows; i++) {
    const weight = x[i];
    for (let j = 0; j < cols; j++) into[j] += values[at++] * weight;
  }
}
