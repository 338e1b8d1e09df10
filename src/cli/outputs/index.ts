/** The formats of `--out`. A new one is a file beside this and a name in `OUTPUTS`. */
import { InputError } from "../../base/errors.js";
import { formatList, formatValue } from "../../base/format.js";
import { csv } from "./csv.js";
import { html, svg } from "./figures.js";
import { json } from "./json.js";
import type { Output } from "./output.js";

const OUTPUTS = [json, csv, svg, html];

export const EXTENSIONS: string = formatList(
  OUTPUTS.map(({ extension }) => extension),
  "or",
);

export function outputFor(path: string): Output {
  const output = OUTPUTS.find(({ extension }) => path.toLowerCase().endsWith(extension));
  if (output) return output;
  throw new InputError("--out", `expected a file name that ends in ${EXTENSIONS}, got ${formatValue(path)}`);
}
