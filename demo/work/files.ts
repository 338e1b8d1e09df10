/** From dropped files to a `matrix` problem. */
import { InputError, type Matrix, parseMatrices } from "avgcase";
import { formatCount } from "../format.js";
import { listOf } from "../job.js";
import type { Answers } from "./protocol.js";

/** Up to here the numbers go into the spec, and so into the link. */
const LINKED_ENTRIES = 4096;
/** A spec takes matrices in full, so a huge sparse one must be refused before it is filled in. */
const MOST_ENTRIES = 4096 ** 2;

const entriesOf = (matrices: Matrix[]): number => matrices.reduce((sum, { rows, cols }) => sum + rows * cols, 0);

async function read(files: File[]): Promise<{ matrices: Matrix[]; warnings: string[] }> {
  const loaded = await Promise.all(files.map(async (file) => parseMatrices(await file.arrayBuffer(), file.name)));
  const matrices = loaded.flatMap((each) => each.matrices);
  if (entriesOf(matrices) > MOST_ENTRIES) {
    const [most, given] = [MOST_ENTRIES, entriesOf(matrices)].map(formatCount);
    throw new InputError(files[0].name, `this page takes ${most} entries, zeros included; got ${given}`);
  }
  return { matrices, warnings: loaded.flatMap((each) => each.warnings) };
}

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
  const { matrices, warnings } = await read(files);
  const [{ rows, cols }] = matrices;
  const names = files.map(({ name }) => name);
  const isLinked = entriesOf(matrices) <= LINKED_ENTRIES;
  const source = isLinked ? { matrices: matrices.map(rowsOf) } : { files: names };
  const what = matrices.length > 1 ? `${formatCount(matrices.length)} matrices` : `${rows} × ${cols}`;
  const link = isLinked ? "The link holds the numbers." : "The link holds only the name, so send the file with it.";
  return {
    problem: { kind: "matrix", ...source, as: rows === cols ? "operator" : "least-squares" },
    summary: [`${names.join(", ")}: ${what}.`, link, ...warnings].join(" "),
  };
}

/** The matrices that a problem names, if it names files, and what the reader said of the files that it came from. */
export async function sourceOf(
  { files: names, matrices: linked }: { files?: unknown; matrices?: unknown },
  dropped: File[],
): Promise<{ matrices?: number[][][]; warnings: string[] }> {
  const files = listOf(names).map((name) => {
    const file = dropped.find((each) => each.name === name);
    if (!file) throw new InputError("problem.files", `a link cannot carry ${JSON.stringify(name)}; choose it here`);
    return file;
  });
  if (files.length === 0 && !(linked && dropped.length > 0)) return { warnings: [] };
  const { matrices, warnings } = await read(files.length > 0 ? files : dropped);
  if (files.length > 0) return { matrices: matrices.map(rowsOf), warnings };
  // The numbers in the spec may have been replaced since the files were dropped.
  const isSame =
    entriesOf(matrices) <= LINKED_ENTRIES && JSON.stringify(matrices.map(rowsOf)) === JSON.stringify(linked);
  return { warnings: isSame ? warnings : [] };
}
