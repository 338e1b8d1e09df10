/** Tells titles, the header and row names from the numbers, by the first rows of a table. */
import { formatValue } from "../../base/format.js";
import { FORMS, type Remarks } from "../remarks.js";
import { isWord } from "./numbers.js";
import type { Row } from "./rows.js";

export interface Layout {
  /** The numbers start below this line. */
  above: number;
  /** Empty columns on the left. */
  margin: number;
  /** Whether the column after the margin holds names. */
  named: boolean;
  /** A row that ends where all must. */
  model: Row;
  cols: number;
  colNames?: string[];
}

export const DATE = /(^|[ _])(dates?|datetime|timestamp|datum|fecha)($|[ _])/i;
/** Corner cells that stand over names, whatever the names look like. */
const CORNER =
  /^(|#|id|idx|index|key|label|names?|row|row[ ._]?names?|unnamed: 0|strategy|action|player)$|^\p{L}.*\\|^\p{L}+ ?\/ ?\p{L}+$/iu;
/** Corner cells that stand over names if the column counts the rows, and if it only rises or falls. */
const COUNTER = /^(t|i|n|no\.?)$/i;
const CLOCK = /^(round|step|iteration|trial|epoch|period|time|hour|day|week|month|year)$/i;
const LONE_NUMBER = /(^|\s)\P{L}?\d[\d.,]*(\s|$)/u;
const UNIT = /^([-?%]?|units?)$|^[([]/i;
const TO_NAME = 'write "name" in the corner cell';

const filled = ({ cells, start, end }: Row): string[] => cells.slice(start, end);
const wordsIn = (cells: string[]): number => cells.filter(isWord).length;
const numbersIn = ({ cells }: Row): number => cells.filter(Boolean).length - wordsIn(cells);
const holdsNumbers = (row: Row): boolean => numbersIn(row) >= Math.max(1, wordsIn(filled(row).slice(1)));
const areNames = (cells: string[]): boolean => 2 * wordsIn(cells) > cells.length;
const column = (rows: Row[], index: number): string[] => rows.map(({ cells }) => cells[index] ?? "");
const counts = (cells: string[], from: number): boolean =>
  cells.length > 0 && cells.every((cell, index) => cell === String(from + index));
const isCounter = (cells: string[]): boolean => counts(cells, 0) || counts(cells, 1);

/** Whether there are `fewest` or more, which only rise or only fall, in steps within this share of the first. */
function isOrdered(cells: string[], fewest: number, spread = Number.POSITIVE_INFINITY): boolean {
  const values = cells.map((cell) => Number.parseFloat(cell.replace(",", ".").replace("−", "-")));
  const steps = values.slice(1).map((value, index) => (value - values[index]) / (values[1] - values[0]));
  return cells.length >= fewest && steps.every((step) => step > 0 && Math.abs(step - 1) < spread);
}

export function findLayout(head: Row[], separator: string, remarks: Remarks): Layout {
  const rows = head.filter(({ end }) => end > 0);
  const first = firstOfNumbers(rows, remarks);
  const [titles, numeric] = [rows.slice(0, first), rows.slice(first)];
  const worded = headerOfWords(titles, numeric);
  const header = worded ?? headerOfNumbers(numeric, separator, remarks);
  const body = header && !worded ? numeric.slice(1) : numeric;
  const model = body.find(({ end }) => end === header?.end) ?? header ?? usualRow(body);
  const margin = Math.min((header ?? model).start, ...body.map(({ start }) => start));
  const [corner, labels] = [header?.cells[margin], column(body, margin)];
  const named = model.end - margin > 1 && (areNames(labels) || (corner !== undefined && headsNames(corner, labels)));
  const cols = model.end - margin - Number(named);

  for (const { line, text } of titles.filter((row) => row.line !== header?.line))
    remarks.note(line, `${formatValue(text)} is skipped as a title`);
  // In one column, nothing else tells a heading under a title from a spoilt value under a heading.
  const isSpoilt = cols === 1 && !named && titles.at(-2)?.line === body[0].line - 2 && LONE_NUMBER.test(corner ?? "");
  if (worded && (isSpoilt || (corner && !named && !isWord(corner))))
    throw remarks.refuse(
      worded.line,
      `${formatValue(worded.text)} is not a number or a name; correct it, or start it with "# "`,
    );
  const shown = labels.slice(0, 3).map(formatValue).join(", ") + (labels.length > 3 ? ", …" : "");
  const taken = [
    header && `the first row, ${formatValue(header.text)}, is read as the header`,
    named && `the first column (${shown}) is read as names`,
  ].filter(Boolean);
  const fix = header && !worded ? "; if these are data, write a number such as 0.0 in the first cell" : "";
  if (taken.length > 0) remarks.note((header ?? body[0]).line, taken.join(", and ") + fix);
  if (header && cols > 1 && !named && labels.every((cell) => /^\d+$/.test(cell)) && isOrdered(labels, 3))
    remarks.note(
      header.line,
      `column ${formatValue(corner)} is read as numbers; if it counts or dates the rows, ${TO_NAME}`,
    );
  const above = Math.max(titles.at(-1)?.line ?? 0, header?.line ?? 0);
  return { above, margin, named, model, cols, colNames: header?.cells.slice(model.end - cols, model.end) };
}

/** A damaged row counts as one of numbers, so that it is refused and not skipped as a title. */
function firstOfNumbers(rows: Row[], remarks: Remarks): number {
  const [numeric, last] = [rows.filter(holdsNumbers), rows.at(-1)];
  if (!last) throw remarks.refuse(undefined, "is empty; expected a table of numbers");
  if (numeric.length === 0)
    throw remarks.refuse(last.line, `expected a table of numbers, got ${formatValue(last.text)}; ${FORMS}`);
  const typical = numeric[numeric.length >> 1];
  const named = isWord(filled(typical)[0]);
  function isTitle(row: Row, next: Row): boolean {
    const [words, fits] = [wordsIn(row.cells), row.end === typical.end];
    if (!isWord(filled(row)[0])) return !fits && words >= numbersIn(row) && /\p{L}{4}/u.test(row.text);
    const overHeader = numbersIn(next) === 0 && next.end >= Math.max(2, typical.end - 1);
    if (fits) return overHeader && !named;
    return overHeader || words > 1 || (!named && numbersIn(row) < Math.max(2, numbersIn(typical)));
  }
  return rows.findIndex((row, index) => row === typical || (holdsNumbers(row) && !isTitle(row, rows[index + 1])));
}

/** A row of the commonest width, so that the odd row gets the blame even when it comes first. */
function usualRow(rows: Row[]): Row {
  const votes = new Map<number, number>();
  for (const { end } of rows) votes.set(end, (votes.get(end) ?? 0) + 1);
  return rows.reduce((best, row) => ((votes.get(row.end) ?? 0) > (votes.get(best.end) ?? 0) ? row : best));
}

function headerOfWords(titles: Row[], body: Row[]): Row | undefined {
  const last = titles.at(-1);
  if (!last) return undefined;
  // A full header over empty cells means missing values, not trailing separators.
  if (last.end === body[0].cells.length && last.end > body[0].end && filled(last).every(Boolean)) return last;
  const { end } = usualRow(body.some((row) => row.end === last.end) ? [last, ...body] : body);
  const fitting = titles.filter((row) => row.end === end);
  const labels = column(body, body[0].start);
  const generated = filled(last).every((cell, index) => cell.replace(/^[VX]/, "") === `${index + 1}`);
  const counted = isCounter(labels) && (generated || (labels.length > 3 && filled(last).length > 1));
  return (
    fitting.findLast((row) => !filled(row).every((cell) => UNIT.test(cell))) ??
    fitting.at(-1) ??
    withCorner(last, body, counted)
  );
}

/** R leaves out the corner cell. A title of as many words must not cost the table its first column. */
function withCorner(row: Row, body: Row[], counted: boolean): Row | undefined {
  const { end, cells, start, text } = body[0];
  if (row.end !== end - 1 || row.start < start || row.cells.length >= cells.length) return undefined;
  const quoted = row.text.startsWith('"') && text.startsWith('"') && !text.endsWith('"');
  return quoted || counted || areNames(column(body, start))
    ? { ...row, cells: row.cells.toSpliced(start, 0, ""), end }
    : undefined;
}

/** Numbers name the columns only beside a corner cell, or as pandas writes them: 0, 1, 2, … */
function headerOfNumbers([top, ...rest]: Row[], separator: string, remarks: Remarks): Row | undefined {
  if (rest.length === 0) return undefined;
  const margin = Math.min(top.start, ...rest.map(({ start }) => start));
  const [[corner, ...names], labels] = [top.cells.slice(margin, top.end), column(rest, margin)];
  if (top.end !== usualRow(rest).end) {
    const printed = separator === " " && counts(filled(top), 0) && counts(labels, 0);
    return wordsIn(top.cells) === 0 ? withCorner(top, rest, printed) : undefined;
  }
  const isDeclared = corner === "" ? areNames(labels) : isWord(corner) && headsNames(corner, []);
  if (names.length > 0 && isDeclared) return top;
  if (names.length > 0 && (corner === "" || (isWord(corner) && !areNames(labels)))) {
    const counted = counts(names, 0) ? names.length > 1 || isCounter(labels) : isCounter(names) && isCounter(labels);
    const same = names.length > 1 && `${names}` === `${labels}`;
    if (counted || same || (isOrdered(names, 4, 0.05) && isOrdered(labels, 4, 0.05)))
      return { ...top, cells: top.cells.with(margin, "") };
    throw remarks.refuse(
      top.line,
      `the first cell is ${corner ? formatValue(corner) : "empty"}, and the rest of its row and column are numbers; ` +
        `put a number there or, if that row and column are names, ${TO_NAME}`,
    );
  }
  const indices = isWord(corner) ? names : [corner, ...names];
  if (!counts(indices, 0)) return undefined;
  // pandas writes every float with a decimal mark or an exponent.
  const below = rest.flatMap(({ cells }) => cells.slice(top.end - indices.length, top.end));
  const floats = below.every((cell) => /[.,e]/i.test(cell));
  if (floats && indices.length > 1 && below.some((cell) => /[.,](0$|\d{12})/.test(cell))) return top;
  if (floats || indices.length > 2 || (indices.length === 2 && rest.length > 1)) {
    const fix = "if it is a header, delete it; if not, write its 0 as 0.0";
    remarks.note(top.line, `the first row, ${formatValue(top.text)}, is read as data; ${fix}`);
  }
  return undefined;
}

function headsNames(corner: string, labels: string[]): boolean {
  if (CLOCK.test(corner)) return isCounter(labels) || isOrdered(labels, 3);
  return CORNER.test(corner) || DATE.test(corner) || (COUNTER.test(corner) && isCounter(labels));
}
