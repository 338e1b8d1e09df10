/** Plain text for a terminal. Users' words pass through here, so that none of them can act on it. */
import { formatCount, printable } from "../../base/format.js";

export const DEFAULT_WIDTH = 90;

/** Breaks a paragraph at spaces, but not before a percent sign. */
export function wrap(text: string, width: number, indent = ""): string {
  const [first, ...words] = printable(text).split(/ (?!%)/);
  const lines = [first];
  for (const word of words) {
    const last = lines.length - 1;
    if (lines[last].length + 1 + word.length <= width) lines[last] += ` ${word}`;
    else lines.push(indent + word);
  }
  return lines.join("\n");
}

/** Aligns rows of cells: the first `textColumns` to the left, the rest to the right. */
export function columns(rows: string[][], textColumns = 1): string {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column < textColumns ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

export function paragraphs(...parts: string[]): string {
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}
