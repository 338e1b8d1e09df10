/** Series as lines, bands and markers. */

import { dot, line, type Marks } from "./marks.js";
import type { Point, View } from "./picture.js";
import { STROKES, type Stroke } from "./theme.js";

/** A value may be infinite. NaN is a gap. */
export interface Series {
  label: string;
  x: number[];
  /** The solid line. Like every other, it may stop before `x` does. */
  y: number[];
  band?: [low: number[], high: number[]];
  others?: [Stroke, number[]][];
  /** One of the `others` that the axis must hold as it holds `y`. */
  framed?: number[];
  /** The last x that a fitted exponent may take in. */
  fittedUntil?: number;
}

/** A log axis has no place for x = 0. */
export function withoutStart({ x, y, band, others, framed, ...rest }: Series): Series {
  return {
    ...rest,
    x: x.slice(1),
    y: y.slice(1),
    band: band && [band[0].slice(1), band[1].slice(1)],
    others: others?.map(([stroke, values]) => [stroke, values.slice(1)]),
    framed: framed?.slice(1),
  };
}

type Scale = "linear" | "log";

const MARKERS = 6;
/** A series this short has a marker on every point. */
const FEW_POINTS = 8;

/** Keeps both ends, and the least and the greatest of each stretch, so that no spike or oscillation is lost. */
export function thinned(values: number[], most: number): number[] {
  if (values.length <= most) return [...values.keys()];
  const kept = new Set([0]);
  const stretch = Math.ceil((2 * values.length) / most);
  for (let start = 0; start < values.length; start += stretch) {
    let [least, greatest] = [start, start];
    for (let at = start; at < Math.min(start + stretch, values.length); at++) {
      if (values[at] < values[least]) least = at;
      if (values[at] > values[greatest]) greatest = at;
    }
    kept.add(Math.min(least, greatest)).add(Math.max(least, greatest));
  }
  return [...kept.add(values.length - 1)];
}

/** The same where the stretches are equal on a log axis. */
function thinnedInLog(x: number[], values: number[], most: number): number[] {
  const octaves = Math.ceil(Math.log2(x[values.length - 1] / x[0]));
  if (values.length <= most || !(octaves > 0)) return [...values.keys()];
  const starts = Array.from({ length: octaves }, (_, octave) => x.findIndex((value) => value >= x[0] * 2 ** octave));
  return starts.flatMap((start, octave) =>
    thinned(values.slice(start, starts[octave + 1]), Math.ceil(most / octaves)).map((at) => start + at),
  );
}

const onLogAxis = (value: number): number => Math.min(Number.MAX_VALUE, Math.max(Number.MIN_VALUE, value));

/** @param scale Of y. */
export function seriesMarks(all: Series[], view: View, scale: Scale, xScale: Scale = "linear"): Marks[] {
  const [bottom, top] = view.y;
  // A frame's height away, a point is out of sight, and the line to it still leaves steeply.
  const [floor, ceiling] =
    scale === "log"
      ? [Math.max(bottom * (bottom / top), Number.MIN_VALUE), Math.min(top * (top / bottom), Number.MAX_VALUE)]
      : [2 * bottom - top, 2 * top - bottom];
  const side = ([, y]: Point): number => (y > top ? 1 : y < bottom ? -1 : 0);
  function pointsOf(x: number[], y: number[]): Point[] {
    if (view.detail === Infinity) return y.map((value, at) => [x[at], scale === "log" ? onLogAxis(value) : value]);
    const shown = xScale === "log" ? thinnedInLog(x, y, view.detail) : thinned(y, view.detail);
    const points = shown.map((at): Point => [x[at], Math.min(ceiling, Math.max(floor, y[at]))]);
    const isHidden = (point: Point, at: number): boolean =>
      side(point) !== 0 && [points[at - 1], points[at + 1]].every((next) => next && side(next) === side(point));
    return points.filter((point, at) => !isHidden(point, at));
  }

  const fillOpacity = Math.max(0.02, Math.min(0.18, 0.7 / all.length));
  const layers = all.map(({ label, x, y, band, others = [] }) => {
    const { colour } = view.look(label);
    const outline = band && [...pointsOf(x, band[0]), ...pointsOf(x, band[1]).reverse()];
    return [
      outline && line(outline, { fill: colour, fillOpacity, stroke: "none" }),
      others.map(([stroke, values]) => line(pointsOf(x, values), { ...STROKES[stroke], stroke: colour })),
      { ...line(pointsOf(x, y), { ...STROKES.solid, stroke: colour }), series: label },
    ];
  });
  // Bands lie below all lines, and the first series lies on top.
  return [0, 1, 2].map((depth) => layers.map((marks) => marks[depth]).reverse());
}

/**
 * They go outside the clip, so that one on the frame's edge is whole.
 * @param scale Of x.
 */
export function seriesMarkers(all: Series[], view: View, scale: Scale): Marks[] {
  const place = (value: number): number => (scale === "log" ? Math.log(value) : value);
  const markers = all.map(({ label, x, y }, index) => {
    const [first, last] = [x[0], x[y.length - 1]].map(place);
    const count = Math.ceil((MARKERS * (last - first)) / (place(view.x[1]) - place(view.x[0])));
    // Each series has its own places, so that the markers of curves that coincide do not.
    const spaced = Array.from({ length: count }, (_, k) => {
      const target = first + ((last - first) * (k + (index + 0.5) / all.length)) / count;
      return x.findIndex((value) => place(value) >= target);
    });
    const points = (y.length <= FEW_POINTS ? [...y.keys()] : spaced).map((at): Point => [x[at], y[at]]);
    return dot(
      points.filter(([, value]) => value >= view.y[0] && value <= view.y[1]),
      view.look(label).marker,
    );
  });
  return markers.reverse();
}
