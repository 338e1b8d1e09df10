/** Checks a summary against what any summary obeys, and against the values of some instances that are in it. */
import type { Leading } from "../../backends/runner.js";
import type { Pausable } from "../../base/pause.js";
import { CellBins, EXTREME, type Summary } from "../../math/statistics/summary.js";
import { binOf } from "../../math/statistics/wide.js";

/** A kernel keeps an offset to 17 bits, which is all that an f32 has. */
const OFFSET_ROUNDING = 2 ** -16;
/** A fault in a kernel that bins is the same for every cell, so a few are enough. */
const CELLS = 64;

export function* histogramFault(summary: Summary, leading: Leading): Pausable<string | undefined> {
  const { instances, starts, extremes } = summary;
  const cells = starts.length - 1;
  for (let cell = cells - 1; cell >= 0; cell -= Math.ceil(cells / CELLS) | 1) {
    yield;
    const { keys, sums, length } = new CellBins().read(summary, cell);
    const own = leading.map((values) => binOf({ value: values[2 * cell], exponent: values[2 * cell + 1] }));
    let [counted, met] = [0, 0];
    for (let bin = 0; bin < length; bin++) {
      const offsets = own.filter(({ key }) => key === keys[bin]).map(({ offset }) => Math.abs(offset));
      const [count, sum, squares] = [0, 1, 2].map((power) =>
        offsets.reduce((rest, offset) => rest - offset ** power, sums[3 * bin + power]),
      );
      // The bin's other values have offsets within [0, 1].
      const slack = OFFSET_ROUNDING * sums[3 * bin];
      const isPossible =
        count >= 0 &&
        sum <= count + slack &&
        squares <= sum + slack &&
        sum * sum <= count * squares + slack * (count + 1);
      if (!isPossible || (bin > 0 && keys[bin] <= keys[bin - 1])) return "a histogram's sums are impossible";
      counted += sums[3 * bin];
      met += offsets.length;
    }
    if (counted !== instances) return `a histogram counts ${counted} of ${instances} instances`;
    if (met < own.length) return "a histogram lacks the value of an instance";
    const at = EXTREME.length * cell;
    if (extremes[at + EXTREME.lowKey] !== keys[0] || extremes[at + EXTREME.highKey] !== keys[length - 1])
      return "a histogram's extremes are not those of its bins";
  }
  return undefined;
}
