/** The one way by which what a reader skipped or assumed reaches the user. */
import { InputError } from "../errors.js";
import { formatCount } from "../format.js";
import type { Options } from "../options.js";

/** No file is read without one. A task gets its own from `withReading`. */
export interface Reading {
  signal?: AbortSignal;
  /** @param text Starts with the file, and its line if there is one. */
  note(text: string): void;
}

/** For a spec that names no file. It fails rather than lose a note. */
export const NO_FILES: Reading = {
  note(text): never {
    throw new Error(`this note has no result to go to: ${text}`);
  },
};

/** An error stays readable after a thousand files. */
const NOTES_IN_AN_ERROR = 4;

/** Puts the notes in the warnings of the result and of each partial one, or in the error that refuses an input. */
export async function withReading<Shown extends { warnings: string[] }, Given extends Options<Shown>>(
  options: Given,
  task: (reading: Reading, options: Given) => Promise<Shown>,
): Promise<Shown> {
  const notes = new Set<string>();
  const noted = (result: Shown): Shown => ({
    ...result,
    warnings: [...result.warnings.filter((text) => !notes.has(text)), ...notes],
  });
  // The task checks its options, so wrong ones must reach it as they are.
  const { signal, onProgress }: Options<Shown> = Object(options);
  const relay: typeof onProgress = (progress, soFar) =>
    onProgress?.(progress, soFar && ((): Promise<Shown> => soFar().then(noted)));
  const relayed = typeof onProgress === "function" ? { ...options, onProgress: relay } : options;
  try {
    return noted(await task({ signal, note: (text) => notes.add(text) }, relayed));
  } catch (error) {
    throw error instanceof InputError && notes.size > 0 ? explained(error, [...notes]) : error;
  }
}

function explained(error: InputError, notes: string[]): InputError {
  const latest = notes.slice(-NOTES_IN_AN_ERROR).map((text) => text.replace(/\.$/, ""));
  const more = notes.length > latest.length ? [`and ${formatCount(notes.length - latest.length)} earlier notes`] : [];
  return new InputError(error.field, `${error.reason} (${[...latest, ...more].join("; ")})`, { cause: error });
}
