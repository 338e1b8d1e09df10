/** What a reader says of one file. */
import { InputError } from "../base/errors.js";
import { refuseLargeForProblem } from "../base/matrix.js";
import type { Notes } from "../base/reading.js";

export const FORMS =
  "the forms that are read are delimited text such as CSV, Matrix Market, .npy, .npz, JSON rows, " +
  "Octave's text and Gambit's .nfg, each plain or gzipped";

export class Remarks {
  constructor(
    readonly source: string,
    private readonly reading: Notes,
  ) {}

  note(line: number | undefined, text: string): void {
    this.reading.note(`${this.place(line)}: ${text}`);
  }

  get forProblem(): boolean {
    return !!this.reading.forProblem;
  }

  /** A reader calls this as soon as it knows the shape, so that a matrix that is too large is not read first. */
  admit(rows: number, cols: number): void {
    if (this.forProblem) refuseLargeForProblem({ rows, cols }, this.source);
  }

  refuse(line: number | undefined, reason: string, column?: number): InputError {
    return new InputError(`${this.place(line)}${column ? `, column ${column}` : ""}`, reason);
  }

  private place(line?: number): string {
    return line ? `${this.source}, line ${line}` : this.source;
  }
}
