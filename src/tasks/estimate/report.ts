/** The table and the long form of an `estimate` result. */
import { formatCount } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import { indexAt } from "../../math/linear/measures.js";
import type { Curve } from "../../math/linear/metrics.js";
import { asNote, asVerdict, type Part } from "../presentation/parts.js";
import { problemSetting, reportWith } from "../presentation/report.js";
import { counted } from "../presentation/text.js";
import { chanceCell, columnsOf } from "./columns.js";
import { comparisonRows, comparisonSentence } from "./comparison-report.js";
import { costText, countsRows } from "./equal-cost.js";
import { focusOf, type Ranking, rank, standingAt } from "./ranking.js";
import { type EstimateResult, measuredIn, STATISTICS } from "./result.js";
import { verdict } from "./verdict.js";

export const estimateReport = reportWith<EstimateResult>({ setting: problemSetting, parts: standingsOf, records });

/** How the methods did. */
export function standingsOf(result: EstimateResult): Part[] {
  const { spec, run, methods } = result;
  const [ranking, focus] = [rank(result), focusOf(result)];
  const standings = ranking?.standings ?? methods.map((method) => standingAt(method, method.steps.length - 1, focus));
  const [{ step }] = standings;
  const isStepShared = standings.every((standing) => standing.step === step);
  const steps = isStepShared ? [counted(step, "step")] : [];
  const cost = [...steps, ...(ranking ? costOf(result, ranking) : [])].join(" and ");
  const planted = run.tails > 0 ? ` and ${formatCount(run.tails)} planted ones` : "";
  const shown = columnsOf(result, ranking).filter(({ heading }) => heading !== "step" || !isStepShared);
  const whole = spec.record ? `the curves up to step ${formatCount(spec.steps)}` : `all ${counted(spec.steps, "step")}`;
  const legend = [
    "±: standard error.",
    ...shown.flatMap(({ heading, meaning }) => (meaning ? `${heading}: ${meaning}.` : [])),
    ...(standings.some((standing) => chanceCell(standing).startsWith("~"))
      ? ["~: rests on few instances, with a standard error of over a quarter."]
      : []),
    ...(standings.some((standing) => standing.step < spec.steps)
      ? [`Methods are compared at equal cost; --json has ${whole}.`]
      : []),
    ...(ranking?.basis === "steps"
      ? ["A full gradient has no cost in rows, so methods are compared at equal steps."]
      : []),
  ];
  return [
    {
      caption: `${focus === "loss" ? "Excess loss" : "Distance to the solutions, from 1,"} after ${cost}, on ${counted(run.instances, "instance")}${planted}:`,
      head: shown.map(({ heading }) => heading),
      rows: standings.map((standing) => shown.map(({ cell }) => cell(standing))),
    },
    asVerdict(verdict(result, ranking)),
    ...(result.comparisons ?? []).map((comparison) => asNote(comparisonSentence(comparison, result))),
    asNote(legend.join(" ")),
  ];
}

function costOf({ spec }: EstimateResult, { basis, evaluations }: Ranking): string[] {
  if (basis === "steps") return [];
  const inRows = countsRows(spec, 0);
  return [`${basis === "nearest" ? "about " : ""}${costText(evaluations, inRows)}${inRows ? "" : " of F"}`];
}

function* records(result: EstimateResult): Iterable<Row[]> {
  const { spec, methods, comparisons = [] } = result;
  yield [["label", "step", "evaluations", "metric", "statistic", "value"]];
  for (const method of methods) {
    const rows = (metric: string, statistic: string, curve: Curve): Row[] =>
      curve.map((value, at) => [method.label, method.steps[at], method.evaluations[at], metric, statistic, value]);
    for (const [metric, curves] of measuredIn(method)) {
      for (const statistic of STATISTICS) yield rows(metric, statistic, curves[statistic]);
      for (const [name, curve] of Object.entries(curves.theory ?? {})) yield rows(metric, name, curve);
      for (const [instance, curve] of curves.samples?.entries() ?? [])
        yield rows(metric, `instance ${instance}`, curve);
      const { exponent } = curves;
      if (exponent && spec.record !== undefined) {
        const at = indexAt(method.steps, exponent.to);
        yield [
          [
            method.label,
            exponent.to,
            method.evaluations[at],
            metric,
            `exponent of ${exponent.statistic}`,
            exponent.value,
          ],
        ];
      }
    }
    for (const [statistic, curve] of Object.entries(method.divergence)) yield rows("divergence", statistic, curve);
    if (method.halting.counts && (spec.haltOn || spec.record)) yield rows("halting", "count", method.halting.counts);
  }
  yield* comparisons.map(comparisonRows);
}
