/** The view of each task. They stand apart from `registry.ts`, so that a page that only draws loads no back end. */

import type { Result } from "../runtime/result.js";
import { certifyView } from "./certify/view.js";
import { equilibriumView } from "./equilibrium/view.js";
import { estimateView } from "./estimate/view.js";
import { fitView } from "./fit/view.js";
import type { TaskReport } from "./presentation/report.js";
import type { ResultView } from "./presentation/view.js";
import type { TaskName } from "./registry.js";
import { regretView } from "./regret/view.js";
import { replayView } from "./replay/view.js";
import { solveView } from "./solve/view.js";
import { spectrumView } from "./spectrum/view.js";
import { sweepReport } from "./sweep/report.js";
import { tuneView } from "./tune/view.js";

export const VIEWS = {
  estimate: estimateView,
  replay: replayView,
  fit: fitView,
  tune: tuneView,
  solve: solveView,
  spectrum: spectrumView,
  regret: regretView,
  equilibrium: equilibriumView,
  certify: certifyView,
} satisfies Record<TaskName | "replay", object>;

export type Kind = keyof typeof VIEWS;

export function kindOf(result: Result<object>): Kind {
  const { task } = Object(result.spec);
  return task === "estimate" && "instance" in result ? "replay" : task;
}

export function viewOf(kind: Kind): ResultView<Result<object>> {
  return VIEWS[kind] as ResultView<Result<object>>;
}

function reportOf(result: Result<object>): TaskReport<Result<object>> {
  const { report } = viewOf(kindOf(result));
  return "points" in result ? sweepReport(report) : report;
}

/** The report of any result. */
export const taskReport: TaskReport<Result<object>> = {
  table: (result, width) => reportOf(result).table(result, width),
  sections: (result) => reportOf(result).sections(result),
  records: (result) => reportOf(result).records(result),
};
