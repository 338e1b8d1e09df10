/** Lays a picture out as one SVG: title, legend, a grid of panels, and notes. */

import type { Panel, Picture } from "../tasks/presentation/picture.js";
import type { Theme } from "../tasks/presentation/theme.js";
import { drawLegend, drawShades, fitOneRow } from "./legend.js";
import { type Cell, drawPanel, panelTitle } from "./panel.js";
import { stylingOf } from "./styling.js";
import { type Block, element, moved, roundPlaces, SVG } from "./svg.js";
import { paragraph, raiseExponents } from "./text.js";
import { FONT, legible } from "./words.js";

const MARGIN = 10;
const GUTTER = 8;
const NARROWEST_PANEL = 270;
/** Shared among all series of all panels, which bounds the file's size. */
const POINTS = 4000;

/** @param order The labels that take the first colours, drawn or not. */
export function drawFigure(picture: Picture, width: number, theme: Theme, order: string[]): SVGSVGElement {
  const inner = width - 2 * MARGIN;
  const { look, keyLook, panels, shading } = stylingOf(picture, theme, order);
  const keys = [...picture.series, ...picture.keys];
  const legends = fitOneRow(keys, inner) ? [keys] : [picture.series, picture.keys];
  const detail = Math.max(40, Math.min(width / 2, POINTS / (picture.series.length * panels.length)));
  const title = picture.title.join(", ");
  const subtitle = picture.subtitle.join(", ");
  const space = (height: number): Block => ({ node: element("g", {}), height });
  const blocks = [
    paragraph(title, inner, { size: 14, fill: theme.ink, bold: true, lines: 3 }),
    paragraph(subtitle, inner, { size: 12, fill: theme.muted, lines: 4 }),
    space(6),
    ...legends.map((some) => drawLegend(some, inner, theme, keyLook)),
    ...(shading[0] <= shading[1]
      ? [drawShades(panels.find((panel) => panel.shading)?.shadingTitle ?? "", shading, theme)]
      : []),
    space(4),
    ...rowsOf(panels, inner, { theme, look, shading, detail }),
    ...picture.notes.map((note) => paragraph(note, inner, { size: 11, fill: theme.muted, lines: 6 })),
  ];
  let height = MARGIN;
  const placed = blocks.flatMap((block) => {
    height += block.height;
    return block.node.firstChild && block.height > 0 ? moved(block.node, MARGIN, height - block.height) : [];
  });
  height += MARGIN;
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  const svg = element(
    "svg",
    { xmlns: SVG, ...size, role: "img", "font-family": FONT, "font-size": 11, color: theme.ink, fill: theme.ink },
    element("title", {}, legible(`${title}: ${subtitle}`)),
    element("rect", { width, height, fill: theme.paper }),
    ...placed,
  );
  raiseExponents(svg);
  roundPlaces(svg);
  return svg as SVGSVGElement;
}

/** As few rows as the width allows, evenly filled. Where a sweep's points have several panels, columns keep a kind. */
function columnsFor(panels: Panel[], width: number): number {
  const most = Math.max(1, Math.floor(width / NARROWEST_PANEL));
  const kinds = new Set(panels.map(({ kind }) => kind)).size;
  const columns = Math.ceil(panels.length / Math.ceil(panels.length / most));
  return kinds <= most ? Math.max(kinds, columns - (columns % kinds)) : columns;
}

function rowsOf(panels: Panel[], width: number, shared: Omit<Cell, "width" | "height" | "titleHeight">): Block[] {
  const columns = columnsFor(panels, width);
  const each = Math.floor((width - GUTTER * (columns - 1)) / columns);
  const height = Math.round(Math.min(440, Math.max(220, 0.56 * each, Math.min(300, 0.8 * each))));
  return Array.from({ length: Math.ceil(panels.length / columns) }, (_, index) => {
    const row = panels.slice(index * columns, (index + 1) * columns);
    const titleHeight = Math.max(...row.map((panel) => panelTitle(panel, each, "").height));
    const drawn = row.map((panel) => drawPanel(panel, { ...shared, width: each, height, titleHeight }));
    const nodes = drawn.map(({ node }, column) => moved(node, column * (each + GUTTER), 0));
    return { node: element("g", {}, ...nodes), height: drawn[0].height + 6 };
  });
}
