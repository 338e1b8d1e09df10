/** Paired comparisons, in words and in the long form. */
import { formatNumber, formatShare } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import { noWinner } from "../presentation/report.js";
import { counted } from "../presentation/text.js";
import type { Comparison, MethodResult } from "./result.js";

export function comparisonSentence(
  { labels: [a, b], evaluations, wins, logRatio }: Comparison,
  methods: MethodResult[],
): string {
  const last = evaluations.length - 1;
  const rounded = methods.filter(
    (method) => [a, b].includes(method.label) && method.evaluations[method.roundingFrom ?? -1] <= evaluations[last],
  );
  if (rounded.length > 0) return `${a} against ${b}: ${noWinner(rounded.map(({ label }) => label))}`;
  const [mean, stderr] = [logRatio.mean[last], logRatio.stderr[last]];
  const verdict =
    Math.abs(mean) > 2 * stderr
      ? `${mean < 0 ? a : b} is ahead by more than two standard errors`
      : "that is too close to call";
  return (
    `After ${counted(evaluations[last], "evaluation")}, ${a} is closer than ${b} on ${formatShare(wins[last])} of the same ` +
    `instances. The mean log₁₀ of their distances' ratio is ${formatNumber(mean)} ± ${formatNumber(stderr, 2)}: ${verdict}.`
  );
}

export function comparisonRows({ labels, evaluations, wins, logRatio }: Comparison): Row[] {
  const curves: [string, string, number[]][] = [
    ["wins", "mean", wins],
    ["logRatio", "mean", logRatio.mean],
    ["logRatio", "stderr", logRatio.stderr],
  ];
  return curves.flatMap(([metric, statistic, curve]) =>
    curve.map((value, at) => [labels.join(" vs "), null, evaluations[at], metric, statistic, value]),
  );
}
