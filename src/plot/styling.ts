/** The colours and scales that a picture's panels share, whether it is drawn as SVG or by Matplotlib. */
import { type Axis, type Key, type Panel, type Picture, type Range, rangeOf } from "../tasks/presentation/picture.js";
import { type Look, lookOf, type Theme } from "../tasks/presentation/theme.js";

/** Of the legend's filled swatches. */
export const SWATCH_OPACITY = { band: 0.22, bar: 0.6 };

interface Styling {
  look(label: string): Look;
  keyLook(key: Key): Look;
  /** Those of one kind have the same ranges. */
  panels: Panel[];
  shading: Range;
}

/** @param order The labels that take the first colours, drawn or not. */
export function stylingOf(picture: Picture, theme: Theme, order: string[]): Styling {
  const places = [...new Set([...order, ...picture.series.map(({ label }) => label)])];
  const look = (label: string): Look => lookOf(theme, places.indexOf(label));
  const panels = withSharedScales(picture.panels);
  return {
    look,
    keyLook: (key) => (picture.series.includes(key) ? look(key.label) : { colour: theme.muted, marker: {} }),
    panels,
    shading: rangeOf(panels.flatMap((panel) => panel.shading ?? [])),
  };
}

function withSharedScales(panels: Panel[]): Panel[] {
  return panels.map((panel) => {
    const shared = (name: "x" | "y"): Axis => {
      const axes = panels.filter(({ kind }) => kind === panel.kind).map((each) => each[name]);
      const firm = axes.filter(({ yields }) => !yields);
      const range: Range = rangeOf((firm.length > 0 ? firm : axes).flatMap((axis) => axis.range));
      return { ...panel[name], range };
    };
    return { ...panel, x: shared("x"), y: shared("y") };
  });
}
