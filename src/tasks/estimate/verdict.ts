/** Which method is best on average, how sure that is, and whether another is better on a typical instance. */

import { formatCount, formatList, formatNumber } from "../../base/format.js";
import { MATERIAL } from "../../runtime/audit/auditor.js";
import { UNDERFLOW, valueAt } from "../presentation/curve.js";
import { noWinner } from "../presentation/report.js";
import { counted } from "../presentation/text.js";
import { isSameCost } from "./equal-cost.js";
import {
  byMedian,
  type Focus,
  focusOf,
  isInfinite,
  type Mean,
  meanAt,
  type Ranking,
  type Standing,
} from "./ranking.js";
import { curvesOf, type EstimateResult, lastOf } from "./result.js";

/** With fewer, even the whole range of the sample holds the median less than 95 times in 100. */
const FEWEST_INSTANCES = 6;
/** Quantiles of dist² and of the loss are known to 1 %. */
const RESOLUTION = { dist: 1.005, loss: 1.01 };
/** Means that differ by less than this share may differ by f32 rounding alone. */
const ROUNDING = 1e-4;
/** In standard errors of the difference. */
const [PROBABLE, CLEAR] = [2, 3];

type Measured = Standing & { mean: Mean };

/** The outcome in a few sentences; nothing for a single method. */
export function verdict(result: EstimateResult, ranking: Ranking | undefined): string {
  const { spec, methods, run } = result;
  if (methods.length < 2) return "";
  if (!ranking)
    return `These methods never used equal evaluations, so they cannot be compared. Run more steps${spec.record ? ", or record more" : ""}.`;
  const { standings } = ranking;
  const rounded = standings.filter(({ method, step }) => step >= (method.roundingFrom ?? Infinity));
  if (rounded.length > 0) return noWinner(rounded.map(labelOf));
  const typical = standings.toSorted(byMedian);
  const focus = focusOf(result);
  if (typical[0].median >= startOf(typical[0], focus, "median"))
    return `No method wins: on the median instance, none ends ${focus === "dist" ? "closer" : "lower"} than it began.`;
  if (run.instances < FEWEST_INSTANCES) {
    return `${labelOf(typical[0])} has the lowest median, but it takes more than ${counted(run.instances, "instance")} to name a winner.`;
  }
  // The audit finds no fault with differences below MATERIAL, but a lead that small is no lead.
  const rounding = Math.max(ROUNDING, Math.min(MATERIAL, run.audit?.worst ?? 0));
  const { sentence, winners } = onAverage(standings, focus, rounding);
  const others = [bySquares(standings, focus, winners), onTypical(typical, focus, winners)];
  return [sentence, ...others, ranking.basis === "nearest" && unequalCosts(standings)].filter(Boolean).join(" ");
}

function startOf({ curves }: Standing, focus: Focus, statistic: "mean" | "median"): number {
  return focus === "dist" ? 1 : valueAt(curves[statistic], 0);
}

function unequalCosts(standings: Standing[]): string {
  const costOf = ({ method, index }: Standing): number => method.evaluations[index];
  const sorted = standings.toSorted((a, b) => costOf(a) - costOf(b));
  const [least, most] = [sorted[0], lastOf(sorted)];
  if (isSameCost(costOf(least), costOf(most))) return "";
  return `No recorded steps cost the same: the cost of ${labelOf(least)} is ${lowerBy(costOf(least), costOf(most))} than that of ${labelOf(most)}.`;
}

function onAverage(standings: Standing[], focus: Focus, rounding: number): { sentence: string; winners: Standing[] } {
  const none = (sentence: string): ReturnType<typeof onAverage> => ({ sentence, winners: [] });
  const [best, ...rivals] = standings.filter((standing): standing is Measured => !!standing.mean);
  const open = standings.filter(
    (standing) => !standing.mean && (!best || leastMean(standing) <= best.mean.value + PROBABLE * best.mean.stderr),
  );
  const unknown = open.filter(({ curves, step }) => !isInfinite(curves, step));
  if (unknown.length > 0) {
    const whose = best ? `the mean of ${labelsOf(unknown)} cannot` : "no mean can";
    return none(`Which is best on average is not known: ${whose} be believed this far.`);
  }
  if (!best) return none(`No method is best on average: every E ${focus} is infinite.`);
  if (best.mean.value >= startOf(best, focus, "mean"))
    return none(`No method wins on average: every E ${focus} is above the start's.`);
  const tied = rivals.filter((rival) => !(errorsApart(best.mean, rival.mean, rounding) >= PROBABLE));
  const winners = [best, ...tied];
  if (tied.length > 0) {
    const sentence = `Too close to call between ${labelsOf(winners)}: their E ${focus} is within two standard errors.`;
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
      ? `${labelOf(best)} is clearly best on average: its E ${focus} is ${lead}, by more than three standard errors.`
      : `${labelOf(best)} is probably best on average: its E ${focus} is ${lead}, but by only ${apart.toFixed(1)} standard errors.`;
  return { sentence, winners };
}

/**
 * What a mean that was not measured is at least. By Markov's inequality a median is at most twice the mean, and a
 * sample's mean is over 20 times the true one in at most one run of 20.
 */
function leastMean({ curves, step, index, low }: Standing): number {
  return isInfinite(curves, step) ? Infinity : Math.max(low / 2, valueAt(curves.sampleMean, index) / 20);
}

/** Methods meet the same instances, and mostly err together, so this errs on the side of doubt. */
function errorsApart(lower: Mean, higher: Mean, rounding = ROUNDING): number {
  if (higher.value === Infinity) return Infinity;
  return (higher.value - lower.value) / Math.hypot(lower.stderr, higher.stderr, rounding * higher.value);
}

/** Says so where E dist² or E loss, exact if it is known for all, names another method. */
function bySquares(standings: Standing[], focus: Focus, winners: Standing[]): string {
  const [metric, name] = focus === "dist" ? (["dist2", "dist²"] as const) : [focus, focus];
  const isExact = standings.every(({ method }) => curvesOf(method, metric).theory?.exact);
  const means = standings.flatMap((standing) => {
    const curves = curvesOf(standing.method, metric);
    const exact = isExact && curves.theory?.exact;
    const mean = exact ? { value: valueAt(exact, standing.index), stderr: 0 } : meanAt(curves, standing);
    return mean ? { standing, mean } : [];
  });
  if (means.length < standings.length) return "";
  const [best, ...rivals] = means.sort((a, b) => a.mean.value - b.mean.value || 0);
  const isClear = rivals.every(({ mean }) => errorsApart(best.mean, mean) >= CLEAR);
  if (!isClear || best.mean.value >= startOf(best.standing, focus, "mean") || winners.includes(best.standing))
    return "";
  return `By ${isExact ? "the exact " : ""}E ${name}, ${labelOf(best.standing)} is best.`;
}

/** Silent where a winner on average is also as good as any on the median instance. */
function onTypical([best, ...rivals]: Standing[], focus: Focus, winners: Standing[]): string {
  const tied = [best, ...rivals.filter(({ low }) => low <= best.high * RESOLUTION[focus])];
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
  if (!Number.isFinite(ratio) || lower === UNDERFLOW) return "far lower";
  return `${ratio >= 100 && ratio < 1e6 ? formatCount(Number(ratio.toPrecision(3))) : formatNumber(ratio)} times lower`;
}

const labelOf = ({ method }: Standing): string => method.label;
const labelsOf = (standings: Standing[]): string => formatList(standings.map(labelOf));
