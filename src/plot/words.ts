/** Text that has to fit. Node cannot measure it, so widths are estimated from Helvetica's. */
import { printable } from "../base/format.js";

export const FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";

/** XML has no way to hold control characters, halves of surrogate pairs, or the last two code points of the plane. */
export function legible(text: string): string {
  return printable(text).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

const EMS: [RegExp, number][] = [
  [/[ijl.,:;'|!ftI()[\]/ ]/, 0.29],
  [/[r*"{}-]/, 0.35],
  [/[mwMW%@…]/, 0.93],
  [/[A-Z&]/, 0.72],
  [/[\u0020-\u024f\u2010-\u22ff]/, 0.57],
  [/[\u0250-\u200f]/, 0.7],
];

export function widthOf(text: string, size: number): number {
  return size * [...text].reduce((sum, letter) => sum + (EMS.find(([kind]) => kind.test(letter))?.[1] ?? 1.2), 0);
}

/** The longest start of `text` that fits, and at least one letter. */
function fitting(text: string, width: number, size: number): string {
  let [start, used] = ["", 0];
  for (const letter of text) {
    used += widthOf(letter, size);
    if (used > width && start) break;
    start += letter;
  }
  return start;
}

/** Breaks at spaces where it can, but not beside = or before %. What is left after `most` lines becomes an ellipsis. */
export function linesOf(text: string, width: number, size: number, most = Infinity): string[] {
  const lines: string[] = [];
  for (let rest = legible(text); rest; ) {
    const start = fitting(rest, width, size);
    if (start === rest) return [...lines, rest];
    if (lines.length === most - 1) return [...lines, `${fitting(rest, width - size, size).trimEnd()}…`];
    const line = /^.*[^=](?= [^%=])/.exec(rest.slice(0, start.length + 2))?.[0] ?? start;
    lines.push(line);
    rest = rest.slice(line.length).trimStart();
  }
  return lines;
}
