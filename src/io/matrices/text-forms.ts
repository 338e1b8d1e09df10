/** Tells the text of other programs from a delimited table, for which much of it would pass. */
import { formatValue } from "../../base/format.js";
import { matrixOfRows } from "../../base/matrix.js";
import type { Pausable } from "../../base/pause.js";
import type { Contents, NumberTable } from "../../base/reading.js";
import { parseTable } from "../delimited/index.js";
import { parseJson } from "../json.js";
import { FORMS, type Remarks } from "../remarks.js";
import { parseListedEntries } from "./listed-entries.js";
import { parseNfg } from "./nfg.js";

const HEAD_CHARACTERS = 4096;
const TO_MATRIX_MARKET =
  'put "%%MatrixMarket matrix coordinate real general" and its rows, columns and entries above it';
const REFUSED: [RegExp, string][] = [
  [/^[RCP][SUHZR][AE]( +\d+){3}/im, `is a Harwell-Boeing file; ${FORMS}`],
  [/^[+-]?[\d.]+( +(qid|[1-9]\d*):(?!\d\d(\s|$))\S+)+/m, `is a LIBSVM file; ${FORMS}`],
  [/^\s*EFG \d/, "is a Gambit game in extensive form; export it as .nfg"],
  [/^ *Columns 1 (through|and) \d+:?\s*$/m, `is a matrix printed in blocks of columns; ${FORMS}`],
  [
    /^"?(i|rows?)"?[\t ,;]+"?(j|col(umn)?s?)"?[\t ,;]+"?(v|x|val(ue)?s?|data|entry|weight)"?\s*$/im,
    `lists the entries of a sparse matrix; in place of the header, ${TO_MATRIX_MARKET}`,
  ],
];
const BRACKETED = /^\s*(\w+ *= *)?([\w.]+\()?[[{](?!\p{L})/u;
/** SciPy has a space after the comma and counts from 0. MATLAB has none and counts from 1. */
const PRINTED_ENTRY = /^ *\(\d+,( ?)\d+\)[ \t]+\S+[ \t]*$/m;
const SCIPY_PREAMBLE = /^\s*<[^>]*with (\d+) stored elements and shape \((\d+), (\d+)\)>\s*Coords\s+Values/;
/** What MATLAB and Octave print above the numbers: their name, and a factor that is common to them. */
const MATLAB_PREAMBLE = /^\s*(?:\w+ =\s*)?(?:(1(?:\.0*)?e[+-]\d+) \*(?=\s))?/;

/** Keeps the line numbers. */
const blanked = (part: string): string => part.replace(/[^\r\n]+/g, "");

/** @param complex Whether complex numbers are read. */
export function* parseText(text: string, remarks: Remarks, complex: boolean): Pausable<Contents> {
  if (text.includes("\0")) throw remarks.refuse(undefined, "is not UTF-8 text; save it as CSV in UTF-8");
  const head = text.slice(0, HEAD_CHARACTERS);
  if (/^\s*NFG \d/.test(head)) return parseNfg(text, remarks);
  const refusal = REFUSED.find(([sign]) => sign.test(head));
  if (refusal) throw remarks.refuse(undefined, refusal[1]);
  if (BRACKETED.test(head) && /[\]});]$/.test(text.trimEnd())) return parseBracketed(text, remarks);

  const [preamble, factor] = MATLAB_PREAMBLE.exec(head) ?? [""];
  if (factor) remarks.note(preamble.split("\n").length, `every number is multiplied by ${factor}`);
  const contents = yield* parseNumbers(factor ? text.replace(preamble, blanked) : text, head, remarks, complex);
  for (const values of factor ? [contents.matrices[0].values, contents.imaginary ?? []] : []) {
    for (let k = 0; k < values.length; k++) values[k] *= Number(factor);
    if (!values.every(Number.isFinite)) throw remarks.refuse(undefined, `times ${factor}, a number is not finite`);
  }
  return contents;
}

function* parseNumbers(text: string, head: string, remarks: Remarks, complex: boolean): Pausable<Contents> {
  if (isOctaveSparse(text, head, remarks)) {
    const stated = ["rows", "columns", "nnz"].map((key) =>
      Number(new RegExp(`^# ${key}: (\\d+)`, "m").exec(head)?.[1] ?? 0),
    );
    return { matrices: [parseListedEntries(text.replace(/^#.*/gm, ""), { base: 1, stated }, remarks)] };
  }
  const entry = PRINTED_ENTRY.exec(head);
  if (entry) {
    const [preamble, ...sizes] = SCIPY_PREAMBLE.exec(text) ?? MATLAB_PREAMBLE.exec(text)?.slice(0, 1) ?? [""];
    const stated = sizes.length > 0 ? [sizes[1], sizes[2], sizes[0]].map(Number) : undefined;
    const bare = text.replace(preamble, blanked).replace(/^ *\((\d+), ?(\d+)\)/gm, "$1 $2");
    return { matrices: [parseListedEntries(bare, { base: entry[1] ? 0 : 1, stated }, remarks)] };
  }
  // MATLAB and Julia put spaces around the sign in 2 + 1i.
  const joined = complex ? text.replace(/(?<=[\d.]) ([+-]) +(?=[\d.][\d.e+-]{0,40}(im|[ij])\b)/g, "$1") : text;
  const table = yield* parseTable(joined, remarks, complex);
  if (resemblesEntries(table))
    remarks.note(undefined, `is read as three columns; if it lists entries by row and column, ${TO_MATRIX_MARKET}`);
  const { rows, cols, values, ...rest } = table;
  return { matrices: [{ kind: "dense", rows, cols, values }], ...rest };
}

/** Octave's header is all comments, and says how the numbers below it are laid out. */
function isOctaveSparse(text: string, head: string, remarks: Remarks): boolean {
  const type = /^# name: .*\s+# type: (?:global )?(.*)/m.exec(head)?.[1].trim();
  if (!type) return false;
  if (text.indexOf("# name: ") !== text.lastIndexOf("# name: "))
    throw remarks.refuse(undefined, "holds several of Octave's variables; save one to a file");
  if (/^sparse (bool )?matrix$/.test(type)) return true;
  if (/^(float |bool )?(matrix|scalar)$/.test(type) && !head.includes("# ndims:")) return false;
  throw remarks.refuse(
    undefined,
    `holds Octave's ${formatValue(type)}; save full(double(A)), with two dimensions, or use csvwrite`,
  );
}

/** Whether the first two of three columns are indices, sorted by row or by column, with no place twice. */
function resemblesEntries({ rows, cols, values }: NumberTable): boolean {
  if (cols !== 3 || rows < 4 || !values.every((x, k) => k % 3 === 2 || (Number.isInteger(x) && x >= 0))) return false;
  const isSortedBy = (major: number): boolean =>
    values.every(
      (_, k) =>
        k % 3 > 0 ||
        k === 0 ||
        (values[k + major] - values[k + major - 3] || values[k + 1 - major] - values[k - 2 - major]) > 0,
    );
  const repeats = (axis: number): boolean => values.some((x, k) => k % 3 === axis && x === values[k - 3]);
  return [0, 1].some((axis) => isSortedBy(axis) && repeats(axis));
}

/** A JSON list of numbers, of rows, or of matrices. */
function parseBracketed(text: string, remarks: Remarks): Contents {
  if (!/^\s*\[/.test(text) || /[\d.] +[\d.+-]|\]\s*\[|;|\.[\s,\]]|\d[ij]/.test(text))
    throw remarks.refuse(undefined, `is an array as a program prints it, or JSON that is no list of rows; ${FORMS}`);
  const list = parseJson(text, remarks.source) as unknown[];
  if (Array.isArray(Object(list[0])[0]))
    return { matrices: list.map((rows, index) => matrixOfRows(rows, `${remarks.source}[${index}]`)) };
  return { matrices: [matrixOfRows(Array.isArray(list[0]) ? list : list.map((value) => [value]), remarks.source)] };
}
