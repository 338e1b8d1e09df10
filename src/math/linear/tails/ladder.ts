/** Chooses the levels of a spike: strengths whose outliers overlap, out to where a polynomial's mean can come from. */
import type { Pausable } from "../../../base/pause.js";
import type { Interval } from "../laws/law.js";
import type { Level, Planned, Spike } from "./planting.js";
import { logGamma } from "./special.js";

/** What one strength of a tilt does. */
export interface Tilted {
  /** How its instances are drawn. */
  sampler: Partial<Level>;
  /** log E exp(pull·uᵀGu). Only efficiency suffers from an error here, if `logFactor` has the same one. */
  logNormaliser: number;
  /** Of uᵀGu. */
  variance: number;
  /** The part of that variance which shows in the spectrum. It is negative until an eigenvalue leaves the bulk. */
  information: number;
  /** Where that eigenvalue lands, or would with Gaussian entries. */
  outlier: number;
}

export interface Tilt {
  size: number;
  /** The limit spectrum of G. */
  bulk: Interval;
  /** A polynomial whose roots are in the bulk has its mean at λ if its degree is stiffness·(λ − min)(λ − max)/λ. */
  stiffness: number;
  /** Undefined where the sampler cannot go. */
  at(pull: number): Tilted | undefined;
}

/** The degrees in G that the levels should serve: that of most methods, and the highest of any. */
export interface Degrees {
  usual: number;
  most: number;
}

/** Distances along a ladder are in standard deviations of the outlier. */
const DISTANCE = { stride: 0.2, first: 0.9, spacing: 1.8, beyond: 2 };
/** Whatever its roots, a polynomial's mean comes from no farther than at this many times its degree (Mhaskar and Saff). */
const ANY_ROOTS = 2;
/** Against one for an upward level near the bulk. */
const SHARE = { plain: 1, downward: 0.6 };
/** Past this pull × eigenvalue, f32 rounding would move a weight by over a hundredth. */
const STRONGEST = 2 ** 17;
/** The stepping kernels stay within f32 up to this eigenvalue; see `f32-table.ts`. */
export const LARGEST_OUTLIER = 1024;
/** Shares are multiples of this, so that every back end picks the same level. */
const SHARE_UNIT = 2 ** -20;

interface Rung extends Tilted {
  pull: number;
  share: number;
}

function* climb(tilt: Tilt, sign: number, { usual, most }: Degrees): Pausable<{ rungs: Rung[]; reach: number }> {
  const { size, bulk, stiffness } = tilt;
  const rungs: Rung[] = [];
  const passed: { distance: number; degree: number }[] = [];
  let [distance, next, end] = [0, DISTANCE.first, Infinity];
  // Well short of the pull that frees an eigenvalue.
  let pull = (sign * Math.sqrt(size / (tilt.at(0) as Tilted).variance)) / 8;
  for (let tilted = tilt.at(pull); tilted; tilted = tilt.at(pull)) {
    const { variance, information, outlier } = tilted;
    const isFree = information > 0;
    if (Math.abs(pull) * (isFree ? Math.max(1, outlier) : 1) > STRONGEST) break;
    const degree = isFree ? Math.max(0, (stiffness * (outlier - bulk.min) * (outlier - bulk.max)) / outlier) : 0;
    passed.push({ distance, degree });
    if (degree >= ANY_ROOTS * most) end = Math.min(end, distance + DISTANCE.beyond);
    if (distance >= next) {
      // Far out a polynomial's mean comes from a narrower band than a level covers, so fewer instances hit it.
      const narrowing = sign > 0 ? Math.sqrt(1 + (2 * degree * information) / outlier ** 2) : SHARE.downward;
      rungs.push({ ...tilted, pull, share: narrowing * Math.min(1, (ANY_ROOTS * usual) / degree) });
      next = distance + DISTANCE.spacing;
      if (next > end + DISTANCE.spacing / 2) break;
    }
    const stride = DISTANCE.stride / Math.sqrt(Math.max(information, variance / Math.cbrt(size)));
    const move = Math.min(stride, Math.abs(pull) / 4);
    distance += move * Math.sqrt(Math.max(0, information));
    pull += sign * move;
    yield;
  }
  const covered = passed.findLast((point) => point.distance <= distance - DISTANCE.beyond)?.degree ?? 0;
  return { rungs, reach: end < Infinity ? most : covered / ANY_ROOTS };
}

const UNTILTED = { stretch: 1, strength: 0, spacing: 0, nodes: 1, flatness: 0, shape: 0, logFactor: 0 };

/** Undefined if no level is within the range of f32. */
export function* ladderFor(
  tilt: Tilt,
  degrees: Degrees,
  source: Pick<Spike, "entries" | "radius">,
): Pausable<Planned<Spike> | undefined> {
  const upward = yield* climb(tilt, 1, degrees);
  const downward = yield* climb(tilt, -1, degrees);
  if (upward.rungs.length === 0) return undefined;
  const rungs = [...upward.rungs, ...downward.rungs];
  const total = rungs.reduce((sum, { share }) => sum + share, SHARE.plain);
  const shares = rungs.map(({ share }) => SHARE_UNIT * Math.ceil(share / total / SHARE_UNIT));
  const centre = Math.fround(tilt.bulk.min);
  const half = tilt.size / 2;
  let until = shares.reduce((rest, share) => rest - share, 1);
  const levels: Level[] = [{ ...UNTILTED, until, pull: 0, logCoefficient: Math.log(until) }];
  for (const [index, { pull, logNormaliser, sampler }] of rungs.entries()) {
    until += shares[index];
    const contour = logGamma(half) + (1 - half) * Math.log(Math.abs(pull)) + pull * centre;
    levels.push({
      ...UNTILTED,
      ...sampler,
      until,
      pull,
      logCoefficient: Math.log(shares[index]) - logNormaliser + contour,
    });
  }
  return {
    planting: { kind: "spike", ...source, levels, centre },
    reach: upward.reach,
    farthest: Math.max(...upward.rungs.map(({ outlier }) => outlier)),
    rate: total,
  };
}
