/** What a result shows, before it has a size or colours. `figure.ts` lays it out. */

import type { PlotChoices } from "../../base/spec/fields.js";
import type { Marks } from "./marks.js";
import type { Look, Stroke, Theme } from "./theme.js";
import { SHADES, shadeOf } from "./theme.js";

/** `x`, `xScale`, `y` and `statistic` take the place of those in the result's `spec.plot`. */
export interface Choices extends PlotChoices {
  /** In pixels; 720 by default. */
  width?: number;
  theme?: "light" | "dark";
  /** Labels that take the colours and markers in turn, drawn or not, so that a series looks alike in every figure. */
  order?: string[];
}

export type Range = [low: number, high: number];
export type Point = [x: number, y: number];

export interface Axis {
  title: string;
  range: Range;
  log?: boolean;
  /** Whether ticks fall on whole numbers alone. */
  whole?: boolean;
  /** Ticks in words, in place of numbers. */
  names?: Map<number, string>;
  /** Whether this range should give way to those of a sweep's other panels. */
  yields?: boolean;
}

/** A panel as it has been laid out. */
export interface View {
  x: Range;
  y: Range;
  width: number;
  height: number;
  theme: Theme;
  look(series: string): Look;
  /** The values that the shades span. */
  shading: Range;
  /** The most points that a curve should have. With no bound, a reader may zoom, so those out of sight stay too. */
  detail: number;
}

export interface Panel {
  /** Panels of one kind share their scales. */
  kind: string;
  title?: string;
  x: Axis;
  y: Axis;
  /** Whether a unit is as long on both axes. */
  isPlane?: boolean;
  shading?: Range;
  /** What the shades stand for. */
  shadingTitle?: string;
  /** Clipped to the frame. */
  marks(view: View): Marks[];
  /** Marks that are not clipped, and the pixels that they need beside the frame. */
  outside?: { top?: number; right?: number; marks(view: View): Marks[] };
}

/** An entry of the legend. It has the colour of the series of its label, or else a neutral one. */
export interface Key {
  label: string;
  swatch: Stroke | "series" | "band" | "bar" | "dot";
}

export interface Picture {
  /** In parts, so that a sweep can keep those that its points share. */
  title: string[];
  subtitle: string[];
  /** What the colours stand for. */
  series: Key[];
  /** What the kinds of line stand for. */
  keys: Key[];
  panels: Panel[];
  /** What the reader cannot see, such as a curve that has left the frame. */
  notes: string[];
}

export function rangeOf(values: Iterable<number>): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

/** With a share of its length added at each end. A single value gets a length. */
export function padded([low, high]: Range, share: number): Range {
  const room = (high - low) * share || (high === low ? Math.abs(low) / 10 || 1 : 0);
  return [low - room, high + room];
}

export const isOnLogAxis = (value: number): boolean => value > 0 && value < Infinity;

/** The same on a log axis. It stays within f64. */
export function paddedLog([low, high]: Range): Range {
  if (!(low <= high)) return [0.1, 10];
  const factor = Math.max(high ** 0.03 / low ** 0.03, high < 1.5 * low ? 1.2 : 1);
  return [Math.max(low / factor, 1e-307), Math.min(Math.max(high * factor, 1e-306), 1e308)];
}

export function shade({ shading, theme }: View, value: number): string {
  const [low, high] = padded(shading, 0);
  return shadeOf(theme, Math.max(0, Math.min(SHADES - 1, Math.floor((SHADES * (value - low)) / (high - low) + 1e-9))));
}
