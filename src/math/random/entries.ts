/** Laws of a matrix's entries, of mean 0 and variance 1. The kernels mirror this file. */
import { type Draws, direction, STREAM, unitUniform, type Variate } from "./generator.js";

/** The last two take a second word for each entry. */
export type Entries = Variate | { kind: "sparse"; density: number } | { kind: "student"; degrees: number };

/** A sparse entry is kept where its second word is at most this. */
export function sparseThreshold(density: number): number {
  return Math.max(0, Math.round(density * 2 ** 32) - 1);
}

export function matrixRow(draws: Draws, row: number, length: number, entries: Entries): Float64Array {
  if (typeof entries === "string") return draws.row(STREAM.matrix, row, length, entries);
  const seconds = draws.wordRow(STREAM.secondWords, row, length);
  if (entries.kind === "sparse") {
    const threshold = sparseThreshold(entries.density);
    return draws
      .row(STREAM.matrix, row, length)
      .map((normal, j) => (seconds[j] <= threshold ? normal / Math.sqrt(entries.density) : 0));
  }
  // Bailey's polar method (1994).
  const { degrees } = entries;
  const firsts = draws.wordRow(STREAM.matrix, row, length);
  const radius = (word: number): number =>
    Math.sqrt((degrees - 2) * Math.expm1((-2 / degrees) * Math.log(unitUniform(word))));
  return Float64Array.from({ length }, (_, j) => radius(firsts[j]) * direction(seconds[j])[0]);
}
