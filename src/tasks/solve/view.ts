import * as z from "zod";
import { formatCount } from "../../base/format.js";
import { convergence, resolved } from "../presentation/convergence.js";
import type { Choices, Picture } from "../presentation/picture.js";
import { aligned, curve, each, header, numbers } from "../presentation/saved.js";
import type { Series } from "../presentation/series.js";
import type { ResultView } from "../presentation/view.js";
import { solveReport } from "./report.js";
import type { SolveResult } from "./result.js";

export const solveView: ResultView<SolveResult> = {
  report: solveReport,
  picture: solvePicture,
  offered: { x: ["step", "evaluations"], y: ["residual"], statistic: [] },
  saved: z.object({
    ...header({ method: z.object({ name: z.string() }), tolerance: z.number() }),
    ...each(["steps", "matvecs"], z.number()),
    residual: z.number().nullable(),
    x: curve,
    players: z.object({ x: curve, y: curve }).optional(),
    history: aligned({ steps: numbers, matvecs: numbers, residual: curve }),
    phases: z.array(z.object({ method: z.string() })),
  }),
};

function solvePicture({ spec, history, phases, x, converged }: SolveResult, choices: Choices): Picture {
  const [along, title] =
    choices.x === "evaluations" ? [history.matvecs, "matrix–vector products"] : [history.steps, "step"];
  const label = [...new Set(phases.map(({ method }) => method))].join(", then ") || spec.method.name;
  const tolerance = along.map(() => spec.tolerance);
  const series: Series = { label, x: along, y: resolved(history.residual), others: [["dashed", tolerance]] };
  return {
    ...convergence([series], title, "relative residual"),
    title: ["solve", `dimension ${formatCount(x.length)}`],
    subtitle: [converged ? "solved" : "not solved", `tolerance ${spec.tolerance.toExponential()}`],
    keys: [{ label: "tolerance", swatch: "dashed" }],
  };
}
