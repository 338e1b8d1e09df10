/** Matrix Market: a banner, comments, a size line, and an entry on each further line. */

import { formatCount, formatList, formatValue } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import type { DenseMatrix, Matrix, SparseMatrix } from "../../base/matrix.js";
import type { Pausable } from "../../base/pause.js";
import type { Remarks } from "../remarks.js";
import { compress, type Entries } from "./compress.js";
import { Scanner } from "./scanner.js";
import { faultOfShape } from "./size.js";

const BANNER = "%%MatrixMarket matrix coordinate real general";
/** The factor between an entry and the one across the diagonal, which is left out of the file. */
const MIRRORS: Record<string, number> = { general: 0, symmetric: 1, hermitian: 1, "skew-symmetric": -1 };
const BANNER_WORDS = [
  ["matrix"],
  ["coordinate", "array"],
  ["real", "double", "integer", "unsigned-integer", "pattern"],
  Object.keys(MIRRORS),
];

interface Header {
  sparse: boolean;
  pattern: boolean;
  mirror: number;
  rows: number;
  cols: number;
  /** The entries that the file must list. */
  count: number;
  /** Where that count comes from, for messages. */
  demand: string;
}

export function* parseMatrixMarket(text: string, remarks: Remarks): Pausable<Matrix> {
  const scanner = new Scanner(text, remarks.source);
  const header = readHeader(scanner, remarks);
  const matrix = yield* (header.sparse ? readCoordinates : readArray)(scanner, header);
  // A cut inside the last number leaves no other trace.
  if (scanner.charactersLeft === 0 && /[\d.]/.test(text.slice(-1)))
    remarks.note(scanner.line, "has no line end; check that its last number was not cut short");
  return matrix;
}

function readBanner(scanner: Scanner): string[] {
  let line = "";
  while (!/^%+\s*MatrixMarket/i.test(line)) {
    line = scanner.nextLine() ? scanner.wholeLine() : "";
    if (!line.startsWith("%")) throw scanner.refuse(`expected a Matrix Market banner such as "${BANNER}"`, 1);
  }
  const words = line
    .replace(/^%+\s*MatrixMarket\s*/i, "")
    .toLowerCase()
    .split(/\s+/, BANNER_WORDS.length);
  if (words.includes("complex")) throw scanner.refuse("complex matrices are not supported; the entries must be real");
  for (const [index, known] of BANNER_WORDS.entries()) {
    if (!known.includes(words[index])) {
      const found = words[index] ? formatValue(words[index]) : "nothing";
      throw scanner.refuse(`the banner has ${found} in place of ${formatList(known, "or")}, as in "${BANNER}"`);
    }
  }
  if (words[1] === "array" && words[2] === "pattern") throw scanner.refuse("an array cannot be a pattern");
  return words;
}

function readHeader(scanner: Scanner, remarks: Remarks): Header {
  const [, format, field, symmetry] = readBanner(scanner);
  const [sparse, mirror] = [format === "coordinate", MIRRORS[symmetry]];
  scanner.expected = sparse ? "the numbers of rows, columns and entries" : "the numbers of rows and columns";
  if (!scanner.nextData()) throw scanner.refuse(`the file ends before ${scanner.expected}`);
  const sizes = Array.from({ length: sparse ? 3 : 2 }, () => scanner.number());
  if (!sizes.every((size) => Number.isInteger(size) && size >= 0)) throw scanner.unexpectedLine();
  scanner.endLine();
  const [rows, cols] = sizes;
  remarks.admit(rows, cols);
  const fault = faultOfShape([rows, cols], sparse ? "sparse" : "dense");
  if (fault) throw scanner.refuse(fault);
  if (mirror !== 0 && rows !== cols) throw scanner.refuse(`a ${symmetry} matrix must be square, not ${rows} × ${cols}`);
  const count = sparse ? sizes[2] : mirror === 0 ? rows * cols : (rows * (rows + mirror)) / 2;
  const entries = `${formatCount(count)} ${count === 1 ? "entry" : "entries"}`;
  if (count > LIMITS.fileEntries)
    throw scanner.refuse(`${entries} are past the limit of ${formatCount(LIMITS.fileEntries)}`);
  const demand = `expected ${entries}, ${sparse ? `as line ${scanner.line} says` : `for a ${rows} × ${cols} ${symmetry} array`}`;
  return { sparse, pattern: field === "pattern", mirror, rows, cols, count, demand };
}

/** Room for the entries. A number takes two characters, so a short file that claims many gets little. */
function roomFor(scanner: Scanner, count: number, numbersEach: number): number {
  return Math.min(count, Math.ceil(scanner.charactersLeft / (2 * numbersEach)));
}

function* readEntries(scanner: Scanner, { count, demand }: Header, read: (k: number) => void): Pausable<void> {
  for (let k = 0; k < count; k++) {
    if (!scanner.nextData()) throw scanner.refuse(`${demand}, but the file ends after ${formatCount(k)}`);
    if (k % 4096 === 0) yield;
    read(k);
    scanner.endLine();
  }
  if (scanner.nextData()) throw scanner.refuse(`${demand}, but the file has more`);
}

/** Column by column, and from the diagonal down if the rest is mirrored. */
function* readArray(scanner: Scanner, header: Header): Pausable<DenseMatrix> {
  const { rows, cols, mirror, count } = header;
  const listed = new Float64Array(roomFor(scanner, count, 1));
  scanner.expected = "one value on each line";
  yield* readEntries(scanner, header, (k) => {
    listed[k] = scanner.number();
  });
  const values = new Float64Array(rows * cols);
  for (let j = 0, k = 0; j < cols; j++) {
    for (let i = mirror === 0 ? 0 : j + Number(mirror < 0); i < rows; i++, k++) {
      values[i * cols + j] = listed[k];
      // Adding 0 keeps −0 out.
      if (mirror !== 0 && i !== j) values[j * cols + i] = mirror * listed[k] + 0;
    }
  }
  return { kind: "dense", rows, cols, values };
}

function readIndex(scanner: Scanner, name: string, size: number): number {
  const index = scanner.number();
  if (index >= 1 && index <= size && Number.isInteger(index)) return index - 1;
  const fix = index === 0 ? "; Matrix Market counts from 1" : "";
  throw scanner.refuse(`${name} ${index} is out of range: expected a whole number from 1 to ${size}${fix}`);
}

function* readCoordinates(scanner: Scanner, header: Header): Pausable<SparseMatrix> {
  const { rows, cols, mirror, pattern, count } = header;
  const room = roomFor(scanner, count, pattern ? 2 : 3);
  const [rowOf, columnOf, values] = [new Uint32Array(room), new Uint32Array(room), new Float64Array(room)];
  const lineOf = new Uint32Array(room);
  scanner.expected = pattern ? "a row and a column, as this is a pattern" : "a row, a column and a value";
  yield* readEntries(scanner, header, (k) => {
    rowOf[k] = readIndex(scanner, "row", rows);
    columnOf[k] = readIndex(scanner, "column", cols);
    values[k] = pattern ? 1 : scanner.number();
    lineOf[k] = scanner.line;
    if (mirror < 0 && rowOf[k] === columnOf[k] && values[k] !== 0)
      throw scanner.refuse(`a skew-symmetric matrix has zeros on its diagonal, not ${values[k]}`);
  });
  const entries = { rowOf, columnOf, values };
  const lineAt = (i: number, j: number): number =>
    lineOf[rowOf.findLastIndex((row, k) => row === i && columnOf[k] === j)];
  const twice = mirror === 0 ? undefined : placeListedTwice(entries, rows);
  if (twice) {
    const [i, j] = twice;
    const lines = [lineAt(i, j), lineAt(j, i)];
    throw scanner.refuse(
      `this entry mirrors the one on line ${Math.min(...lines)}; list one triangle only, or write "general" in the banner`,
      Math.max(...lines),
    );
  }
  const matrix = compress(rows, cols, entries, mirror);
  const overflow = matrix.values.findIndex((value) => !Number.isFinite(value));
  if (overflow >= 0) {
    const [i, j] = [matrix.rowStarts.findLastIndex((start) => start <= overflow), matrix.columns[overflow]];
    throw scanner.refuse("the sum of the entries in this place is not a finite number", lineAt(i, j) ?? lineAt(j, i));
  }
  return matrix;
}

/** A place that is listed on both sides of the diagonal, which mirroring would double. */
function placeListedTwice({ rowOf, columnOf }: Entries, side: number): [number, number] | undefined {
  if (rowOf.every((i, k) => i >= columnOf[k]) || rowOf.every((i, k) => i <= columnOf[k])) return undefined;
  const keys = new Float64Array(rowOf.length);
  for (const [k, i] of rowOf.entries()) {
    const j = columnOf[k];
    keys[k] = i >= j ? 2 * (i * side + j) : 2 * (j * side + i) + 1;
  }
  const key = keys.sort().find((each, k) => each % 2 === 0 && keys[k + 1] === each + 1);
  return key === undefined ? undefined : [Math.floor(key / 2 / side), (key / 2) % side];
}
