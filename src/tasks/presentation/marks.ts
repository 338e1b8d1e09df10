/** What a picture draws, as plain data. The kinds and their options are Observable Plot's; `plot/marks.ts` calls it. */
import type * as Plot from "@observablehq/plot";

interface OptionsOf {
  line: Plot.LineOptions;
  dot: Plot.DotOptions;
  text: Plot.TextOptions;
  rect: Plot.RectOptions;
  ruleX: Plot.RuleXOptions;
  ruleY: Plot.RuleYOptions;
  /** Of values on a grid. */
  contour: Plot.ContourOptions;
  /** Thousands of small dots. */
  cloud: { stroke: string };
}

export type Marks = { kind: keyof OptionsOf; data: unknown[]; options: object } | Marks[] | undefined | null;

const markOf =
  <Kind extends keyof OptionsOf>(kind: Kind) =>
  (data: unknown[], options: OptionsOf[Kind]): Marks => ({ kind, data, options });

export const line = markOf("line");
export const dot = markOf("dot");
export const text = markOf("text");
export const rect = markOf("rect");
export const ruleX = markOf("ruleX");
export const ruleY = markOf("ruleY");
export const contour = markOf("contour");
export const cloud = markOf("cloud");
