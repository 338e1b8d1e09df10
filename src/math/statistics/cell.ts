/** Means, errors and quantiles, read off one cell of a summary. */
import { CellBins, EXTREME, type Summary } from "./summary.js";
import { BINS_PER_OCTAVE, binOf, type Moments, OCTAVES, valueInBin, type Wide } from "./wide.js";

const HALVINGS = Float64Array.from({ length: 1075 }, (_, octaves) => 2 ** -octaves);
/** A spread below this share of the mean is f32 rounding, whose skew says nothing. */
const ROUNDING_SPREAD = 1e-5;

/** The mean of each bin of the cell at hand, then its sum of squared deviations. */
let binMoments = new Float64Array(0);

/** The bins of the cell that was last asked about, unpacked. So ask a cell all there is to ask before the next. */
const atHand = { bins: new CellBins(), cell: 0 };
let cellsMade = 0;

export class Cell {
  private readonly serial = ++cellsMade;

  constructor(
    private readonly summary: Summary,
    private readonly index: number,
  ) {}

  private get bins(): CellBins {
    if (atHand.cell !== this.serial) atHand.bins.read(this.summary, this.index);
    atHand.cell = this.serial;
    return atHand.bins;
  }

  get max(): Wide {
    return valueInBin(this.extreme(EXTREME.highKey), this.extreme(EXTREME.highOffset));
  }

  /** The first instance that has the largest value. */
  get maxInstance(): number {
    return this.extreme(EXTREME.highInstance);
  }

  /** How many values exceed `threshold`, which must be 0 or a power of two. */
  countAbove(threshold: number): number {
    const { keys, sums, length } = this.bins;
    const { key } = binOf({ value: threshold, exponent: 0 });
    let count = 0;
    for (let bin = length - 1; bin >= 0 && keys[bin] > key; bin--) count += sums[3 * bin];
    return count;
  }

  get countNegative(): number {
    const { keys, sums, length } = this.bins;
    let count = 0;
    for (let bin = 0; bin < length && keys[bin] < 0; bin++) count += sums[3 * bin];
    return count;
  }

  /** The rank-th smallest value, from 1, within 0.8 %. It rests on counts alone, so batching cannot change it. */
  atRank(rank: number): Wide {
    if (rank >= this.summary.instances) return this.max;
    const { keys, sums } = this.bins;
    let bin = 0;
    for (let seen = sums[3 * bin]; seen < rank; seen += sums[3 * bin]) bin++;
    const key = keys[bin];
    let offset = Math.sign(key) / 2;
    if (key === this.extreme(EXTREME.lowKey)) {
      offset = Math.max(rank <= 1 ? -1 : offset, this.extreme(EXTREME.lowOffset));
    }
    if (key === this.extreme(EXTREME.highKey)) offset = Math.min(offset, this.extreme(EXTREME.highOffset));
    return valueInBin(key, offset);
  }

  quantile(share: number): Wide {
    return this.atRank(rankOf(share, this.summary.instances));
  }

  /** Order statistics that enclose the true median 95 times in 100, whatever the law. */
  medianInterval(): [Wide, Wide] {
    const count = this.summary.instances;
    const low = Math.floor(count / 2 - 0.98 * Math.sqrt(count));
    return [this.atRank(low), this.atRank(count + 1 - low)];
  }

  /** Moments of the values, or of their square roots. */
  moments(ofRoots = false): Moments {
    const { instances } = this.summary;
    const { keys, sums, length } = this.bins;
    // In units of the largest magnitude, where no cube overflows. An even octave has an exact root.
    const top = (((Math.max(-keys[0], keys[length - 1], 1) - 1) >> 6) + 1) & ~1;
    if (binMoments.length < 2 * length) binMoments = new Float64Array(4 * length);
    const bins = binMoments;
    let excess = 0;
    for (let bin = 0, at = 0; bin < length; bin++, at += 2) {
      const key = keys[bin];
      const count = sums[3 * bin];
      const index = Math.abs(key) - 1;
      const below = top - (index >> 6);
      const width = key === 0 || below >= HALVINGS.length ? 0 : HALVINGS[below] * (1 / BINS_PER_OCTAVE);
      const offset = sums[3 * bin + 1] / count;
      let center = (key < 0 ? -width : width) * (BINS_PER_OCTAVE + (index & 63) + offset);
      const difference = sums[3 * bin + 2] - offset * sums[3 * bin + 1];
      let squares = 0.5 * (difference + Math.abs(difference)) * width * width;
      if (ofRoots && center > 0) {
        // Within a bin the root is as good as quadratic: the next term is below 3e-8 of it.
        const variance = squares / (4 * center * count);
        squares = variance * count;
        center = Math.sqrt(center - variance);
      }
      bins[at] = center;
      bins[at + 1] = squares;
      // Summed from the first bin's mean, so that equal values give exactly that value.
      excess += count * (center - bins[0]);
    }
    const mean = bins[0] + excess / instances;
    let second = 0;
    let third = 0;
    for (let bin = 0, at = 0; bin < length; bin++, at += 2) {
      const gap = bins[at] - mean;
      const between = sums[3 * bin] * gap * gap;
      second += between + bins[at + 1];
      third += gap * (between + 3 * bins[at + 1]);
    }
    const exponent = (top - OCTAVES) / (ofRoots ? 2 : 1);
    const spread = this.isConstant ? 0 : Math.sqrt(second / Math.max(1, instances - 1));
    return {
      mean: { value: mean, exponent },
      stderr: { value: spread / Math.sqrt(instances), exponent },
      skew: spread > ROUNDING_SPREAD * Math.abs(mean) ? third / (second * Math.sqrt(second)) : 0,
    };
  }

  private get isConstant(): boolean {
    const same = (low: number, high: number): boolean => this.extreme(low) === this.extreme(high);
    return same(EXTREME.lowKey, EXTREME.highKey) && same(EXTREME.lowOffset, EXTREME.highOffset);
  }

  private extreme(field: number): number {
    return this.summary.extremes[EXTREME.length * this.index + field];
  }
}

/** The nearest-rank definition of a quantile. */
export function rankOf(share: number, count: number): number {
  return Math.max(1, Math.ceil(share * count));
}
