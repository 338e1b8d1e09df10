/** A `spectrum` result as a few lines with a histogram, and as rows. */
import { formatNumber, formatShare } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import { asVerdict, forTerminal, type Part } from "../presentation/parts.js";
import { problemSetting, reportWith } from "../presentation/report.js";
import { counted } from "../presentation/text.js";
import type { Histogram, SpectrumResult } from "./result.js";

export const spectrumReport = reportWith<SpectrumResult>({ setting: problemSetting, parts, records });

const BARS = " ▁▂▃▄▅▆▇█";
const MOST_BARS = 60;

function parts(result: SpectrumResult): Part[] {
  const { run, eigenvalues, histogram, density, support = [], atoms, boundary, pinned } = result;
  const inPlane = (points: number[][]): string =>
    `real parts ${span(points.map(([re]) => re))} and imaginary parts ${span(points.map(([, im]) => im))}`;
  const sentences = [
    `The eigenvalues of ${counted(run.instances, "instance")}`,
    histogram ? `${placeOf(histogram)} ${span(histogram.edges)}.` : `have ${inPlane(eigenvalues)}.`,
    density &&
      `The limit law reaches ${span(density.points)}${support.length > 1 ? `, in ${support.length} intervals` : ""}.`,
    atoms && `The law is exactly ${atoms.values.length > 1 ? "these values" : "this value"}.`,
    !density && boundary && `The limit law has ${inPlane(boundary)}.`,
    pinned && `Another ${formatShare(pinned.share)} of all are exactly ${formatNumber(pinned.value)}.`,
  ];
  return [
    asVerdict(sentences.filter(Boolean).join(" ")),
    forTerminal(histogram ? bars(histogram) + (histogram.log ? "  (log scale)" : "") : ""),
    forTerminal("--out spectrum.svg draws them over the limit law."),
  ];
}

function placeOf({ axis, realPart }: Histogram): string {
  return realPart ? `have the real part ${formatNumber(realPart)}, and imaginary parts` : `lie on the ${axis} axis,`;
}

function span(values: number[]): string {
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  return `from ${formatNumber(least)} to ${formatNumber(most)}`;
}

function bars({ counts }: Histogram): string {
  const each = Math.ceil(counts.length / MOST_BARS);
  const heights = counts.flatMap((_, k) => (k % each ? [] : Math.max(...counts.slice(k, k + each))));
  return heights.map((height) => BARS[Math.ceil(((BARS.length - 1) * height) / Math.max(...heights))]).join("");
}

function* records({ eigenvalues, histogram, density, atoms, boundary = [] }: SpectrumResult): Iterable<Row[]> {
  const on = (axis: string, at: number): Row => (axis === "real" ? [at, 0] : [histogram?.realPart ?? 0, at]);
  yield [["series", "re", "im", "density"], ...eigenvalues.map((point) => ["eigenvalue", ...point, null])];
  if (histogram) {
    const { axis, edges } = histogram;
    yield histogram.density.map((value, k) => ["histogram", ...on(axis, (edges[k] + edges[k + 1]) / 2), value]);
  }
  if (density) yield density.points.map((at, k) => ["density", ...on(density.axis, at), density.values[k]]);
  if (atoms) yield atoms.values.map((at, k) => ["atom", at, 0, atoms.weights[k]]);
  if (boundary.length > 0) yield boundary.map((point) => ["boundary", ...point, null]);
}
