/** `avgcase/plot`. Whatever is exported here is kept in every later release. */
import { xmlOf } from "#dom";
import type { ReplayResult } from "../linear/replay.js";
import { csvBlocks } from "../report/csv.js";
import { DEFAULT_WIDTH } from "../report/text.js";
import type { Result } from "../result.js";
import type { TaskResult } from "../run.js";
import type { SweepResult } from "../sweep/sweep.js";
import { type Choices, settleChoices } from "./choices.js";
import { drawFigure } from "./figure.js";
import { pageOf } from "./html.js";
import { pictureOf } from "./pictures/index.js";
import { openResult, reportFor } from "./results.js";
import { THEMES } from "./theme.js";

export type { Choices as PlotChoices };

type Drawable = TaskResult | ReplayResult;

/** A result as one SVG element, with its title, legend and panels. */
export function plot(given: Drawable, choices?: Choices): SVGSVGElement {
  const { kind, result } = openResult(given);
  const { width = 720, theme = "light", ...chosen } = settleChoices(kind, Object(result.spec).plot, choices);
  return drawFigure(pictureOf(kind, result, chosen), Math.round(width), THEMES[theme]);
}

/** The same as the text of an SVG file. */
export function toSvg(result: Drawable, choices?: Choices): string {
  return `${xmlOf(plot(result, choices))}\n`;
}

/** A page that works offline, with the figure, the table, the warnings and the spec. */
export function toHtml(given: Drawable, choices?: Choices): string {
  const figure = plot(given, choices);
  const { kind, result } = openResult(given);
  return pageOf(result, {
    title: figure.querySelector("title")?.textContent ?? "",
    svg: xmlOf(figure),
    table: reportFor(kind).table(withoutWarnings(result), DEFAULT_WIDTH),
    theme: THEMES[choices?.theme ?? "light"],
  });
}

/** The long form that `--out x.csv` writes. */
export function toCsv(given: Drawable): string {
  const { kind, result } = openResult(given);
  return [...csvBlocks(reportFor(kind).records(result))].join("");
}

function withoutWarnings(result: Result<object>): Result<object> {
  const points = (result as Partial<SweepResult>).points?.map(({ at, result }) => ({
    at,
    result: withoutWarnings(result),
  }));
  return { ...result, run: { ...result.run, partial: undefined }, warnings: [], ...(points && { points }) };
}
