/** The landscape of a `tune` result: a curve for one parameter, and else a map for each pair of them. */

import { problemParts } from "../presentation/captions.js";
import { dot, line, type Marks, rect } from "../presentation/marks.js";
import type { Axis, Panel, Picture, Range, View } from "../presentation/picture.js";
import { padded, rangeOf, shade } from "../presentation/picture.js";
import { isLogarithmic, valueAlong } from "./ranges.js";
import { cellOf, objectiveText, optimumText } from "./report.js";
import type { TuneResult } from "./result.js";

const OPTIMUM = "optimum";

export function landscapePicture(result: TuneResult): Picture {
  const { spec, method, landscape } = result;
  const { names, log10, optimum } = landscape;
  // Where a method diverges, the values would take up the whole scale.
  const highest = rangeOf([optimum.log10, ...log10.filter((value) => value !== null)])[1];
  const shown: Range = [optimum.log10, Math.min(highest, Math.max(0, optimum.log10 + 2))];
  const pairs = names.flatMap((_, second) => names.slice(0, second).map((_, first) => [first, second]));
  return {
    title: problemParts(spec.problem),
    subtitle: [method.label ?? method.name, objectiveText(result)],
    series: [{ label: OPTIMUM, swatch: "dot" }],
    keys: [],
    panels: pairs.length > 0 ? pairs.map((pair) => mapPanel(result, pair, shown)) : [curvePanel(result, shown)],
    notes: [
      `The best has ${optimumText(landscape, 4)}.`,
      ...(highest > shown[1]
        ? [pairs.length > 0 ? "Larger values have the last shade." : "Larger values lie above the frame."]
        : []),
      ...(names.length > 2 ? ["Each map has the least value over the other parameters."] : []),
    ],
  };
}

function axisOf({ spec, landscape }: TuneResult, index: number): Axis {
  const name = landscape.names[index];
  return { title: name, range: spec.over[name], log: isLogarithmic(spec.over[name]) };
}

function optimumAt(point: number[], view: View): Marks {
  return dot([point], { r: 5, fill: view.look(OPTIMUM).colour, stroke: view.theme.paper, strokeWidth: 1.5 });
}

function curvePanel(result: TuneResult, shown: Range): Panel {
  const { axes, log10, optimum } = result.landscape;
  const best = [optimum.at[0], optimum.log10];
  const points = [...axes[0].map((value, k) => [value, log10[k] ?? Number.NaN]), best].sort(([a], [b]) => a - b);
  return {
    kind: "landscape",
    x: axisOf(result, 0),
    y: { title: `log₁₀ ${result.spec.y}`, range: padded(shown, 0.05) },
    marks: (view) => [line(points, { stroke: view.theme.ink }), optimumAt(best, view)],
  };
}

function mapPanel(result: TuneResult, pair: number[], shading: Range): Panel {
  const { axes, log10, optimum } = result.landscape;
  const cells = axes[0].length;
  const least = Array<number>(cells * cells).fill(Infinity);
  for (const [index, value] of log10.entries()) {
    const [i, j] = pair.map((axis) => cellOf(index, axes)[axis]);
    least[i * cells + j] = Math.min(least[i * cells + j], value ?? Infinity);
  }
  const [x, y] = pair.map((axis) => axisOf(result, axis));
  const blocks = least.map((value, at) => {
    const [i, j] = [Math.floor(at / cells), at % cells];
    const [[x1, x2], [y1, y2]] = [[x.range, i] as const, [y.range, j] as const].map(([range, k]) =>
      [k, k + 1].map((edge) => valueAlong(range, edge / cells)),
    );
    return { x1, x2, y1, y2, value };
  });
  return {
    kind: `landscape ${pair}`,
    x,
    y,
    shading,
    shadingTitle: `log₁₀ ${result.spec.y}`,
    marks: (view) => [
      rect(blocks, {
        x1: "x1",
        x2: "x2",
        y1: "y1",
        y2: "y2",
        fill: { value: ({ value }: { value: number }): string => shade(view, value), scale: null },
        shapeRendering: "crispEdges",
      }),
    ],
    outside: {
      marks: (view) => [
        optimumAt(
          pair.map((axis) => optimum.at[axis]),
          view,
        ),
      ],
    },
  };
}
