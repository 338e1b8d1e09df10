/** A user's file of matrices, in whichever format its content shows. */

import { nameOf, readBytes } from "#files";
import { InputError } from "../errors.js";
import { LIMITS } from "../limits.js";
import type { DenseMatrix, Matrix } from "../matrix.js";
import type { NumberTable } from "./delimited/index.js";
import { type Reading, withReading } from "./reading.js";
import { textOf } from "./text.js";

export interface LoadedMatrices {
  /** More than one only from a stack in a .npy file. */
  matrices: Matrix[];
  /** Readings that the file left open, each with its file and line, for the caller to show. */
  warnings: string[];
}

export interface Contents extends Pick<LoadedMatrices, "matrices">, Pick<NumberTable, "rowNames" | "colNames"> {}

/** How files start that users may take for supported ones. */
const REFUSED_STARTS = [
  ["PK\x03\x04", "is a zip archive, such as .npz or .xlsx; save it with numpy.save or scipy.io.mmwrite, or as CSV"],
  ["\x1f\x8b", "is compressed with gzip; unpack it first"],
  ["MATLAB ", "is a MATLAB file; save the matrix as Matrix Market, .npy or CSV"],
];
const SNIFFED_BYTES = 1024;

/** The readers are loaded on demand, so that runs without a file start sooner. */
async function parseContents(bytes: Uint8Array, name: string, { note }: Reading): Promise<Contents> {
  if (bytes.length > LIMITS.tableBytes)
    throw new InputError(name, `is larger than the limit of ${LIMITS.tableBytes / 2 ** 20} MiB`);
  const head = String.fromCharCode(...bytes.subarray(0, SNIFFED_BYTES));
  if (head.startsWith("\x93NUMPY")) {
    const { parseNpy } = await import("./matrices/npy.js");
    return { matrices: parseNpy(bytes, name) };
  }
  const refusal = REFUSED_STARTS.find(([start]) => head.startsWith(start) && head.includes("\0"));
  if (refusal) throw new InputError(name, refusal[1]);
  // With a damaged or lost banner, coordinates would pass for a table of three columns.
  if (/^%%\s*\w|%\s*MatrixMarket/i.test(head) || (/\.mtx$/i.test(name) && !head.includes("\0"))) {
    const { parseMatrixMarket } = await import("./matrices/matrix-market.js");
    // Only comments can hold more than ASCII, so their encoding does not matter.
    return { matrices: [parseMatrixMarket(new TextDecoder().decode(bytes), name, note)] };
  }
  const { parseTable } = await import("./delimited/index.js");
  const { rows, cols, values, warnings = [], ...names } = parseTable(textOf(bytes, name), name);
  for (const text of warnings) note(text);
  const matrix: DenseMatrix = { kind: "dense", rows, cols, values };
  return { matrices: [matrix], ...names };
}

/**
 * Reads the bytes of a Matrix Market, .npy or delimited text file. Rejects with an `InputError` if they are damaged.
 * @param name The file's name, for messages.
 */
export async function parseMatrices(bytes: Uint8Array | ArrayBuffer, name = "file"): Promise<LoadedMatrices> {
  const view = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  if (!(view instanceof Uint8Array)) throw new InputError("bytes", "expected a Uint8Array or an ArrayBuffer");
  return withReading({}, async (reading) => ({
    matrices: (await parseContents(view, name, reading)).matrices,
    warnings: [],
  }));
}

export async function loadMatrices(path: string, reading: Reading): Promise<Contents> {
  const { signal = new AbortController().signal } = reading;
  signal.throwIfAborted();
  const bytes = await readBytes(path, LIMITS.tableBytes, signal).finally(() => signal.throwIfAborted());
  return parseContents(bytes, nameOf(path), reading);
}
