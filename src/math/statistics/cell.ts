/** Means, errors and quantiles, read off one cell of a summary. */
import { CellBins, EXTREME, type Summary } from "./summary.js";
import { BINS_PER_OCTAVE, binOf, type Moments, OCTAVES, valueInBin, type Wide } from "./wide.js";

const HALVINGS = Float64Array.from({ length: 1075 }, (_, octaves) => 2 ** -octaves);
/** A spread below this share of the mean is f32 rounding, whose skew says nothing. */
const ROUNDING_SPREAD = 1e-5;

/** A cell's bins, with what every question about them needs. */
class PreparedBins extends CellBins {
  /** The values in each bin and those before it. */
  ranks = new Float64Array(0);
  /** The mean of each bin, then its sum of squared deviations, in units of 2^(top − OCTAVES). */
  moments = new Float64Array(0);
  /** The same for the square roots. */
  ofRoots = new Float64Array(0);
  top = 0;

  override read(summary: Summary, cell: number): this {
    const { keys, sums, length } = super.read(summary, cell);
    if (this.ranks.length < length) {
      [this.ranks, this.moments, this.ofRoots] = [2, 4, 4].map((room) => new Float64Array(room * length));
    }
    // In units of the largest magnitude, where no cube overflows. An even octave has an exact root.
    const top = (((Math.max(-keys[0], keys[length - 1], 1) - 1) >> 6) + 1) & ~1;
    const { ranks, moments, ofRoots } = this;
    // The bundler makes variables of these, which a loop would read at every turn.
    const [halvings, perOctave] = [HALVINGS, BINS_PER_OCTAVE];
    const share = 1 / perOctave;
    for (let bin = 0, seen = 0; bin < length; bin++) {
      const key = keys[bin];
      const count = sums[3 * bin];
      const index = Math.abs(key) - 1;
      const below = top - (index >> 6);
      const width = key === 0 || below >= halvings.length ? 0 : halvings[below] * share;
      const offset = sums[3 * bin + 1] / count;
      const center = (key < 0 ? -width : width) * (perOctave + (index & 63) + offset);
      const difference = sums[3 * bin + 2] - offset * sums[3 * bin + 1];
      const squares = 0.5 * (difference + Math.abs(difference)) * width * width;
      // Within a bin the root is as good as quadratic: the next term is below 3e-8 of it.
      const variance = center > 0 ? squares / (4 * center * count) : 0;
      seen += count;
      ranks[bin] = seen;
      moments[2 * bin] = center;
      moments[2 * bin + 1] = squares;
      ofRoots[2 * bin] = center > 0 ? Math.sqrt(center - variance) : center;
      ofRoots[2 * bin + 1] = center > 0 ? variance * count : squares;
    }
    this.top = top;
    return this;
  }

  /** The first bin for which `isPast` holds, as it does for all later ones. */
  search(isPast: (bin: number) => boolean): number {
    let low = 0;
    for (let high = this.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (isPast(middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** How many values have this key or a lower one. */
  countUpTo(key: number): number {
    const bin = this.search((bin) => this.keys[bin] > key);
    return bin > 0 ? this.ranks[bin - 1] : 0;
  }
}

/** The bins of the cell that was last asked about. So ask a cell all there is to ask before the next. */
const atHand = { bins: new PreparedBins(), cell: 0 };
let cellsMade = 0;

export class Cell {
  private readonly serial = ++cellsMade;

  constructor(
    private readonly summary: Summary,
    private readonly index: number,
  ) {}

  private get bins(): PreparedBins {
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
    const { key } = binOf({ value: threshold, exponent: 0 });
    return this.bins.countUpTo(Infinity) - this.bins.countUpTo(key);
  }

  get countNegative(): number {
    return this.bins.countUpTo(-1);
  }

  /** The rank-th smallest value, from 1, within 0.8 %. It rests on counts alone, so batching cannot change it. */
  atRank(rank: number): Wide {
    if (rank >= this.summary.instances) return this.max;
    const { bins } = this;
    const key = bins.keys[bins.search((bin) => bins.ranks[bin] >= rank)];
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
    const { sums, length, top } = this.bins;
    const bins = ofRoots ? this.bins.ofRoots : this.bins.moments;
    // Summed from the first bin's mean, so that equal values give exactly that value.
    let excess = 0;
    for (let bin = 0; bin < length; bin++) excess += sums[3 * bin] * (bins[2 * bin] - bins[0]);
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
