/** A result as the output of a notebook's cell. It has no styles of its own, so it takes the notebook's. */
import { InputError } from "../base/errors.js";
import type { Result } from "../runtime/result.js";
import type { Section, Table } from "../tasks/presentation/parts.js";
import { runLine } from "../tasks/presentation/report.js";
import type { TaskResult } from "../tasks/registry.js";
import { taskReport } from "../tasks/views.js";
import { escaped } from "./html.js";
import { toSvg } from "./index.js";

/** Without these, MathJax 2 and 3 would typeset a label that has dollar signs. */
const NO_MATHS = "tex2jax_ignore mathjax_ignore";

const tagged = (tag: string, text = ""): string => text && `<${tag}>${escaped(text)}</${tag}>`;

function tableHtml({ caption, head, rows }: Table): string {
  const row = (cells: string[], tag: string): string =>
    `<tr>${cells.map((cell) => `<${tag}>${escaped(cell)}</${tag}>`).join("")}</tr>`;
  const body = rows.map((cells) => row(cells, "td")).join("\n");
  return `${tagged("p", caption)}<table><thead>${row(head, "th")}</thead><tbody>${body}</tbody></table>`;
}

function sectionHtml({ at, tables, verdict, notes }: Section): string[] {
  return [tagged("h4", at), ...tables.map(tableHtml), ...[verdict, ...notes].map((text) => tagged("p", text))];
}

/** A sweep with too many points for a figure still has its tables. */
function figureHtml(result: Result<object>): string {
  try {
    return `<div style="overflow-x: auto">${toSvg(result as TaskResult)}</div>`;
  } catch (error) {
    if (error instanceof InputError) return tagged("p", `No figure: ${error.message}.`);
    throw error;
  }
}

export function notebookHtml(result: Result<object>): string {
  return [
    `<div class="${NO_MATHS}">`,
    figureHtml(result),
    ...taskReport.sections(result).flatMap(sectionHtml),
    ...result.warnings.map((warning) => tagged("p", `Warning: ${warning}`)),
    tagged("small", runLine(result)),
    "</div>",
  ].join("\n");
}
