/** Sparse matrices as Octave saves them and as SciPy and MATLAB print them: a row, a column and a value on each line. */
import { formatCount } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import type { SparseMatrix } from "../../base/matrix.js";
import type { Remarks } from "../remarks.js";
import { compress } from "./compress.js";
import { Scanner } from "./scanner.js";
import { faultOfShape } from "./size.js";

export interface Listing {
  /** What the first row and column are called. */
  base: number;
  /** The rows, the columns and the entries, where the file states them. */
  stated?: number[];
}

/** @param text Only blanks stand between the numbers. */
export function parseListedEntries(text: string, { base, stated }: Listing, remarks: Remarks): SparseMatrix {
  const scanner = new Scanner(text, remarks.source);
  scanner.expected = "a row, a column and a value";
  const places: number[][] = [[], []];
  const [values, reached]: number[][] = [[], [0, 0]];
  while (scanner.nextData()) {
    for (const axis of [0, 1]) {
      const index = scanner.number() - base;
      if (!Number.isInteger(index) || index < 0 || index >= (stated?.[axis] ?? LIMITS.sparseSide))
        throw scanner.refuse(`${axis === 0 ? "row" : "column"} ${index + base} is out of range`);
      places[axis].push(index);
      reached[axis] = Math.max(reached[axis], index + 1);
    }
    if (values.push(scanner.number()) > LIMITS.tableEntries)
      throw scanner.refuse(
        `is past the limit of ${formatCount(LIMITS.tableEntries)} entries; save it as Matrix Market`,
      );
    scanner.endLine();
  }
  const [rows, cols, count = values.length] = stated ?? reached;
  const fault = faultOfShape([rows, cols], "sparse");
  if (fault) throw remarks.refuse(undefined, fault);
  if (count !== values.length)
    throw scanner.refuse(`expected ${formatCount(count)} entries, but the file has ${formatCount(values.length)}`);
  if (!stated)
    remarks.note(
      undefined,
      `lists entries but no size, and is read as ${rows} × ${cols}; Matrix Market states the size`,
    );
  const [rowOf, columnOf] = places.map((list) => Uint32Array.from(list));
  const matrix = compress(rows, cols, { rowOf, columnOf, values: Float64Array.from(values) }, 0);
  if (matrix.values.length < values.length) throw remarks.refuse(undefined, "lists a place twice; expected one matrix");
  return matrix;
}
