/** A sweep, shown through its task's own report. */

import type { Row } from "../../io/csv.js";
import type { Result } from "../../runtime/result.js";
import type { Section } from "../presentation/parts.js";
import type { TaskReport } from "../presentation/report.js";
import { wrap } from "../presentation/text.js";
import { describePoint, valueText } from "./points.js";
import type { SweepResult } from "./sweep.js";

export function sweepReport(report: TaskReport<Result<object>>): TaskReport<SweepResult> {
  function table({ points, run, warnings }: SweepResult, width: number): string {
    const tables = points.map(
      ({ at, result }) => `${wrap(`== ${describePoint(at)}`, width)}\n${report.table(result, width)}`,
    );
    return [...tables, ...(run.partial ? [`Warning: ${warnings[0]}\n`] : [])].join("\n");
  }

  function sections({ points }: SweepResult): Section[] {
    return points.map(({ at, result }) => ({ at: describePoint(at), ...report.sections(result)[0] }));
  }

  /** The swept values come first. The columns of a fit grow with its steps, so they are matched by name. */
  function* records({ points }: SweepResult): Iterable<Row[]> {
    const headers = points.map(({ result }) => {
      const [[header]] = report.records(result);
      return header;
    });
    const names = [...new Set(headers.flat())];
    yield [[...Object.keys(points[0].at), ...names]];
    for (const [index, { at, result }] of points.entries()) {
      const swept = Object.values(at).map((value) => (typeof value === "number" ? value : valueText(value)));
      const places = names.map((name) => headers[index].indexOf(name));
      let skipped = 1;
      for (const rows of report.records(result)) {
        if (rows.length > skipped)
          yield rows.slice(skipped).map((row) => [...swept, ...places.map((place) => row[place] ?? null)]);
        skipped = 0;
      }
    }
  }
  return { table, sections, records };
}
