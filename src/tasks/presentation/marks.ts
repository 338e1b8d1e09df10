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

export interface Mark {
  kind: keyof OptionsOf;
  data: unknown[];
  options: object;
  /** The label of the series whose main line this is. */
  series?: string;
}

export type Marks = Mark | Marks[] | undefined | null;

const markOf =
  <Kind extends keyof OptionsOf>(kind: Kind) =>
  (data: unknown[], options: OptionsOf[Kind]): Mark => ({ kind, data, options });

export const line = markOf("line");
export const dot = markOf("dot");
export const text = markOf("text");
export const rect = markOf("rect");
export const ruleX = markOf("ruleX");
export const ruleY = markOf("ruleY");
export const contour = markOf("contour");
export const cloud = markOf("cloud");
