/** The legend, in rows that wrap. */
import { dot, line, type Markish, rect } from "@observablehq/plot";
import type { Key, Range } from "../tasks/presentation/picture.js";
import { type Look, SHADES, STROKES, shadeOf, type Theme } from "../tasks/presentation/theme.js";
import { SWATCH_OPACITY } from "./styling.js";
import { type Block, element, layer, moved } from "./svg.js";
import { paragraph } from "./text.js";
import { numberText } from "./ticks.js";
import { legible, widthOf } from "./words.js";

const SIZE = 12;
const SWATCH = 26;
const INDENT = SWATCH + 6;
const GAP = 16;
const ROW = 18;

/** More keys than this are set in columns. */
const MOST_FLOWING = 8;

const roomFor = ({ label }: Key): number => INDENT + widthOf(legible(label), SIZE) + GAP;

export function fitOneRow(keys: Key[], width: number): boolean {
  return keys.reduce((sum, key) => sum + roomFor(key), -GAP) <= width;
}

export function drawLegend(keys: Key[], width: number, theme: Theme, look: (key: Key) => Look): Block {
  const widths = keys.map((key) => Math.min(width + GAP, roomFor(key)));
  const isTable = keys.length > MOST_FLOWING && !fitOneRow(keys, width);
  const marks: Markish[] = [];
  const labels: SVGElement[] = [];
  let [x, y, height] = [0, 0, 0];
  for (const [index, key] of keys.entries()) {
    const room = isTable ? Math.max(...widths) : widths[index];
    if (x + room > width + GAP + 0.01) [x, y] = [0, height];
    const label = paragraph(key.label, room - INDENT - GAP + 0.01, { size: SIZE, fill: theme.ink, lines: 3 });
    marks.push(swatchOf(key, x, y + 8, look(key)));
    labels.push(moved(label.node, x + INDENT, y));
    height = Math.max(height, y + label.height + 2);
    x += room;
  }
  return { node: element("g", { "aria-label": "legend" }, layer(marks), ...labels), height };
}

function swatchOf({ swatch }: Key, x: number, y: number, { colour, marker }: Look): Markish {
  const middle = [[x + SWATCH / 2, y]];
  if (swatch === "dot") return dot(middle, { r: 3.5, fill: colour });
  if (swatch === "band" || swatch === "bar") {
    const fillOpacity = SWATCH_OPACITY[swatch];
    return rect([0], { x1: x, x2: x + SWATCH, y1: y - 5, y2: y + 5, fill: colour, fillOpacity });
  }
  const ends = [x, x + SWATCH].map((end) => [end, y]);
  if (swatch === "series") return [line(ends, { ...STROKES.solid, stroke: colour }), dot(middle, marker)];
  return line(ends, { ...STROKES[swatch], stroke: colour });
}

const SHADE_WIDTH = 11;

export function drawShades(title: string, range: Range, theme: Theme): Block {
  const [low, high] = range.map((value) => numberText(value, 3));
  const lead = `${title}:  ${low}`;
  const start = widthOf(lead, SIZE) + 4;
  const length = SHADES * SHADE_WIDTH;
  const shades = Array.from({ length: SHADES }, (_, level) =>
    element("rect", {
      x: start + level * SHADE_WIDTH,
      y: 3,
      width: SHADE_WIDTH,
      height: 10,
      fill: shadeOf(theme, level),
    }),
  );
  const node = element(
    "g",
    { "font-size": SIZE },
    element("text", { y: SIZE }, lead),
    ...shades,
    element("rect", {
      x: start,
      y: 3,
      width: length,
      height: 10,
      fill: "none",
      stroke: theme.muted,
      "stroke-width": 0.5,
    }),
    element("text", { x: start + length + 6, y: SIZE }, high),
  );
  return { node, height: ROW };
}
