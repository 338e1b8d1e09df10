/** Turns a picture's marks into Observable Plot's. */
import {
  contour,
  dot,
  identity,
  line,
  type Markish,
  type RenderFunction,
  rect,
  ruleX,
  ruleY,
  text,
} from "@observablehq/plot";
import type { Marks } from "../tasks/presentation/marks.js";
import type { Point } from "../tasks/presentation/picture.js";
import { element } from "./svg.js";

const MAKERS = { line, dot, text, rect, ruleX, ruleY };

export function drawable(marks: Marks): Markish {
  if (!marks || Array.isArray(marks)) return marks?.map(drawable);
  const { kind, data, options } = marks;
  if (kind === "cloud") return cloud(data as Point[], options);
  return kind === "contour" ? contour(data, { ...options, value: identity }) : MAKERS[kind](data, options);
}

/** One path of round caps, a third of the size of as many circles. */
function cloud(points: Point[], options: object): RenderFunction {
  return (_, { x, y }): SVGElement =>
    element("path", {
      d: points.map(([re, im]) => `M${x?.(re).toFixed(1)} ${y?.(im).toFixed(1)}h.1`).join(""),
      ...options,
      "stroke-width": points.length > 500 ? 2 : 4,
      "stroke-opacity": 0.75,
      "stroke-linecap": "round",
    });
}
