/** Finds what separates the cells of a text, and cuts it into rows that keep their line numbers. */
import Papa from "papaparse";
import { isNumber } from "./numbers.js";

export interface Row {
  /** Counted from 1. A quoted cell may carry the row on over later lines. */
  line: number;
  text: string;
  /** Trimmed and unquoted. The filled ones lie in [start, end). */
  cells: string[];
  start: number;
  end: number;
  /** A quote is left open, and has swallowed the next lines. */
  broken: boolean;
}

/** A tie goes to the one less often found inside a cell. A space stands for any run of spaces and tabs. */
const SEPARATORS = ["\t", ";", "|", ",", " "];
const SAMPLE = { lines: 200, charactersEach: 2_000 };
/** Characters that are parsed without a pause. */
const STRETCH = 2 ** 19;
const DECLARATION = /^"?sep=([^"\d.\r\n])"?[ \t,;|]*$/im;
/** `#N/A`, `#DIV/0!`, `#1` and `#,a,b` start rows, which must not vanish as comments. */
const COMMENT = /^[ \t]*#(?!N\/A|[A-Z/0]+[!?]|\d|[^\s,;|]*[,;\t|]\S).*/gm;
const DECORATION = /^\ufeff+|^(?=[ \t|:+=-]+$).*(---|===).*|^```\w*$|^[ \t,;|]+$/gm;

/** The one that a line such as `sep=;` declares, as Excel reads it, or else the one that leaves most numbers. */
export function findSeparator(text: string): { separator: string; declared: boolean } {
  const lines: string[] = [];
  for (const [line] of text.matchAll(/[^\r\n]+/g))
    if (lines.push(line.slice(0, SAMPLE.charactersEach)) === SAMPLE.lines) break;
  const declared = DECLARATION.exec(lines.join("\n"))?.[1];
  const scores = SEPARATORS.map((separator) => lines.reduce((sum, line) => sum + shareOfNumbers(line, separator), 0));
  const likeliest = scores.some(Boolean) ? SEPARATORS[scores.indexOf(Math.max(...scores))] : ",";
  return { separator: declared ?? likeliest, declared: !!declared };
}

function shareOfNumbers(line: string, separator: string): number {
  let share = 0;
  for (const { cells } of rowsOf(line, separator)) {
    const filled = cells.filter(Boolean);
    const numbers = filled.filter((cell) => isNumber(cell, separator)).length;
    // A row's name does not count against the separator, but padding alone is weak evidence for one.
    const named = /\p{L}/u.test(filled[0] ?? "") && !isNumber(filled[0], separator);
    if (cells.length > 1) share = numbers / (filled.length > 1 ? filled.length - Number(named) : 2);
    // A lone number speaks for one column, which is read with commas.
    else if (separator === ",") share = numbers;
  }
  return share;
}

/** Whether there may be more than `limit` cells, found without making them. */
export function hasMoreCells(text: string, separator: string, limit: number): boolean {
  if (text.length < limit) return false;
  const [code, isRun] = [separator.charCodeAt(0), separator === " "];
  let count = 1;
  for (let index = 0, previous = 0; index < text.length; index++) {
    const next = text.charCodeAt(index);
    if (next === 13 || (next === 10 && previous !== 13) || (isRun ? next <= 32 && previous > 32 : next === code))
      count++;
    previous = next;
  }
  return count > limit;
}

/** The lines after line `above` that have room for `cols` numbers and a digit, counted without making their cells. */
export function fewestRows(text: string, above: number, cols: number): number {
  let [line, rows] = [0, 0];
  for (const [, content] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g))
    if (++line > above && content.length >= 2 * cols - 1 && /^[^#\d]*\d/.test(content)) rows++;
  return rows;
}

/** Leaves out comments, rules and empty lines. */
export function* rowsOf(whole: string, separator: string): Generator<Row> {
  let text = whole.replace(/\r\n?/g, "\n").replace(DECLARATION, "").replace(COMMENT, "").replace(DECORATION, "");
  if (separator === " ") text = text.replace(/[ \t]{2,}|\t/g, " ");
  for (let next = { line: 1, from: 0 }; next.from < text.length; ) {
    const { rows, line, from } = firstRows(text.slice(next.from), separator, next.line);
    yield* rows;
    next = { line, from: next.from + from };
  }
}

/** Those that begin within STRETCH characters, and where the next begins. */
function firstRows(text: string, separator: string, firstLine: number): { rows: Row[]; line: number; from: number } {
  const rows: Row[] = [];
  let [line, from] = [firstLine, 0];
  Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: "\n",
    fastMode: false,
    step({ data, errors, meta }, parser) {
      const content = text.slice(from, meta.cursor - Number(text[meta.cursor - 1] === "\n"));
      // Papa Parse leaves the quotes on a cell that starts with a space.
      const trimmed = data.map((cell) => (cell[0] === " " ? cell.trim().replace(/^"(.*)"$/, "$1") : cell).trim());
      const cells = separator === " " ? trimmed.filter(Boolean) : trimmed;
      const [start, end] = [Math.max(0, cells.findIndex(Boolean)), cells.findLastIndex(Boolean) + 1];
      const lines = content.includes("\n") ? content.split("\n").length : 1;
      // A lone "" is how pandas writes NaN in a single column.
      if (end > 0 || content === '""')
        rows.push({ line, text: content, cells, start, end, broken: lines > 1 && errors.length > 0 });
      [line, from] = [line + lines, meta.cursor];
      if (from >= STRETCH) parser.abort();
    },
  });
  return { rows, line, from: from >= STRETCH ? from : text.length };
}
