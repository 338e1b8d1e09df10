/** The table and the long form of a `regret` result. */
import { formatCount, formatList, formatNumber } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import { asNote, asVerdict, type Part } from "../presentation/parts.js";
import { noWinner, reportWith } from "../presentation/report.js";
import { counted } from "../presentation/text.js";
import type { LearnerResult, RegretResult } from "./result.js";

export const regretReport = reportWith<RegretResult>({
  setting: ({ spec }) => `${lossesLine(spec)}, seed ${spec.seed}`,
  parts,
  records,
});

const HEADER = ["learner", "mean", "5 %", "median", "95 %", "bound", "stability"];
const LEGEND =
  "Regret: the learner's total loss, less that of the best single action. ±: standard error. 5 %, 95 %: quantiles " +
  "over the runs. bound: proved for the mean. stability: how far the play moves in the last round.";

function last(curve: number[]): number {
  return curve[curve.length - 1];
}

export function lossesLine({ losses, domain, grid }: RegretResult["spec"]): string {
  if (typeof losses === "object" && losses.kind === "table") return `losses from ${losses.file ?? "a table"}`;
  const box = (domain ?? []).map(([low, high]) => `[${low}, ${high}]`).join(" × ");
  // JSON leaves a function out.
  const name = typeof losses === "string" ? losses : typeof losses === "object" ? "chase" : "your adversary";
  return `${name} on ${box}, ${formatCount(grid ?? 0)} points to an axis`;
}

function parts(result: RegretResult): Part[] {
  const { spec, run } = result;
  const ranked = result.learners.toSorted((a, b) => last(a.regret.mean) - last(b.regret.mean));
  return [
    {
      caption: `Regret after ${counted(spec.rounds, "round")}, over ${counted(run.instances, "run")}:`,
      head: HEADER,
      rows: ranked.map(row),
    },
    asVerdict(run.instances < 3 ? "" : verdict(ranked)),
    asNote(LEGEND),
  ];
}

function row({ label, regret, bound, stability }: LearnerResult): string[] {
  const shown = (curve: number[] | null): string => formatNumber(curve && last(curve), 4);
  const mean = `${shown(regret.mean)} ± ${formatNumber(last(regret.stderr), 2)}`;
  return [
    label,
    mean,
    ...[regret.q05, regret.median, regret.q95, bound].map(shown),
    formatNumber(last(stability.mean), 2),
  ];
}

function verdict([best, ...rivals]: LearnerResult[]): string {
  if (rivals.length === 0) return "";
  const rounded = [best, ...rivals].filter(({ roundingFrom }) => roundingFrom !== undefined);
  if (rounded.length > 0) return noWinner(rounded.map(({ label }) => label));
  const tied = rivals.filter(
    ({ regret }) =>
      last(regret.mean) - last(best.regret.mean) <= 2 * Math.hypot(last(regret.stderr), last(best.regret.stderr)),
  );
  return tied.length > 0
    ? `Too close to call between ${formatList([best, ...tied].map(({ label }) => label))}: their means are within two standard errors.`
    : `${best.label} has the least mean regret on these losses, by more than two standard errors.`;
}

function* records({ learners }: RegretResult): Iterable<Row[]> {
  yield [["label", "round", "metric", "statistic", "value"]];
  for (const { label, rounds, regret, stability, bound } of learners) {
    for (const [metric, curves] of Object.entries({ regret: { ...regret, ...(bound && { bound }) }, stability })) {
      for (const [statistic, curve] of Object.entries(curves)) {
        yield curve.map((value, record) => [label, rounds[record], metric, statistic, value]);
      }
    }
  }
}
