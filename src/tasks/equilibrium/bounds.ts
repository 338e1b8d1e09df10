/** What each player's mixed strategy guarantees. */
import { InputError } from "../../base/errors.js";
import { formatNumber } from "../../base/format.js";
import { eachOf, type Pausable, withPauses } from "../../base/pause.js";
import { below } from "../../math/expression/interval.js";
import { noDraws, type Source } from "../../math/online/losses.js";
import { rowReader } from "../../math/online/program.js";
import { Expectation } from "./expectation.js";
import type { Continuum } from "./game.js";
import type { Strategy } from "./result.js";
import { middleOf, Search, wholeOf } from "./search.js";
import { separate } from "./separate.js";

export interface Bounds {
  lower: number;
  upper: number;
  warnings: string[];
}

/** Shares of the gap: each side is searched until its slack is within the first; more than the second in all is loose. */
const [AIM, LOOSE] = [0.01, 0.1];
/** Slack within this share of the payoff's range counts as none. */
const NEGLIGIBLE = 1e-12;
/** Interval operations for each side, a few seconds' worth; a quarter of them once the slack is no longer loose. */
const BUDGET = 1e8;
/** For both sides together, once the job has been stopped. */
const HURRIED_BUDGET = 5e5;

/** The least expected loss of any action, less all that rounding can have added. */
function bestReply({ losses, set }: Source, opponent: Float64Array): number {
  const read = rowReader(losses, set.actions.count);
  const [sums, sizes] = [new Float64Array(set.actions.count), new Float64Array(set.actions.count)];
  for (const [row, weight] of opponent.entries()) {
    if (weight === 0) continue;
    const values = read(row, noDraws);
    for (let k = 0; k < sums.length; k++) {
      sums[k] += weight * values[k];
      sizes[k] += weight * Math.abs(values[k]);
    }
  }
  const error = (opponent.length + 2) * Number.EPSILON;
  return sums.reduce((least, sum, k) => Math.min(least, sizes[k] > 0 ? below(sum - error * sizes[k]) : 0), Infinity);
}

/** @param shares For each player, every action's share of the plays. */
export function boundsOnGrid([x, y]: Source[], shares: Float64Array[]): Bounds {
  return { lower: bestReply(x, shares[1]), upper: 0 - bestReply(y, shares[0]), warnings: [] };
}

/** Makes searches for one player's best reply, anywhere in its region, to a strategy of the other. */
export function replies({ losses, regions }: Continuum, own: number): (opponent: Strategy) => Search {
  const region = regions[own];
  const center = Object.fromEntries(wholeOf(region).map((side, axis) => [region.names[axis], middleOf(side)]));
  const separated = separate(losses[own], center);
  return (opponent) => new Search(new Expectation(separated, region, regions[1 - own], opponent), region);
}

/** @param hurried For the partial result of a job that was stopped: the bounds hold, but may be far apart. */
export async function boundsEverywhere(
  continuum: Continuum,
  strategies: Strategy[],
  unit: number,
  signal?: AbortSignal,
  hurried = false,
): Promise<Bounds> {
  const searches = await withPauses(
    eachOf([0, 1], (own) => replies(continuum, own)(strategies[1 - own])),
    signal,
  );
  const [x, y] = searches;
  // The gap is at least that of the replies found so far, so the two searches go on together.
  const tolerance = (share: number): number => Math.max(-share * (x.found + y.found), NEGLIGIBLE * unit);
  const isOpen = (search: Search): boolean =>
    search.canImprove(tolerance(AIM), BUDGET / 4) || search.canImprove(tolerance(LOOSE / 2), BUDGET);
  const isCutShort = (): boolean => hurried && x.work + y.work > HURRIED_BUDGET && Number.isFinite(x.bound + y.bound);
  function* narrow(): Pausable<void> {
    while (searches.some(isOpen) && !isCutShort()) {
      (isOpen(x) && (!isOpen(y) || x.slack >= y.slack) ? x : y).step();
      yield;
    }
  }
  await withPauses(narrow(), signal);
  const [lower, upper] = [x.bound + 0, 0 - y.bound];
  if (!Number.isFinite(upper - lower)) {
    throw new InputError("payoff", "no finite bound on it was found; it may have a pole between the grid's points");
  }
  const slack = x.slack + y.slack;
  const cause = isCutShort()
    ? "The run was stopped, which left it no time."
    : searches.some(({ work }) => work >= BUDGET)
      ? "It ran out of steps; a coarser grid makes each one cheaper."
      : "It met a jump that f64 cannot resolve.";
  const warning =
    `The bounds on the value hold, but are loose: branch-and-bound stopped when they could still be ` +
    `${formatNumber(slack)} wider than the strategies' true gap. ${cause}`;
  return { lower, upper, warnings: slack > 2 * tolerance(LOOSE / 2) ? [warning] : [] };
}
