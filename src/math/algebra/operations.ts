/** What is asked of ml-matrix at the cube of a side. Only plain data goes in and out, so that it can cross threads. */
import { EigenvalueDecomposition, Matrix, SingularValueDecomposition } from "ml-matrix";

type Rows = ArrayLike<number>[];

const rowsOf = (matrix: Matrix): Float64Array[] =>
  Array.from({ length: matrix.rows }, (_, i) => new Float64Array(matrix.getRow(i)));

export const OPERATIONS = {
  eigenvalues(rows: Rows): [re: number, im: number][] {
    const found = new EigenvalueDecomposition(new Matrix(rows));
    return found.realEigenvalues.map((re, k) => [re, found.imaginaryEigenvalues[k]]);
  },
  /** As columns, by descending singular value. */
  singularVectors(rows: Rows): { left: Float64Array[]; right: Float64Array[] } {
    const svd = new SingularValueDecomposition(new Matrix(rows), { autoTranspose: true });
    return { left: rowsOf(svd.leftSingularVectors), right: rowsOf(svd.rightSingularVectors) };
  },
};

export type Operation = keyof typeof OPERATIONS;
