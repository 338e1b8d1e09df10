/** How the mathematics gets at a user's files. `io/reading.ts` does the reading. */
import type { Matrix } from "./matrix.js";

/** The one way by which what a reader skipped or assumed reaches the user. */
export interface Notes {
  signal?: AbortSignal;
  /** @param text Starts with the file, and its line if there is one. */
  note(text: string): void;
  /** Those that a path may name, before any on disk. */
  files?: readonly File[];
  /** As the option, for work on the files that comes before there is a plan. */
  onForecast?(seconds: number): void;
  /** Whether the file is for a `matrix` problem, whose limit is lower than the readers' own. */
  forProblem?: boolean;
}

/** A task gets its own from `withReading`. */
export interface Reading extends Notes {
  matrices(path: string, forProblem?: boolean): Promise<Contents>;
  /** @param complex Whether complex numbers are read, or refused. */
  table(path: string, complex?: boolean): Promise<NumberTable>;
}

export interface Contents {
  matrices: Matrix[];
  rowNames?: string[];
  colNames?: string[];
  /** Row by row, if complex numbers were asked for and the file has some. */
  imaginary?: Float64Array;
}

export interface NumberTable extends Omit<Contents, "matrices"> {
  rows: number;
  cols: number;
  /** Row by row. */
  values: Float64Array;
}
