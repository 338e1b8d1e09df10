/** The table of a `fit` result, and its coefficients as rows. */
import { formatCount, formatList, formatNumber } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import { rank } from "../estimate/ranking.js";
import { standingsOf } from "../estimate/report.js";
import type { EstimateResult } from "../estimate/result.js";
import { asNote, forTerminal, type Part } from "../presentation/parts.js";
import { problemSetting, reportWith } from "../presentation/report.js";
import { counted } from "../presentation/text.js";
import type { FitResult } from "./result.js";

export const fitReport = reportWith<FitResult>({ setting: problemSetting, parts, records });

function parts(result: FitResult): Part[] {
  const { spec, run, method, heldOut, validation } = result;
  const target = method.on === "operator" ? "the operator" : "the Hamiltonian";
  const unseen = !heldOut
    ? "fresh instances"
    : heldOut.length > 0
      ? `the ${formatCount(heldOut.length)} of your matrices that it never saw`
      : "new starts";
  return [
    asNote(
      `The fit is the method "${method.name}" below: ${counted(spec.steps, "step")} on ${target}, from ` +
        `${counted(run.instances, "instance")} with a margin of ${formatNumber(spec.margin, 2)}. ` +
        `It is validated on ${unseen}.`,
    ),
    ...standingsOf(validation),
    asNote(sampleMeans(validation)),
    forTerminal("--out fit.json saves it for --methods @fit.json, and --out fit.csv writes its coefficients."),
  ];
}

/** The table hides a mean that a few instances carry. Here that mean is the aim. */
function sampleMeans(validation: EstimateResult): string {
  const standings = rank(validation)?.standings ?? [];
  if (standings.every(({ method, step }) => step <= method.dist2.reliableUntil)) return "";
  const means = standings.map(({ method, step }) => ({ label: method.label, mean: method.dist2.sampleMean[step] }));
  const listed = means
    .sort((a, b) => (a.mean ?? Infinity) - (b.mean ?? Infinity))
    .map(({ label, mean }) => `${label} ${formatNumber(mean)}`);
  return `A fit minimises the mean of dist², not the median. The sample means are ${formatList(listed)}.`;
}

/** A row for each t. A move that is still to come has the weight 0, so that the rows make a matrix. */
function* records({ method }: FitResult): Iterable<Row[]> {
  const { step, on } = method;
  if (method.name === "momentum") {
    yield [["t", "step", "momentum", "on"], ...step.map((size, row) => [row + 1, size, method.momentum[row], on])];
    return;
  }
  const moves = step.slice(1).map((_, move) => move);
  yield [["t", "step", ...moves.map((move) => `momentum${move + 1}`), "on"]];
  yield step.map((size, row) => [row + 1, size, ...moves.map((move) => method.momenta[row][move] ?? 0), on]);
}
