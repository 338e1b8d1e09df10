/** Tables of numbers in delimited text, as spreadsheets, pandas, NumPy and R write them. */
import { InputError } from "../../base/errors.js";
import { formatCount, formatValue } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import { PROBLEM_LIMIT } from "../../base/matrix.js";
import type { Pausable } from "../../base/pause.js";
import type { NumberTable } from "../../base/reading.js";
import type { Remarks } from "../remarks.js";
import { DATE, findLayout, type Layout } from "./layout.js";
import { complexParts, NOT_FINITE, NumberList } from "./numbers.js";
import { fewestRows, findSeparator, hasMoreCells, type Row, rowsOf } from "./rows.js";

/** The layout is found from this much of the top of a file. Later rows are converted one at a time. */
const HEAD = { rows: 1_000, cells: 2 ** 16, fewestRows: 16 };
/** For each entry: itself, a name and a trailing separator. */
const CELLS_EACH = 3;

/** @param complex Whether cells such as 2+1j are read. */
export function* parseTable(text: string, remarks: Remarks, complex = false): Pausable<NumberTable> {
  const tooMany = new InputError(
    remarks.source,
    remarks.forProblem
      ? `${PROBLEM_LIMIT}; this one has more entries`
      : `has more than the limit of ${formatCount(LIMITS.tableEntries)} entries`,
  );
  const { separator, declared } = findSeparator(text);
  if (hasMoreCells(text, separator, CELLS_EACH * LIMITS.tableEntries + HEAD.cells)) throw tooMany;
  // Pages that are never written cost no memory.
  const room = Math.min(text.length, LIMITS.tableEntries);
  const numbers = new NumberList(new Float64Array(complex ? 2 * room : room), separator, remarks);
  const head: Row[] = [];
  const rowNames: string[] = [];
  let layout: Layout | undefined;
  let [rows, headCells, isComplex] = [0, 0, false];

  function convert({ line, text, cells, start, end }: Row, { above, margin, named, model, cols }: Layout): void {
    if (line <= above || (end === 0 && cols > 1)) return;
    if (end > 0 && (end > model.end || cells.length < model.end || start < margin)) {
      const found = end - Math.min(margin, start);
      const sizes = `has ${found} ${found === 1 ? "cell" : "cells"}, but line ${model.line} has ${model.end - margin}`;
      throw remarks.refuse(
        line,
        `${sizes}: ${formatValue(text)}; make the rows equally long, or start a note with "# "`,
      );
    }
    if (++rows * cols > LIMITS.tableEntries) throw tooMany;
    if (named) rowNames.push(cells[margin]);
    for (let column = model.end - cols; column < model.end; column++) {
      const cell = cells[column] ?? "";
      const parts = complex ? complexParts(cell) : undefined;
      isComplex ||= !!parts;
      if (!numbers.add(parts?.[0] ?? cell, line) || (complex && !numbers.add(parts?.[1] ?? "0", line)))
        throw remarks.refuse(line, faultOf(cell, rows === 1), column + 1);
    }
  }
  function convertHead(): Layout {
    if (separator === "," && !declared) checkDecimalColumn(head, remarks);
    const found = findLayout(head, separator, remarks);
    if (remarks.forProblem) remarks.admit(fewestRows(text, found.above, found.cols), found.cols);
    for (const row of head) convert(row, found);
    return found;
  }
  for (const row of rowsOf(text, separator)) {
    yield;
    if (row.broken)
      throw remarks.refuse(row.line, `a quote is not closed at the end of its cell: ${formatValue(row.text)}`);
    if (layout) {
      convert(row, layout);
      continue;
    }
    headCells += row.cells.length;
    if (head.push(row) >= (headCells > HEAD.cells ? HEAD.fewestRows : HEAD.rows)) layout = convertHead();
  }
  const { cols, named, colNames } = layout ?? convertHead();

  const total = [rowNames.at(-1), colNames?.at(-1)].find((name) => /^(grand )?(totals?|sum)$/i.test(name ?? ""));
  if (total) remarks.note(undefined, `${formatValue(total)} is read as part of the table; delete it if it is a total`);
  const dates = colNames?.find((name) => DATE.test(name));
  if (dates) remarks.note(undefined, `column ${formatValue(dates)} is read as numbers; move dates to the first column`);
  const all = numbers.finish();
  const part = (offset: number): Float64Array => all.filter((_, index) => index % 2 === offset);
  const values = { values: complex ? part(0) : all, ...(isComplex && { imaginary: part(1) }) };
  return { rows, cols, ...values, ...(named && { rowNames }), ...(colNames && { colNames }) };
}

function faultOf(cell: string, inFirstRow: boolean): string {
  if (cell === "") return "the cell is empty; expected a number";
  if (NOT_FINITE.test(cell)) return `${formatValue(cell)} is not a finite number`;
  if (complexParts(cell)) return `${formatValue(cell)} is complex, which only eigenvalues may be`;
  const fix = '; correct it, or start the line with "# " if it is a title (names go in a first column headed "name")';
  return `${formatValue(cell)} is not a number${inFirstRow ? fix : ""}`;
}

/** One column with decimal commas looks like two of whole numbers, but for the likes of `1,05` and `-0,5`. */
function checkDecimalColumn(head: Row[], remarks: Remarks): void {
  const rows = head.filter(({ text }) => /^[\d+−-]/.test(text));
  const first = rows.find(({ text }) => text.includes(","));
  if (!first || !rows.every(({ text }) => /^[+−-]?\d+(,\d+)?(e[+-]?\d+)?$/i.test(text))) return;
  const doubt = ({ text }: Row): string =>
    `${formatValue(text)} may be one number with a decimal comma, or two numbers; ` +
    'add a first line "sep=;" for one, or "sep=," for two';
  const odd = rows.find(({ text }) => /,0\d|^[−-]0,|,\d{16}/.test(text));
  if (odd) throw remarks.refuse(odd.line, doubt(odd));
  // A spreadsheet ends no decimal with a zero. One name above, or only zeros before the commas, suggest one column.
  const above = head[head.indexOf(rows[0]) - 1];
  const suggested = above ? above.cells.length === 1 : rows.length > 1 && rows.every(({ text }) => text[0] === "0");
  if (suggested && !rows.some(({ text }) => /,\d*0$/.test(text)))
    remarks.note(first.line, `read as two columns, but ${doubt(first)}`);
}
