/** Eigenvalues over their limit law: a histogram along an axis, or a cloud in the plane. */

import { formatCount, formatShare } from "../../base/format.js";
import { problemParts, sampleSize } from "../presentation/captions.js";
import { cloud, line, type Marks, ruleX, ruleY } from "../presentation/marks.js";
import { type Panel, type Picture, type Point, padded, rangeOf, type View } from "../presentation/picture.js";
import { STROKES } from "../presentation/theme.js";
import type { Histogram, SpectrumResult } from "./result.js";

const SAMPLE = "eigenvalues";
/** More would only blot each other out. */
const MOST_DOTS = 3000;

export function spectrumPicture(result: SpectrumResult): Picture {
  const { spec, histogram, density, boundary, eigenvalues, pinned } = result;
  const notes = pinned
    ? [`${formatShare(pinned.share)} of the eigenvalues are exactly ${pinned.value}, and are left out.`]
    : [];
  if (!histogram && eigenvalues.length > MOST_DOTS)
    notes.push(`The first ${formatCount(MOST_DOTS)} eigenvalues are shown.`);
  const law = histogram ? density && "density of the limit law" : boundary && "edge of the limit law";
  return {
    title: problemParts(spec.problem).map((part, index) => (index === 0 ? `spectrum of ${part}` : part)),
    subtitle: [sampleSize(result, "instance"), `seed ${spec.seed}`],
    series: [{ label: SAMPLE, swatch: histogram ? "bar" : "dot" }],
    keys: law ? [{ label: law, swatch: "dashed" }] : [],
    panels: [histogram ? linePanel(histogram, density) : planePanel(result)],
    notes,
  };
}

function lawLine(points: Point[], { theme }: View): Marks {
  return line(points, { ...STROKES.dashed, strokeWidth: 1.5, stroke: theme.ink });
}

function linePanel({ axis, edges, density: heights }: Histogram, law: SpectrumResult["density"]): Panel {
  const { points = [], values = [] } = law?.axis === axis ? law : {};
  const tallest = rangeOf(heights)[1];
  // A law's density may be infinite at an edge.
  const top = 1.08 * Math.max(tallest, Math.min(rangeOf(values)[1], 1.5 * tallest));
  const curve = points.map((at, k): Point => [at, Math.min(values[k], 10 * top)]);
  const parts = axis === "imaginary" ? [curve.filter(([at]) => at < 0), curve.filter(([at]) => at > 0)] : [curve];
  const outline = edges.flatMap((edge, k) => [heights[k - 1], heights[k]].map((height = 0) => [edge, height]));
  return {
    kind: axis,
    x: {
      title: axis === "real" ? "eigenvalue" : "imaginary part of the eigenvalue",
      range: padded(rangeOf([...edges, ...points]), 0.03),
    },
    y: { title: "density", range: [0, top] },
    marks: (view) => [
      line(outline, { fill: view.look(SAMPLE).colour, fillOpacity: 0.6, stroke: "none" }),
      parts.map((part) => lawLine(part, view)),
    ],
  };
}

function planePanel({ eigenvalues, boundary = [] }: SpectrumResult): Panel {
  const shown = eigenvalues.slice(0, MOST_DOTS);
  // The origin is in view, since the distance from it is what makes a problem easy.
  const along = (part: number): [number, number] =>
    padded(rangeOf([[0, 0], ...shown, ...boundary].map((point) => point[part])), 0.05);
  return {
    kind: "plane",
    x: { title: "real part", range: along(0) },
    y: { title: "imaginary part", range: along(1) },
    isPlane: true,
    marks(view): Marks[] {
      const through = { stroke: view.theme.muted, strokeWidth: 0.6 };
      const [[left, right], [bottom, top]] = [view.x, view.y];
      return [
        ruleX([0], { ...through, y1: bottom, y2: top }),
        ruleY([0], { ...through, x1: left, x2: right }),
        cloud(shown, { stroke: view.look(SAMPLE).colour }),
        lawLine(boundary, view),
      ];
    },
  };
}
