/** The table of a `tune` result, and its landscape as rows. */

import { formatCount, formatList, formatNumber } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import { standingsOf } from "../estimate/report.js";
import { asNote, asVerdict, forTerminal, type Part } from "../presentation/parts.js";
import { problemSetting, reportWith } from "../presentation/report.js";
import type { Landscape, TuneResult } from "./result.js";

export const tuneReport = reportWith<TuneResult>({ setting: problemSetting, parts, records });

/** As in "exact mean of dist2 at step 50". */
export function objectiveText({ spec, landscape }: TuneResult): string {
  const source = landscape.exact ? "exact" : landscape.limit ? "limit of the" : "sampled";
  return `${source} ${spec.statistic} of ${spec.y} at step ${formatCount(spec.steps)}`;
}

export function optimumText({ names, optimum }: Landscape, digits: number): string {
  return formatList(names.map((name, k) => `${name} = ${formatNumber(optimum.at[k], digits)}`));
}

function parts(result: TuneResult): Part[] {
  const { method, landscape, validation, heldOut } = result;
  const { log10 } = landscape.optimum;
  const least = Math.abs(log10) < 300 ? formatNumber(10 ** log10) : `10^${formatNumber(log10)}`;
  const unseen = !heldOut ? "fresh instances" : heldOut.length > 0 ? "the matrices that were held out" : "new starts";
  return [
    asVerdict(
      `${method.label ?? method.name} is best with ${optimumText(landscape, 6)}, where the ${objectiveText(result)} is ${least}. It is validated on ${unseen}.`,
    ),
    // The best values are the outcome, and not how they fare against other methods.
    ...standingsOf(validation).map((part) => ("text" in part ? asNote(part.text) : part)),
    forTerminal(
      "--out tuned.json saves it for --methods @tuned.json, and --out landscape.svg draws what was searched.",
    ),
  ];
}

/** The grid, and last the optimum. */
function* records({ landscape: { names, axes, log10, optimum } }: TuneResult): Iterable<Row[]> {
  yield [
    [...names, "log10", "optimum"],
    ...log10.map((value, index) => [...cellOf(index, axes).map((at, k) => axes[k][at]), value, 0]),
    [...optimum.at, optimum.log10, 1],
  ];
}

/** A grid point's place along each axis. */
export function cellOf(index: number, axes: number[][]): number[] {
  const cells = axes[0].length;
  return axes.map((_, axis) => Math.floor(index / cells ** (axes.length - 1 - axis)) % cells);
}
