/** From dropped files to a `matrix` problem. */
import { type Matrix, parseMatrices } from "avgcase";
import { formatCount } from "../format.js";
import type { Answers } from "./protocol.js";

/** Up to here the numbers go into the spec, and so into the link. */
const LINKED_ENTRIES = 4096;

function rowsOf(matrix: Matrix): number[][] {
  const { rows, cols, values } = matrix;
  return Array.from({ length: rows }, (_, i) => {
    if (matrix.kind === "dense") return Array.from(values.subarray(i * cols, (i + 1) * cols));
    const row = Array<number>(cols).fill(0);
    for (let at = matrix.rowStarts[i]; at < matrix.rowStarts[i + 1]; at++) row[matrix.columns[at]] += values[at];
    return row;
  });
}

export async function describeFiles(files: File[]): Promise<Answers["read"]> {
  const loaded = await Promise.all(files.map((file) => parseMatrices(file, file.name, { forProblem: true })));
  const matrices = loaded.flatMap((each) => each.matrices);
  const [{ rows, cols }] = matrices;
  const names = files.map(({ name }) => name);
  const isLinked = matrices.reduce((sum, { rows, cols }) => sum + rows * cols, 0) <= LINKED_ENTRIES;
  const source = isLinked ? { matrices: matrices.map(rowsOf) } : { files: names };
  const what =
    matrices.length > 1 ? `${formatCount(matrices.length)} matrices` : [rows, cols].map(formatCount).join(" × ");
  const link = isLinked ? "The link holds the numbers." : "The link holds only the name, so send the file with it.";
  return {
    problem: { kind: "matrix", ...source, as: rows === cols ? "operator" : "least-squares" },
    summary: `${names.join(", ")}: ${what}. ${link}`,
    warnings: loaded.flatMap((each) => each.warnings),
  };
}
