import Papa from "papaparse";

export type Row = (string | number | null)[];

/** Papa's own pattern lets through a formula that has a second line. */
const FORMULA = /^[=+\-@\t\r]/;

/** Rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe; null is an empty cell. */
export function* csvBlocks(records: Iterable<Row[]>): Iterable<string> {
  for (const rows of records) yield `${Papa.unparse(rows, { newline: "\n", escapeFormulae: FORMULA })}\n`;
}
