/** Which method is best on average, how sure that is, and whether another is better on a typical instance. */

import { formatList, formatNumber } from "../../base/format.js";
import { MATERIAL } from "../../runtime/audit/auditor.js";
import { UNDERFLOW, valueAt } from "../presentation/curve.js";
import { noWinner } from "../presentation/report.js";
import { counted } from "../presentation/text.js";
import { byMedian, isInfinite, type Mean, meanAt, type Ranking, type Standing } from "./ranking.js";
import type { EstimateResult } from "./result.js";

/** With fewer, even the whole range of the sample holds the median less than 95 times in 100. */
const FEWEST_INSTANCES = 6;
/** Quantiles of dist² are known to 1 %. */
const RESOLUTION = 1.005;
/** Means that differ by less than this share may differ by f32 rounding alone. */
const ROUNDING = 1e-4;
/** In standard errors of the difference. */
const [PROBABLE, CLEAR] = [2, 3];

type Measured = Standing & { mean: Mean };

/** The outcome in a few sentences; nothing for a single method. */
export function verdict({ methods, run }: EstimateResult, ranking: Ranking | undefined): string {
  if (methods.length < 2) return "";
  if (!ranking) return "These methods never used equal evaluations, so they cannot be compared. Run more steps.";
  const { standings } = ranking;
  const rounded = standings.filter(({ method, step }) => step >= (method.roundingFrom ?? Infinity));
  if (rounded.length > 0) return noWinner(rounded.map(labelOf));
  const typical = standings.toSorted(byMedian);
  if (typical[0].median >= 1) return "No method wins: on the median instance, none ends closer than it began.";
  if (run.instances < FEWEST_INSTANCES) {
    return `${labelOf(typical[0])} has the lowest median, but it takes more than ${counted(run.instances, "instance")} to name a winner.`;
  }
  // The audit finds no fault with differences below MATERIAL, but a lead that small is no lead.
  const rounding = Math.max(ROUNDING, Math.min(MATERIAL, run.audit?.worst ?? 0));
  const { sentence, winners } = onAverage(standings, rounding);
  return [sentence, bySquares(standings, winners), onTypical(typical, winners)].filter(Boolean).join(" ");
}

function onAverage(standings: Standing[], rounding: number): { sentence: string; winners: Standing[] } {
  const none = (sentence: string): ReturnType<typeof onAverage> => ({ sentence, winners: [] });
  const [best, ...rivals] = standings.filter((standing): standing is Measured => !!standing.mean);
  const open = standings.filter(
    (standing) => !standing.mean && (!best || leastMean(standing) <= best.mean.value + PROBABLE * best.mean.stderr),
  );
  const unknown = open.filter(({ method, step }) => !isInfinite(method.dist, step));
  if (unknown.length > 0) {
    const whose = best ? `the mean of ${labelsOf(unknown)} cannot` : "no mean can";
    return none(`Which is best on average is not known: ${whose} be believed this far.`);
  }
  if (!best) return none("No method is best on average: every E dist is infinite.");
  if (best.mean.value >= 1) return none("No method wins on average: every E dist is above the start's.");
  const tied = rivals.filter((rival) => !(errorsApart(best.mean, rival.mean, rounding) >= PROBABLE));
  const winners = [best, ...tied];
  if (tied.length > 0) {
    const sentence = `Too close to call between ${labelsOf(winners)}: their E dist is within two standard errors.`;
    return { sentence, winners };
  }
  if (rivals.length === 0) {
    const sentence = `${labelOf(best)} is best on average: the others' means are not measured, but their samples put them above its own.`;
    return { sentence, winners };
  }
  const apart = Math.min(...rivals.map((rival) => errorsApart(best.mean, rival.mean, rounding)));
  const lead = `${lowerBy(best.mean.value, rivals[0].mean.value)} than that of ${labelOf(rivals[0])}`;
  const sentence =
    apart >= CLEAR
      ? `${labelOf(best)} is clearly best on average: its E dist is ${lead}, by more than three standard errors.`
      : `${labelOf(best)} is probably best on average: its E dist is ${lead}, but by only ${apart.toFixed(1)} standard errors.`;
  return { sentence, winners };
}

/**
 * What a mean that was not measured is at least. By Markov's inequality a median is at most twice the mean, and a
 * sample's mean is over 20 times the true one in at most one run of 20.
 */
function leastMean({ method: { dist }, step, low }: Standing): number {
  return isInfinite(dist, step) ? Infinity : Math.max(low / 2, valueAt(dist.sampleMean, step) / 20);
}

/** Methods meet the same instances, and mostly err together, so this errs on the side of doubt. */
function errorsApart(lower: Mean, higher: Mean, rounding = ROUNDING): number {
  if (higher.value === Infinity) return Infinity;
  return (higher.value - lower.value) / Math.hypot(lower.stderr, higher.stderr, rounding * higher.value);
}

/** Says so where E dist², exact if it is known for all, names another method. */
function bySquares(standings: Standing[], winners: Standing[]): string {
  const isExact = standings.every(({ method }) => method.dist2.theory.exact);
  const means = standings.flatMap((standing) => {
    const { method, step } = standing;
    const exact = isExact && method.dist2.theory.exact;
    const mean = exact ? { value: valueAt(exact, step), stderr: 0 } : meanAt(method.dist2, step);
    return mean ? { standing, mean } : [];
  });
  if (means.length < standings.length) return "";
  const [best, ...rivals] = means.sort((a, b) => a.mean.value - b.mean.value || 0);
  const isClear = rivals.every(({ mean }) => errorsApart(best.mean, mean) >= CLEAR);
  if (!isClear || best.mean.value >= 1 || winners.includes(best.standing)) return "";
  return `By ${isExact ? "the exact " : ""}E dist², ${labelOf(best.standing)} is best.`;
}

/** Silent where a winner on average is also as good as any on the median instance. */
function onTypical([best, ...rivals]: Standing[], winners: Standing[]): string {
  const tied = [best, ...rivals.filter(({ low }) => low <= best.high * RESOLUTION)];
  if (winners.some((winner) => tied.includes(winner))) return "";
  const [beaten] = winners.length > 0 ? winners.toSorted(byMedian) : rivals;
  if (winners.length === 0 && tied.length > 1) return `On a typical instance, ${labelsOf(tied)} are too close to call.`;
  return (
    `On a typical instance ${labelOf(best)} is ${winners.length > 0 ? "better" : "best"}: its median is ` +
    `${lowerBy(best.median, beaten.median)} than that of ${labelOf(beaten)}.`
  );
}

function lowerBy(lower: number, higher: number): string {
  const ratio = higher / lower;
  if (ratio < 1.5) return `${formatNumber(100 * (1 - 1 / ratio), 2)} % lower`;
  return Number.isFinite(ratio) && lower !== UNDERFLOW ? `${formatNumber(ratio)} times lower` : "far lower";
}

const labelOf = ({ method }: Standing): string => method.label;
const labelsOf = (standings: Standing[]): string => formatList(standings.map(labelOf));
