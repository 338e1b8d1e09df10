/** One panel: its frame, axes and marks. */
import { axisX, axisY, type ScaleOptions } from "@observablehq/plot";
import { type Axis, type Panel, padded, type Range, type View } from "../tasks/presentation/picture.js";
import { drawable } from "./marks.js";
import { type Block, element, layer, moved } from "./svg.js";
import { paragraph } from "./text.js";
import { minorTicks, TICK_SIZE, type Tick, ticksOf, tickWidth } from "./ticks.js";

const TITLE_SIZE = 12;
const BOTTOM = 42;

export interface Cell extends Pick<View, "theme" | "look" | "shading" | "detail"> {
  width: number;
  /** Of the frame and the marks above it. */
  height: number;
  /** The room for the title, which is the same along a row. */
  titleHeight: number;
}

export function panelTitle({ title = "" }: Panel, width: number, fill: string): Block {
  return paragraph(title, width - 60, { size: TITLE_SIZE, fill, bold: true, lines: 3, isCentred: true });
}

export function drawPanel(panel: Panel, cell: Cell): Block {
  const { theme } = cell;
  const top = cell.titleHeight + 8 + (panel.outside?.top ?? 0);
  const height = cell.height - (panel.outside?.top ?? 0);
  const right = Math.max(18, panel.outside?.right ?? 0);
  const marginFor = ({ y }: Panel): number => Math.ceil(Math.max(22, tickWidth(ticksOf(y, height, "y")))) + 28;
  // The margin sets the frame's shape, which sets a plane's ticks.
  const left = marginFor(toScale(panel, cell.width - marginFor(panel) - right, height));
  const width = cell.width - left - right;
  const { x, y } = toScale(panel, width, height);
  const view: View = { ...cell, x: x.range, y: y.range, width, height };
  const [xTicks, yTicks] = [ticksOf(x, width, "x"), ticksOf(y, height, "y")];
  const scales = [scaleOf(x, [0, width]), scaleOf(y, [height, 0])] as const;

  const lines = [
    ...xTicks.map(([value]) => `M${placeOn(x, value) * width},0V${height}`),
    ...yTicks.map(([value]) => `M0,${(1 - placeOn(y, value)) * height}H${width}`),
  ];
  const minor = [
    ...minorTicks(x, width).map((value) => `M${placeOn(x, value) * width},${height}v2.5`),
    ...minorTicks(y, height).map((value) => `M0,${(1 - placeOn(y, value)) * height}h-2.5`),
  ];
  const axes = [
    axisX(valuesOf(xTicks), { ...tickStyle(xTicks), y: { value: () => height, scale: null } as never }),
    axisY(valuesOf(yTicks), { ...tickStyle(yTicks), x: { value: () => 0, scale: null } as never }),
  ];
  const axisTitle = (title: string, length: number): SVGElement =>
    paragraph(title, length, { size: TITLE_SIZE, fill: theme.ink, lines: 1, isCentred: true }).node;
  const frame = element(
    "g",
    {},
    element("path", { d: lines.join(""), stroke: theme.grid, fill: "none" }),
    // An inner svg clips with no id, which two figures on one page could share.
    element("svg", { width, height, overflow: "hidden" }, layer([drawable(panel.marks(view))], ...scales)),
    element("path", { d: minor.join(""), stroke: theme.muted, "stroke-width": 0.6 }),
    element("rect", { width, height, fill: "none", stroke: theme.muted, "stroke-width": 0.8 }),
    layer([axes, drawable(panel.outside?.marks(view))], ...scales),
    moved(axisTitle(x.title, width + 30), -15, height + 23),
    element("g", { transform: `translate(${-left},${height + 20}) rotate(-90)` }, axisTitle(y.title, height + 40)),
  );
  const title = moved(
    panelTitle(panel, cell.width, theme.ink).node,
    Math.min(60, left + width / 2 - (cell.width - 60) / 2),
    0,
  );
  return {
    node: element("g", { "aria-label": "panel" }, title, moved(frame, left, top)),
    height: top + height + BOTTOM,
  };
}

const valuesOf = (ticks: Tick[]): number[] => ticks.map(([value]) => value);

function tickStyle(ticks: Tick[]): object {
  const texts = new Map(ticks);
  return {
    // Not tickFormat, whose labels a log scale thins out again.
    text: (value: number) => texts.get(value),
    tickSize: 4,
    fontSize: TICK_SIZE,
    strokeWidth: 0.8,
    label: null,
  };
}

function scaleOf({ range, log }: Axis, pixels: Range): ScaleOptions {
  return { type: log ? "log" : "linear", domain: range, range: pixels };
}

/** From 0 to 1. */
function placeOn({ range, log }: Axis, value: number): number {
  const [at, low, high] = [value, ...range].map((each) => (log ? Math.log(each) : each));
  return (at - low) / (high - low);
}

/** Widens one range of a plane, so that a circle is round. */
function toScale(panel: Panel, width: number, height: number): Panel {
  if (!panel.isPlane) return panel;
  const perPixel = ({ range }: Axis, pixels: number): number => (range[1] - range[0]) / pixels;
  const unit = Math.max(perPixel(panel.x, width), perPixel(panel.y, height));
  const widened = (axis: Axis, pixels: number): Axis => ({
    ...axis,
    range: padded(axis.range, (unit / perPixel(axis, pixels) - 1) / 2),
  });
  return { ...panel, x: widened(panel.x, width), y: widened(panel.y, height) };
}
