/** The table and the long form of one replayed instance. */

import type { Row } from "../../io/csv.js";
import { indexAt } from "../../math/linear/measures.js";
import { formatAt } from "../presentation/curve.js";
import { forTerminal, type Part } from "../presentation/parts.js";
import { problemSetting, reportWith } from "../presentation/report.js";
import type { ReplayResult } from "./replay.js";

export const replayReport = reportWith<ReplayResult>({ setting: problemSetting, parts, records });

const STEPS_SHOWN = 5;

function parts({ spec, instance, methods }: ReplayResult): Part[] {
  const spaced = Array.from({ length: STEPS_SHOWN }, (_, k) => Math.ceil(((k + 1) * spec.steps) / STEPS_SHOWN));
  const [{ steps }] = methods;
  const shown = [...new Set(spaced.map((step) => indexAt(steps, step)))];
  return [
    {
      caption: `Squared distance to the solutions, from 1, on instance ${instance}:`,
      head: ["method", ...shown.map((at) => `step ${steps[at]}`)],
      rows: methods.map(({ label, dist2 }) => [label, ...shown.map((at) => formatAt(dist2, at))]),
    },
    forTerminal("--json has every step, the matrix and the start."),
  ];
}

function* records({ methods }: ReplayResult): Iterable<Row[]> {
  yield [["label", "step", "metric", "value"]];
  for (const { label, steps, dist2 } of methods) yield dist2.map((value, at) => [label, steps[at], "dist2", value]);
}
