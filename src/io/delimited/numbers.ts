/** Numbers as people and spreadsheets spell them, and the evidence for a file's decimal mark. */
import { formatValue } from "../../base/format.js";
import type { Remarks } from "../remarks.js";

type Mark = "." | ",";

const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/;
const PLAIN_COMMA = /^[+-]?\d+(,\d+)?([eE][+-]?\d+)?$/;
const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([,'’\s]\d{3}){1,100}(\.\d+)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([.'’\s]\d{3}){1,100}(,\d+)?$/,
};
/** With a leading zero, `01/02` is a date. */
const FRACTION = /^([+-]?(?:0|[1-9]\d*)) ?[/⁄] ?([1-9]\d*)$/;
const COMPLEX = /^\(?(?:(.{0,40}?[\d.])(?=[+−–-])\+?)?([+−–-]?[\d.,]+(?:e[+-]?\d+)?|[+−–-])\*?(?:[ij]|im)\)?$/i;
/** They stand where a number should, and are not names. */
export const NOT_FINITE =
  /^([+−-]?(nan|inf|infinity|∞)|na|n\/a|<na>|null|none|#N\/A|#[A-Z/0]+[!?]|#{3,}|[+-]?[\d.]+e\+?\d{3,})$/i;
/** `~1`, `about 1`, `2x`, `½`, `O.5`, `pi/2` or `sqrt(2)`, but not `2 players`. */
const NEAR_NUMBER =
  /^((about|approx|around|ca|circa|minus)\.? |[\s~≈<>≤≥±=+−–—'"($€£¥.,-]){0,9}(\p{N}|[Ol][.,]\d|(pi|π) ?[*/^]|√|(sqrt|exp|log|ln|sin|cos|np\.\w+)\([\d.-])(?!.*\p{L}{4})|^[−–-](pi|π)$|^[+−–-][ij]$/u;
/** Dates, times, ranges, sizes, ordinals and tuples. */
const LABEL =
  /^(\d+-\d|[1-9]\d* ?[x×] ?\d+$|\d+:\d\d|\d{1,4}[./]\d\d?[./]\d\d|\d{4}([./]\d\d?[./]\d|\/0\d|-? ?[QWHM]\d)|0\d\/|\d\d?\.?[ /-]?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|\d+(st|nd|rd|th)\b|\(\d+(, \d|,\d+,\d))/i;

/** Whether a cell may be a name or part of a title. What could be a number is not: it is read, or refused. */
export function isWord(cell: string): boolean {
  return cell !== "" && !NOT_FINITE.test(cell) && (!NEAR_NUMBER.test(cell) || LABEL.test(cell));
}

export function isNumber(cell: string, separator: string): boolean {
  if (PLAIN.test(cell) || NOT_FINITE.test(cell) || COMPLEX.test(cell)) return true;
  return !Number.isNaN(valueUnder(cell, ".", separator)) || !Number.isNaN(valueUnder(cell, ",", separator));
}

/** The real and imaginary parts of `2+1j`, `(2-i)` or `3im`. */
export function complexParts(cell: string): [string, string] | undefined {
  const parts = COMPLEX.exec(cell);
  return parts ? [parts[1] ?? "0", parts[2].replace(/^\D$/, "$&1")] : undefined;
}

/** NaN where the decimal mark does not fit. */
function valueUnder(cell: string, mark: Mark, separator: string): number {
  const text = cell
    .replace(/[−–]/g, "-")
    .replace(/^([+-]?\(?)[$€£¥]\s?|\s?[$€£¥](?=\)?$)/, "$1")
    .replace(/^\((.*)\)$/, "-$1")
    // Fortran's exponent, but not the dice 2d6.
    .replace(/d((?=[+-])|(?<=\.\d*d))/i, "e");
  const fraction = FRACTION.exec(text);
  if (fraction) return Number(fraction[1]) / Number(fraction[2]);
  const digits = text.replace(/\s?%$/, "");
  let plain = digits;
  if (!(mark === "." ? PLAIN : PLAIN_COMMA).test(digits)) {
    // Between commas, "5 200" is more likely a piece of "1,5 200,5".
    if (!GROUPED[mark].test(digits) || (separator === "," && /^[^,]* [^,]*$/.test(digits))) return Number.NaN;
    plain = digits.replace(mark === "." ? /[^\d.-]/g : /[^\d,-]/g, "");
  }
  // Moving the point rounds once; dividing by 100 would round twice.
  return Number(plain.replace(",", ".") + (digits === text ? "" : "e-2"));
}

/** Collects the numbers of one file, which must agree on the decimal mark. */
export class NumberList {
  size = 0;
  /** The first cell that fits only one mark. */
  private proof?: { mark: Mark; line: number; cell: string };
  /** Cells such as 1,234 or 1.234 before the proof: the first with each mark, and each one's place and value under ",". */
  private readonly doubts: Partial<Record<Mark, { line: number; cell: string }>> = {};
  private readonly underComma: number[] = [];

  constructor(
    private readonly values: Float64Array,
    private readonly separator: string,
    private readonly remarks: Remarks,
  ) {}

  /** Whether the cell is a finite number. */
  add(cell: string, line: number): boolean {
    const value = this.read(cell, line);
    this.values[this.size++] = value;
    return Number.isFinite(value);
  }

  /** Refuses, or notes, what the whole file has left open. */
  finish(): Float64Array {
    const { values, underComma, proof, doubts, size } = this;
    const { ",": comma, ".": point } = doubts;
    if (!proof && comma) {
      throw this.remarks.refuse(
        comma.line,
        `the comma in ${formatValue(comma.cell)} may mark decimals or thousands, and no other cell shows which; ` +
          `write ${comma.cell.replace(",", "")} for thousands, or ${comma.cell.replace(/,\d+/, "$&0")} for decimals`,
      );
    }
    if (!proof && point && this.separator === ";") {
      const fix = "if it marks thousands, save the numbers without it";
      this.remarks.note(point.line, `the point in ${formatValue(point.cell)} is read as a decimal point; ${fix}`);
    }
    if (proof?.mark === ",") for (let k = 0; k < underComma.length; k += 2) values[underComma[k]] = underComma[k + 1];
    return values.slice(0, size);
  }

  private read(cell: string, line: number): number {
    const known = this.proof?.mark;
    if (PLAIN.test(cell) && (known === "." || !cell.includes("."))) return Number(cell);
    if (known === "," && PLAIN_COMMA.test(cell)) return Number(cell.replace(",", "."));
    const [point, comma] = [valueUnder(cell, ".", this.separator), valueUnder(cell, ",", this.separator)];
    if (Object.is(point, comma)) return point;
    if (Number.isNaN(point) || Number.isNaN(comma)) {
      const mark = Number.isNaN(point) ? "," : ".";
      this.proof ??= { mark, line, cell };
      if (this.proof.mark !== mark) {
        const both = `${formatValue(cell)} and ${formatValue(this.proof.cell)} on line ${this.proof.line}`;
        throw this.remarks.refuse(line, `${both} have different decimal marks; use either points or commas`);
      }
    } else if (!known) {
      this.doubts[cell.includes(",") ? "," : "."] ??= { line, cell };
      this.underComma.push(this.size, comma);
    }
    return this.proof?.mark === "," ? comma : point;
  }
}
