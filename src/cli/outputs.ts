/** The formats of `--out`. */

import { InputError } from "../base/errors.js";
import { formatList, formatValue } from "../base/format.js";
import { jsonText } from "../io/json-text.js";
import type { Choices } from "../tasks/presentation/picture.js";
import type { Report } from "../tasks/presentation/report.js";
import type { TaskResult } from "../tasks/registry.js";

/** A format that `--out` can write. It imports what is heavy only when it renders. */
export interface Output {
  /** Whether it holds a figure. */
  draws?: true;
  render<Shown>(result: Shown, report: Report<Shown>, choices?: Choices): Promise<Iterable<string>>;
}

const figure = (form: "toSvg" | "toHtml"): Output => ({
  draws: true,
  render: async (result, _, choices) => [(await import("../plot/index.js"))[form](result as TaskResult, choices)],
});

const OUTPUTS: Record<string, Output> = {
  ".json": { render: async (result) => [jsonText(result)] },
  ".csv": { render: async (result, report) => (await import("../io/csv.js")).csvBlocks(report.records(result)) },
  ".svg": figure("toSvg"),
  ".html": figure("toHtml"),
};

export const EXTENSIONS: string = formatList(Object.keys(OUTPUTS), "or");

export function outputFor(path: string, field = "--out"): Output {
  const extension = Object.keys(OUTPUTS).find((each) => path.toLowerCase().endsWith(each));
  if (extension) return OUTPUTS[extension];
  throw new InputError(field, `expected a file name that ends in ${EXTENSIONS}, got ${formatValue(path)}`);
}
