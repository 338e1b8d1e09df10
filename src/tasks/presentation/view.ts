import type * as z from "zod";
import type { PlotChoices } from "../../base/spec/fields.js";
import type { Choices, Picture } from "./picture.js";
import type { TaskReport } from "./report.js";

/** How a kind of result is shown. It gives plain data, which the command, `avgcase/plot` and the demo draw. */
export interface ResultView<Shown = never> {
  report: TaskReport<Shown>;
  picture(result: Shown, choices: Choices): Picture;
  /** The values that each choice of the picture may take. */
  offered: Partial<Record<keyof PlotChoices, readonly string[]>>;
  /** The choices that are left open. The panels of a sweep share a legend, so they share these. */
  defaults?(results: Shown[], given: Choices): Choices;
  /** Checks a result from a file, as far as its picture, table and CSV read it. */
  saved: z.ZodType;
  /** Fills in what an earlier release did not write. */
  upgrade?(result: Shown): Shown;
}
