/** The table and the long form of an `estimate` result. */
import { formatChance, formatCount, isRough, printable } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import { type Curve, METRICS } from "../../math/linear/metrics.js";
import { formatAt } from "../presentation/curve.js";
import { problemLine, type Report, runLine, warningLines } from "../presentation/report.js";
import { columns, counted, paragraphs, wrap } from "../presentation/text.js";
import { comparisonRows, comparisonSentence } from "./comparison-report.js";
import { isInfinite, meanAt, rank, type Standing, standingAt } from "./ranking.js";
import { type EstimateResult, STATISTICS, type Statistics } from "./result.js";
import { verdict } from "./verdict.js";

export const estimateReport: Report<EstimateResult> = { table, records };

interface Column {
  heading: string;
  cell(standing: Standing): string;
  /** For the legend. */
  meaning?: string;
}

function table(result: EstimateResult, width: number): string {
  const { problem, seed } = result.spec;
  return paragraphs(
    `${wrap(`${problemLine(problem)}, seed ${seed}`, width)}\n${printable(runLine(result))}`,
    ...standingsText(result, width),
    warningLines(result, width),
  );
}

/** The paragraphs that say how the methods did. */
export function standingsText(result: EstimateResult, width: number): string[] {
  const { spec, run, methods } = result;
  const ranking = rank(methods);
  const standings = ranking?.standings ?? methods.map((method) => standingAt(method, spec.steps));
  const [{ step }] = standings;
  const isStepShared = standings.every((standing) => standing.step === step);
  const steps = isStepShared ? [counted(step, "step")] : [];
  const cost = [...steps, ...(ranking ? [`${counted(ranking.evaluations, "evaluation")} of F`] : [])].join(" and ");
  const planted = run.tails > 0 ? ` and ${formatCount(run.tails)} planted ones` : "";
  const shown = columnsOf(result).filter(({ heading }) => heading !== "step" || !isStepShared);
  const legend = [
    "±: standard error.",
    ...shown.flatMap(({ heading, meaning }) => (meaning ? `${heading}: ${meaning}.` : [])),
    ...(standings.some((standing) => chanceCell(standing).startsWith("~"))
      ? ["~: rests on few instances, with a standard error of over a quarter."]
      : []),
    ...(standings.some((standing) => standing.step < spec.steps)
      ? [`Methods are compared at equal cost; --json has all ${counted(spec.steps, "step")}.`]
      : []),
  ];
  return [
    wrap(
      `Distance to the solutions, from 1, after ${cost}, on ${counted(run.instances, "instance")}${planted}:`,
      width,
    ),
    columns([
      shown.map(({ heading }) => heading),
      ...standings.map((standing) => shown.map(({ cell }) => cell(standing))),
    ]),
    wrap(verdict(result, ranking), width),
    ...(result.comparisons ?? []).map((comparison) => wrap(comparisonSentence(comparison, result.methods), width)),
    wrap(legend.join(" "), width),
  ];
}

function columnsOf({ spec, methods }: EstimateResult): Column[] {
  const theories = methods.map(({ dist2 }) => dist2.theory);
  const theory = (heading: "exact" | "limit", meaning: string): Column => ({
    heading,
    cell: ({ method, step }) => formatAt(method.dist2.theory[heading], step),
    meaning,
  });
  return [
    { heading: "method", cell: ({ method }) => method.label },
    { heading: "step", cell: ({ step }) => formatCount(step) },
    { heading: "E dist", cell: ({ method, step }) => meanCell(method.dist, step) },
    { heading: "median", cell: ({ method, step }) => formatAt(method.dist.median, step) },
    {
      heading: "diverges",
      cell: chanceCell,
      meaning: "the chance of ending farther than the start",
    },
    { heading: "E dist²", cell: ({ method, step }) => meanCell(method.dist2, step) },
    ...(theories.some(({ exact }) => exact) ? [theory("exact", "E dist² in theory, at this size")] : []),
    ...(theories.some(({ exact, limit }) => limit && !exact)
      ? [theory("limit", "E dist² in theory, at infinite size")]
      : []),
    {
      heading: "solved",
      cell: ({ method: { halting, evaluations } }) =>
        halting.median === null ? "–" : formatCount(evaluations[halting.median]),
      meaning: `median evaluations to reach distance ${spec.tolerance}`,
    },
  ];
}

function chanceCell({ method: { divergence }, step }: Standing): string {
  const [chance, stderr] = [divergence.mean[step], divergence.stderr[step]];
  return chance ? `${isRough(chance, stderr) ? "~" : ""}${formatChance(chance)}` : "not seen";
}

function meanCell(statistics: Statistics, step: number): string {
  const mean = meanAt(statistics, step);
  if (!mean) return isInfinite(statistics, step) ? "infinite" : "unreliable";
  const shown = formatAt(statistics.mean, step);
  if (!statistics.mean[step] || statistics.stderr[step] === null) return shown;
  const percent = (100 * mean.stderr) / mean.value;
  // Below 0.01 %, the error is beyond the digits that are shown.
  return `${shown} ± ${percent < 0.01 ? "<0.01" : Number(percent.toPrecision(percent < 1 ? 1 : 2))} %`;
}

function* records({ methods, comparisons = [] }: EstimateResult): Iterable<Row[]> {
  yield [["label", "step", "evaluations", "metric", "statistic", "value"]];
  for (const method of methods) {
    const rows = (metric: string, statistic: string, curve: Curve): Row[] =>
      curve.map((value, step) => [method.label, step, method.evaluations[step], metric, statistic, value]);
    for (const metric of METRICS) {
      const curves = method[metric];
      const measured = STATISTICS.map((statistic): [string, Curve] => [statistic, curves[statistic]]);
      const theory: [string, Curve][] = "theory" in curves ? Object.entries(curves.theory) : [];
      for (const [statistic, curve] of [...measured, ...theory]) yield rows(metric, statistic, curve);
    }
    for (const [statistic, curve] of Object.entries(method.divergence)) yield rows("divergence", statistic, curve);
  }
  yield* comparisons.map(comparisonRows);
}
