/** A user's file of matrices, in whichever format its content shows. */
import { nameOf, readBytes } from "#files";
import { InputError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { refuseLargeForProblem } from "../base/matrix.js";
import { withPauses } from "../base/pause.js";
import type { Contents, Notes } from "../base/reading.js";
import { gunzip } from "./gunzip.js";
import { FORMS, Remarks } from "./remarks.js";
import { textOf } from "./text.js";

/** How binary files start that users may take for supported ones. */
const REFUSED_STARTS: [RegExp, string][] = [
  [/^MATLAB /, "is a MATLAB file; save the matrix as Matrix Market, .npy or CSV"],
  [/^.{257}ustar/s, "is a tar archive; unpack it, and give the matrix's own file"],
  [/^(BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd|7z\xbc|.\x8b)/, "is compressed, but not once with gzip; unpack it first"],
  [/^(\x89HDF|PAR1|\x80.\x95|\xd0\xcf)/, `is an HDF5, Parquet, pickle or .xls file; ${FORMS}`],
];
const SNIFFED_BYTES = 1024;

function refuseLargeFile(bytes: number, name: string): void {
  if (bytes > LIMITS.tableBytes)
    throw new InputError(name, `is larger than the limit of ${LIMITS.tableBytes / 2 ** 20} MiB`);
}

export async function parseContents(
  given: Uint8Array | Blob,
  name: string,
  reading: Notes,
  complex = false,
): Promise<Contents> {
  refuseLargeFile(given instanceof Uint8Array ? given.length : given.size, name);
  const bytes = given instanceof Uint8Array ? given : new Uint8Array(await given.arrayBuffer().catch(unreadable(name)));
  const contents = await parseBytes(bytes, name, reading, complex);
  if (reading.forProblem) for (const matrix of contents.matrices) refuseLargeForProblem(matrix, name);
  return contents;
}

/** A browser's `File` is of no use once the file on disk has changed. */
const unreadable =
  (name: string) =>
  (cause: unknown): never => {
    throw new InputError(name, "has changed or gone since it was chosen; choose it again", { cause });
  };

/** The readers are loaded on demand, so that runs without a file start sooner. */
async function parseBytes(given: Uint8Array, name: string, reading: Notes, complex: boolean): Promise<Contents> {
  const bytes =
    given[0] === 0x1f && given[1] === 0x8b ? await gunzip(given, name, LIMITS.tableBytes, reading.signal) : given;
  const remarks = new Remarks(name, reading);
  const head = String.fromCharCode(...bytes.subarray(0, SNIFFED_BYTES));
  if (head.startsWith("\x93NUMPY")) return (await import("./matrices/npy.js")).parseNpy(bytes, name, complex);
  if (head.startsWith("PK\x03\x04")) return (await import("./matrices/npz.js")).parseNpz(bytes, name, complex);
  const isBinary = bytes.subarray(0, SNIFFED_BYTES).some((byte) => byte < "\t".charCodeAt(0));
  const refusal = REFUSED_STARTS.find(([start]) => start.test(head) && isBinary);
  if (refusal) throw new InputError(name, refusal[1]);
  // With a damaged or lost banner, coordinates would pass for a table of three columns.
  if (/^%%\s*\w|%\s*MatrixMarket/i.test(head) || (/\.mtx(\.gz)?$/i.test(name) && !head.includes("\0"))) {
    const { parseMatrixMarket } = await import("./matrices/matrix-market.js");
    // Only comments can hold more than ASCII, so their encoding does not matter.
    return {
      matrices: [await withPauses(parseMatrixMarket(new TextDecoder().decode(bytes), remarks), reading.signal)],
    };
  }
  const { parseText } = await import("./matrices/text-forms.js");
  return withPauses(parseText(textOf(bytes, name), remarks, complex), reading.signal);
}

/** A `File` cannot change, so it is read for a problem once. Every run hears the notes. */
const known = new WeakMap<File, { contents: Contents; notes: string[] }>();

async function parseForProblem(file: File, reading: Notes): Promise<Contents> {
  const found = known.get(file);
  if (found) {
    for (const text of found.notes) reading.note(text);
    return found.contents;
  }
  const notes: string[] = [];
  function note(text: string): void {
    notes.push(text);
    reading.note(text);
  }
  const contents = await parseContents(file, file.name, { ...reading, note });
  known.set(file, { contents, notes });
  return contents;
}

/** @param complex Whether complex numbers are read, or refused. */
export async function loadMatrices(path: string, reading: Notes, complex = false): Promise<Contents> {
  const file = reading.files?.find(({ name }) => name === path);
  if (file) return reading.forProblem ? parseForProblem(file, reading) : parseContents(file, path, reading, complex);
  const { signal = new AbortController().signal } = reading;
  signal.throwIfAborted();
  const bytes = await readBytes(path, LIMITS.tableBytes, signal).finally(() => signal.throwIfAborted());
  return parseContents(bytes, nameOf(path), reading, complex);
}
