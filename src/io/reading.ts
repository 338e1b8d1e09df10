/** Gives a task its files, and the user what their readers noted. */
import { InputError } from "../base/errors.js";
import { formatCount } from "../base/format.js";
import type { Matrix } from "../base/matrix.js";
import type { Notes, Reading } from "../base/reading.js";
import { loadMatrices, parseContents } from "./matrix-file.js";
import { loadTable } from "./table-file.js";

export function readingFor(notes: Notes): Reading {
  return {
    ...notes,
    matrices: (path, forProblem) => loadMatrices(path, { ...notes, forProblem }),
    table: (path, complex) => loadTable(path, notes, complex),
  };
}

/** For a spec that names no file. It fails rather than lose a note. */
export const NO_FILES = readingFor({
  note(text): never {
    throw new Error(`this note has no result to go to: ${text}`);
  },
});

interface Watching<Shown> {
  signal?: AbortSignal;
  files?: readonly File[];
  onForecast?: Notes["onForecast"];
  onProgress?(progress: never, soFar?: () => Promise<Shown>): void;
}

/** An error stays readable after a thousand files. */
const NOTES_IN_AN_ERROR = 4;

/** Puts the notes in the warnings of the result and of each partial one, or in the error that refuses an input. */
export async function withReading<Shown extends { warnings: string[] }, Given extends Watching<Shown>>(
  options: Given,
  task: (reading: Reading, options: Given) => Promise<Shown>,
): Promise<Shown> {
  const notes = new Set<string>();
  const noted = (result: Shown): Shown => ({
    ...result,
    warnings: [...result.warnings.filter((text) => !notes.has(text)), ...notes],
  });
  // The task checks its options, so wrong ones must reach it as they are.
  const { signal, files, onForecast, onProgress }: Watching<Shown> = Object(options);
  const relay: typeof onProgress = (progress, soFar) =>
    onProgress?.(progress, soFar && ((): Promise<Shown> => soFar().then(noted)));
  const relayed = typeof onProgress === "function" ? { ...options, onProgress: relay } : options;
  try {
    return noted(await task(readingFor({ signal, files, onForecast, note: (text) => notes.add(text) }), relayed));
  } catch (error) {
    throw error instanceof InputError && notes.size > 0 ? explained(error, [...notes]) : error;
  }
}

function explained(error: InputError, notes: string[]): InputError {
  const latest = notes.slice(-NOTES_IN_AN_ERROR).map((text) => text.replace(/\.$/, ""));
  const more = notes.length > latest.length ? [`and ${formatCount(notes.length - latest.length)} earlier notes`] : [];
  return new InputError(error.field, `${error.reason} (${[...latest, ...more].join("; ")})`, { cause: error });
}

export interface LoadedMatrices {
  /** More than one only from a stack in a .npy or JSON file. */
  matrices: Matrix[];
  /** What was skipped, taken for names or left open, each with its file and line, for the caller to show. */
  warnings: string[];
}

/**
 * Reads the bytes of a file in any form of `docs/own-data.md`. Rejects with an `InputError` if they are damaged.
 * @param name The file's name, for messages.
 * @param options With `forProblem`, a matrix that is too large for a `matrix` problem is refused before it is read.
 */
export async function parseMatrices(
  bytes: Uint8Array | ArrayBuffer | Blob,
  name = "file",
  { forProblem }: { forProblem?: boolean } = {},
): Promise<LoadedMatrices> {
  const given = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  if (!(given instanceof Uint8Array || given instanceof Blob))
    throw new InputError("bytes", "expected a Uint8Array, an ArrayBuffer or a Blob");
  return withReading({}, async (reading) => ({
    matrices: (await parseContents(given, name, { ...reading, forProblem })).matrices,
    warnings: [],
  }));
}
