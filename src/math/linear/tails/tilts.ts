/** What the tilt exp(pull·uᵀGu) does to each law of the entries, for `ladder.ts`. */
import type { Interval } from "../laws/law.js";
import { type Bounded, logMoment } from "./bounded.js";
import { LARGEST_OUTLIER, type Tilt, type Tilted } from "./ladder.js";
import { logCosh, logGamma, logSum } from "./special.js";

/** X = shift·I + noise, where the noise has `samples` rows of independent Gaussian entries. */
function gaussianAt(size: number, samples: number, entryVariance: number, shift: number): Tilt["at"] {
  return (pull) => {
    // Along u, both the variance and the mean grow by this factor.
    const factor = 1 / (1 - 2 * pull * entryVariance);
    const mean = factor * (shift * factor + samples * entryVariance);
    const variance = 2 * entryVariance * factor ** 2 * (2 * shift * factor + samples * entryVariance);
    const information = variance - (size - 1) / (2 * pull * pull);
    const outlier = mean + (size - 1) / (2 * pull);
    if (factor <= 0 || (information > 0 && outlier > LARGEST_OUTLIER)) return undefined;
    const logNormaliser = (samples / 2) * Math.log(factor) + shift * pull * factor;
    return { sampler: { stretch: Math.sqrt(factor) }, logNormaliser, variance, information, outlier };
  };
}

export function gaussianTilt(size: number, samples: number): Tilt {
  const root = Math.sqrt((size - 1) / samples);
  const bulk = { min: (1 - root) ** 2, max: (1 + root) ** 2 };
  return { size, bulk, stiffness: samples / 4, at: gaussianAt(size, samples, 1 / samples, 0) };
}

/** For G = AᵀA with A = I + radius·noise/√size. The stiffness is that of a Wishart matrix with the same bulk. */
export function shiftedTilt(size: number, radius: number, bulk: Interval): Tilt {
  const stiffness = size / (Math.sqrt(bulk.max) - Math.sqrt(bulk.min)) ** 2;
  return { size, bulk, stiffness, at: gaussianAt(size, size, (radius * radius) / size, 1) };
}

/** The fourth cumulant of an entry. */
const KURTOSIS = { rademacher: -2, uniform: -1.2 };
/** Standard deviations of a normal law that a quadrature must cover. */
const COVERED = 6.5;
const MOST_NODES = 64;
/** The trapezoid rule on a normal law is exact to 1e-9 with this step. */
const SPACING = 0.95;

export function boundedTilt(size: number, samples: number, entries: Bounded): Tilt {
  const gaussian = gaussianTilt(size, samples);
  function at(pull: number): Tilted | undefined {
    const strength = (2 * pull) / samples;
    const tilted = strength > 0 ? upward(strength) : downward(strength);
    return tilted && (tilted.sampler.nodes as number) <= MOST_NODES ? tilted : undefined;
  }

  /** Entries of u are taken as independent, which is close enough to place the levels. */
  function upward(strength: number): Tilted {
    const logTerms = (flatness: number): number[] =>
      Array.from({ length: MOST_NODES + 1 }, (_, node) => {
        const tilt = node * SPACING * Math.sqrt(strength / size);
        const row = size * overFolded(flatness, (entry) => logMoment(entries, tilt * entry));
        return row - (node * SPACING) ** 2 / 2 + Math.log(((node > 0 ? 2 : 1) * SPACING) / Math.sqrt(2 * Math.PI));
      });
    const direction = bestDirection(size, (flatness) => samples * logSum(logTerms(flatness)));
    const terms = logTerms(direction.sampler.flatness);
    const total = logSum(terms);
    const moment = (power: number): number =>
      terms.reduce((sum, term, node) => sum + Math.exp(term - total) * (node * SPACING) ** power, 0);
    // The excess of a row's ⟨x, u⟩² over 1, if the entries were Gaussian.
    const excess = moment(2) - 1;
    const variance = Math.max(0, moment(4) - moment(2) ** 2 - 4 * excess - 2) / (strength ** 2 * samples);
    const ratio = (size - 1) / samples;
    const flattest = logTerms(1);
    const least = Math.max(...flattest) - COVERED ** 2 / 2;
    return {
      ...direction,
      sampler: {
        ...direction.sampler,
        strength,
        spacing: SPACING,
        nodes: flattest.findLastIndex((term) => term > least) + 2,
      },
      variance,
      information: variance * (1 - ratio / excess ** 2),
      outlier: (1 + excess) * (1 + ratio / excess),
    };
  }

  /** Rows are squashed, so that they are nearly Gaussian along u, and the fourth cumulant is correction enough. */
  function downward(strength: number): Tilted | undefined {
    const tilted = gaussian.at((strength * samples) / 2);
    if (!tilted || (entries === "rademacher" && strength < -1 && logTwinShare(strength) > 0)) return undefined;
    const correction = (samples * KURTOSIS[entries] * (strength / (1 - strength)) ** 2) / (8 * size);
    const direction = bestDirection(size, (flatness) => tilted.logNormaliser + correction * (3 - 2 * flatness ** 4));
    // The characteristic function of ⟨x, u⟩ oscillates as fast as that can be large.
    const spacing = (2 * Math.PI) / (COVERED + Math.min(COVERED, Math.sqrt(3 * size)) * Math.sqrt(-strength));
    const sampler = { ...direction.sampler, strength, spacing, nodes: Math.ceil(COVERED / spacing) + 1 };
    return { ...tilted, ...direction, sampler };
  }

  /**
   * Two columns of signs can be equal or opposite. This is their part of the normaliser, over the rest. Past 1, a level
   * would take their weight away and hardly ever draw them.
   */
  function logTwinShare(strength: number): number {
    const twins = Math.log(size * (size - 1)) + (samples / 2) * Math.log((1 - strength) / 4);
    return twins + logGamma(size / 2) - logGamma(0.5) - ((size - 1) / 2) * Math.log((-strength * samples) / 2);
  }
  return { ...gaussian, at };
}

const NORMAL_NODES = Array.from({ length: 11 }, (_, k) => k - 5);

/** The mean over v = |flatness + σ·normal|, where E v² = 1. */
function overFolded(flatness: number, f: (entry: number) => number): number {
  const sigma = Math.sqrt(1 - flatness ** 2);
  const sum = NORMAL_NODES.reduce((total, g) => total + Math.exp((-g * g) / 2) * f(Math.abs(flatness + sigma * g)), 0);
  return sum / Math.sqrt(2 * Math.PI);
}

/** A proposal that is narrower than its target would give heavy-tailed weights, so its variance gets this factor. */
const WIDENING = 1.15;
/** Each leaves 0.8 times the variance of the one before. */
const FLATNESSES = Array.from({ length: 28 }, (_, k) => Math.sqrt(1 - 0.8 ** k));

/**
 * Bounded entries stretch most easily along a u whose entries are of one size. This finds how flat the drawn directions
 * should be, by maximising the variational bound on the normaliser.
 */
function bestDirection(
  size: number,
  logNormaliserAt: (flatness: number) => number,
): { logNormaliser: number; sampler: { flatness: number; shape: number; logFactor: number } } {
  function bound(flatness: number): number {
    const variance = 1 - flatness ** 2;
    const folding = overFolded(flatness, (entry) => logCosh((flatness * entry) / variance));
    return (
      logNormaliserAt(flatness) - size * (0.5 - Math.log(variance) / 2 - (2 - variance) / (2 * variance) + folding)
    );
  }
  // The bound can have several peaks, so every third candidate is tried, and then the best one's neighbours.
  const bounds = new Map<number, number>();
  function best(candidates: number[]): number {
    for (const k of candidates) if (k in FLATNESSES && !bounds.has(k)) bounds.set(k, bound(FLATNESSES[k]));
    return [...bounds].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
  }
  const rough = best([...FLATNESSES.keys()].filter((k) => k % 3 === 0));
  const chosen = best([rough - 1, rough + 1]);
  const logNormaliser = bounds.get(chosen) as number;
  const variance = Math.min(1, WIDENING * (1 - FLATNESSES[chosen] ** 2));
  const flatness = Math.sqrt(1 - variance);
  // The gamma law of this shape has the mean and the variance of the drawn vector's squared length.
  const shape = size / (4 * variance - 2 * variance ** 2);
  const half = size / 2;
  const sphere = logGamma(half) + half * Math.log((2 * variance) / size) + (half * flatness ** 2) / variance;
  const logFactor = sphere + shape * Math.log(shape) - logGamma(shape) - logNormaliser;
  return { logNormaliser, sampler: { flatness, shape, logFactor } };
}
