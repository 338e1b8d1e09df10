/** A user's list of eigenvalues, from a spec or a file. */

import * as z from "zod";
import { InputError } from "../../../base/errors.js";
import { formatCount } from "../../../base/format.js";
import { LIMITS } from "../../../base/limits.js";
import { pauseIfDue } from "../../../base/pause.js";
import type { Reading } from "../../../base/reading.js";
import { fields } from "../../../base/spec/fields.js";

export const listSchema = fields({
  kind: z.literal("eigenvalues"),
  values: z
    .array(z.union([z.number(), z.tuple([z.number(), z.number()])]))
    .min(1)
    .max(LIMITS.eigenvalues)
    .optional()
    .describe("eigenvalues, each a number or re:im"),
  file: z.string().min(1).optional().describe("a column of eigenvalues, or two for re and im"),
}).refine(({ values, file }) => (values === undefined) !== (file === undefined), "expected either values or file");

export type ListSpec = z.output<typeof listSchema>;

/** None is 0: the distance is to the solution set, so the kernel plays no part. */
export interface List {
  re: Float64Array;
  im: Float64Array;
}

export function exactList(values: NonNullable<ListSpec["values"]>): List {
  const [re, im] = [new Float64Array(values.length), new Float64Array(values.length)];
  for (let k = 0; k < values.length; k++) {
    const value = values[k];
    if (typeof value === "number") re[k] = value;
    else [re[k], im[k]] = value;
  }
  return { re, im };
}

/** An eigensolver gives a zero as up to this share of the largest eigenvalue, of either sign. */
const ROUNDING = 64 * Number.EPSILON;

export async function loadList({ values, file = "" }: ListSpec, field: string, reading: Reading): Promise<List> {
  const source = values ? `${field}.values` : file;
  const given = values ? exactList(values) : await readList(file, reading);
  await pauseIfDue(reading.signal);
  const largest = given.re.reduce((most, part, k) => Math.max(most, Math.hypot(part, given.im[k])), 0);
  if (largest === 0) throw new InputError(source, "every eigenvalue is 0, so every point is a solution");
  if (largest > LIMITS.scale ** 2 || largest < LIMITS.scale ** -2)
    throw new InputError(source, `the largest eigenvalue must be from 1e-100 to 1e100, got ${largest}`);
  const [re, im] = [given.re, given.im].map((parts) => parts.map((x) => (Math.abs(x) <= ROUNDING * largest ? 0 : x)));
  await pauseIfDue(reading.signal);
  const kept = (_: number, k: number): boolean => re[k] !== 0 || im[k] !== 0;
  const tiny = given.re.filter((part, k) => !kept(part, k) && (part !== 0 || given.im[k] !== 0)).length;
  const note = `${source}: values below ${ROUNDING.toPrecision(2)} of the largest count as 0 (${formatCount(tiny)} here).`;
  if (tiny > 0) reading.note(note);
  await pauseIfDue(reading.signal);
  const list = { re: re.filter(kept), im: im.filter(kept) };
  await pauseIfDue(reading.signal);
  return list;
}

/** The heading of a column of imaginary parts. */
const IMAGINARY = /(^|[^a-z])im(ag(inary)?)?($|[^a-z])/i;

async function readList(file: string, reading: Reading): Promise<List> {
  const { rows, cols, values, imaginary, colNames } = await reading.table(file, true);
  const isPairs = cols === 2 && !imaginary;
  if (rows > 1 && cols > 1 && !isPairs) {
    const shape = `${formatCount(rows)} × ${formatCount(cols)}`;
    throw new InputError(file, `is ${shape}; expected one column or row of eigenvalues, or two columns for re and im`);
  }
  if (rows === 1 && isPairs) {
    throw new InputError(
      file,
      "one row of two numbers may be two eigenvalues or one complex one; put each on its own line, with its conjugate if complex",
    );
  }
  const count = isPairs ? rows : values.length;
  if (count > LIMITS.eigenvalues)
    throw new InputError(
      file,
      `has ${formatCount(count)} eigenvalues; the limit is ${formatCount(LIMITS.eigenvalues)}`,
    );
  if (!isPairs) return { re: values, im: imaginary ?? new Float64Array(count) };
  const imaginaryAt = colNames?.findIndex((name) => IMAGINARY.test(name));
  if (imaginaryAt === -1)
    reading.note(`${file}: the two columns are read as real and imaginary parts; if they are, head them re and im`);
  const [re, im] = (imaginaryAt === 0 ? [1, 0] : [0, 1]).map((column) => values.filter((_, i) => i % 2 === column));
  if (rows > 2 && re[0] * (re[0] - 1) === 0 && re.every((part, k) => part === re[0] + k))
    reading.note(`${file}: the first column is read as the real parts; delete it if it only numbers the rows`);
  return { re, im };
}
