/** Series against rounds on log-log axes, beside lines of known slope. */
import { line, text } from "./marks.js";
import { type Axis, isOnLogAxis, type Key, type Panel, type Point, paddedLog, rangeOf } from "./picture.js";
import { type Series, seriesMarkers, seriesMarks } from "./series.js";
import { STROKES } from "./theme.js";

export const GUIDE: Key = { label: "reference slopes", swatch: "guide" };

/** Each slope with its name. */
export type Slopes = [number, string][];

/** A sum that should be 0 leaves rounding, which would stretch the axis. */
const DEEPEST = 1e-7;
/** With fewer, the names of two slopes would overlap. */
const FEWEST_ROUNDS = 16;

export function roundAxis([{ x }]: Series[]): Axis {
  return { title: "round", range: [x[0], Math.max(2 * x[0], x[x.length - 1])], log: true, whole: true };
}

/** The guides fan out from the middle round, a little above the first series that is positive there. */
function guidesOf(series: Series[], slopes: Slopes): { ends: Point[]; name: string }[] {
  const { x } = series[0];
  const last = x[x.length - 1];
  const middle = x.findIndex((round) => round * round >= x[0] * last);
  const anchor = series.find(({ y }) => isOnLogAxis(y[middle]));
  if (!anchor || last < FEWEST_ROUNDS * x[0]) return [];
  const start = 2.4 * anchor.y[middle];
  return slopes.map(([slope, name]) => ({
    ends: [x[middle], last].map((round) => [round, start * (round / x[middle]) ** slope]),
    name,
  }));
}

export function ratePanel(title: string, series: Series[], slopes: Slopes): Panel {
  const guides = guidesOf(series, slopes);
  const lines = series.flatMap(({ y }) => y).filter(isOnLogAxis);
  const above = series.flatMap(({ band, others = [] }) => [
    ...(band?.[1] ?? []),
    ...others.flatMap(([, values]) => values),
  ]);
  const ends = guides.flatMap((guide) => guide.ends.map(([, y]) => y));
  const high = rangeOf([...lines, ...above, ...ends].filter(isOnLogAxis))[1];
  const low = rangeOf([...(lines.length > 0 ? lines : above), ...ends].filter((value) => value > DEEPEST * high))[0];
  return {
    kind: title,
    x: roundAxis(series),
    y: { title, range: paddedLog([low, high]), log: true, yields: lines.length === 0 },
    marks: (view) => [
      guides.map(({ ends }) => line(ends, { ...STROKES.guide, stroke: view.theme.muted })),
      seriesMarks(series, view, "log"),
    ],
    outside: {
      right: 28,
      marks: (view) => [
        seriesMarkers(series, view, "log"),
        guides.map(({ ends, name }) =>
          text([ends[1]], { text: () => name, textAnchor: "start", dx: 6, fontSize: 12, fill: view.theme.muted }),
        ),
      ],
    },
  };
}
