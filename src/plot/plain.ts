/** A picture with its functions worked out into lists of numbers, for Matplotlib to draw. Lengths are in pixels. */
import type { Result } from "../runtime/result.js";
import { settleChoices } from "../tasks/choices.js";
import { openResult } from "../tasks/open-result.js";
import type { Mark, Marks } from "../tasks/presentation/marks.js";
import type { Axis, Choices, Key, Panel, View } from "../tasks/presentation/picture.js";
import { type Look, SHADES, STROKES, shadeOf, THEMES } from "../tasks/presentation/theme.js";
import { pictureOf } from "../tasks/sweep/picture.js";
import { SWATCH_OPACITY, stylingOf } from "./styling.js";
import { numberText, RAISED } from "./ticks.js";
import { legible } from "./words.js";

/** The options of Observable Plot that have a value for each datum become lists under the same names. */
type PlainMark = Pick<Mark, "kind" | "series"> & Record<string, unknown>;

/** @param size The width and height of a panel. */
export function plainPicture(given: Result<object>, wanted: Choices, [width, height]: [number, number]): object {
  const { kind, result } = openResult(given);
  const { theme: name = "light", order = [], ...choices } = settleChoices(kind, Object(result.spec).plot, wanted);
  const picture = pictureOf(kind, result, choices);
  const theme = THEMES[name];
  const { look, keyLook, panels, shading } = stylingOf(picture, theme, order);
  const keys = [...picture.series, ...picture.keys].map((key) => plainKey(key, keyLook(key)));
  const shaded = panels.find((panel) => panel.shading);
  const shades = shading.map((value, end) => ({
    kind: "rect",
    label: `${shaded?.shadingTitle}: ${numberText(value, 3).replace(RAISED, "^")}`,
    fill: shadeOf(theme, end * (SHADES - 1)),
    stroke: theme.muted,
  }));
  return {
    title: [picture.title, picture.subtitle].map((parts) => legible(parts.join(", "))),
    notes: picture.notes.map(legible),
    legend: [...keys, ...(shaded ? shades : [])],
    panels: panels.map((panel) =>
      plainPanel(panel, { x: panel.x.range, y: panel.y.range, width, height, theme, look, shading, detail: Infinity }),
    ),
  };
}

function plainKey({ label: given, swatch }: Key, { colour, marker }: Look): PlainMark {
  const label = legible(given);
  if (swatch === "dot") return { kind: "dot", label, fill: colour };
  if (swatch === "band" || swatch === "bar")
    return { kind: "rect", label, fill: colour, fillOpacity: SWATCH_OPACITY[swatch] };
  if (swatch === "series") return { kind: "line", label, ...marker, ...STROKES.solid, stroke: colour };
  return { kind: "line", label, ...STROKES[swatch], stroke: colour };
}

function plainPanel(panel: Panel, view: View): object {
  const plain = (marks: Marks): PlainMark[] => {
    if (!marks || Array.isArray(marks)) return marks?.flatMap(plain) ?? [];
    if (marks.data.length === 0) return [];
    return [marks.kind === "contour" ? plainContour(marks) : plainMark(marks, panel, view)];
  };
  const plainAxis = ({ title, names = new Map(), ...axis }: Axis): object => ({
    ...axis,
    title: legible(title),
    names: [...names].map(([value, text]) => [value, legible(text)]),
  });
  const { title = "", isPlane = false, outside } = panel;
  return {
    title: legible(title),
    isPlane,
    top: outside?.top ?? 0,
    right: outside?.right ?? 0,
    x: plainAxis(panel.x),
    y: plainAxis(panel.y),
    marks: plain(panel.marks(view)),
    outside: plain(outside?.marks(view)),
  };
}

function plainContour({ kind, data, options }: Mark): PlainMark {
  const { thresholds, fill } = Object(options);
  return { kind, ...options, values: data, fill: thresholds.map((value: number) => fill.value({ value })) };
}

function plainMark({ kind, series, data, options }: Mark, panel: Panel, view: View): PlainMark {
  const own = (datum: unknown): unknown => datum;
  const [first, second] = [0, 1].map(
    (index) =>
      (point: number[]): number =>
        point[index],
  );
  const usual = kind === "ruleX" ? { x: own } : kind === "ruleY" ? { y: own } : { x: first, y: second };
  const entries = Object.entries({ ...(kind !== "rect" && usual), ...options }).map(([name, option]) => {
    const isPlace = /^[xy][12]?$/.test(name);
    if (typeof option === "function") return [name, data.map(option as typeof own)];
    if (isPlace && typeof option === "string") return [name, data.map((datum) => Object(datum)[option])];
    if (typeof option !== "object") return [name, option];
    // Such a channel passes by its scale, so a place in it is in pixels from the top left corner.
    const values: number[] = data.map(Object(option).value);
    if (!isPlace) return [name, values];
    const place = (pixels: number): number =>
      name.startsWith("x") ? valueAt(panel.x, pixels / view.width) : valueAt(panel.y, 1 - pixels / view.height);
    return [name, values.map(place)];
  });
  return { kind, series: series && legible(series), ...Object.fromEntries(entries) };
}

/** @param share From 0 to 1 along the axis. */
function valueAt({ range: [low, high], log }: Axis, share: number): number {
  return log ? low * (high / low) ** share : low + (high - low) * share;
}
