/** `avgcase/plot`. Whatever is exported here is kept in every later release. */
import { xmlOf } from "#dom";
import { csvBlocks } from "../io/csv.js";
import type { Result } from "../runtime/result.js";
import type { Bench } from "../tasks/bench/measure.js";
import { benchParts } from "../tasks/bench/report.js";
import { settleChoices } from "../tasks/choices.js";
import { openResult } from "../tasks/open-result.js";
import { type Section, sectionOf, type Table } from "../tasks/presentation/parts.js";
import type { Choices } from "../tasks/presentation/picture.js";
import { DEFAULT_WIDTH } from "../tasks/presentation/text.js";
import { THEMES } from "../tasks/presentation/theme.js";
import type { TaskResult } from "../tasks/registry.js";
import type { ReplayResult } from "../tasks/replay/replay.js";
import { pictureOf } from "../tasks/sweep/picture.js";
import type { SweepResult } from "../tasks/sweep/sweep.js";
import { taskReport } from "../tasks/views.js";
import { drawFigure } from "./figure.js";
import { pageOf } from "./html.js";

export type { Choices as PlotChoices, Section as ReportSection, Table as ReportTable };

type Drawable = TaskResult | ReplayResult;

/** A result as one SVG element, with its title, legend and panels. */
export function plot(given: Drawable, choices?: Choices): SVGSVGElement {
  const { kind, result } = openResult(given);
  const {
    width = 720,
    theme = "light",
    order = [],
    ...chosen
  } = settleChoices(kind, Object(result.spec).plot, choices);
  return drawFigure(pictureOf(kind, result, chosen), Math.round(width), THEMES[theme], order);
}

/** The same as the text of an SVG file. */
export function toSvg(result: Drawable, choices?: Choices): string {
  return `${xmlOf(plot(result, choices))}\n`;
}

/** A page that works offline, with the figure, the table, the warnings and the spec. */
export function toHtml(given: Drawable, choices?: Choices): string {
  const figure = plot(given, choices);
  const { result } = openResult(given);
  return pageOf(result, {
    title: figure.querySelector("title")?.textContent ?? "",
    svg: xmlOf(figure),
    table: taskReport.table(withoutWarnings(result), DEFAULT_WIDTH),
    theme: THEMES[choices?.theme ?? "light"],
  });
}

/** What the command prints: the table, the verdict and the warnings. */
export function toText(given: Drawable): string {
  return taskReport.table(openResult(given).result, DEFAULT_WIDTH);
}

/** The command's verdict and tables as plain data, for a page of your own. A sweep has a section for each point. */
export function toReport(given: Drawable | Bench): Section[] {
  if ("backends" in Object(given)) return [sectionOf(benchParts(given as Bench))];
  return taskReport.sections(openResult(given).result);
}

/** The long form that `--out x.csv` writes. */
export function toCsv(given: Drawable): string {
  return [...csvBlocks(taskReport.records(openResult(given).result))].join("");
}

function withoutWarnings(result: Result<object>): Result<object> {
  const points = (result as Partial<SweepResult>).points?.map(({ at, result }) => ({
    at,
    result: withoutWarnings(result),
  }));
  return { ...result, run: { ...result.run, partial: undefined }, warnings: [], ...(points && { points }) };
}
