/** Why a solve stopped, in words. */
import { formatCount, formatNumber } from "../../base/format.js";
import { lawOf } from "../../math/linear/laws/index.js";
import type { Stop } from "./result.js";
import type { SolveState } from "./state.js";

/** @param mostSteps That the method can take. */
export function reasonFor(stopped: Stop, state: SolveState, mostSteps: number): string {
  const residual = formatNumber(state.relative(state.residual), 2);
  switch (stopped) {
    case "tolerance":
      return "The residual meets the tolerance.";
    case "steps":
      return `All ${formatCount(state.budget)} steps are spent, at a residual of ${residual}.${conditionNote(state)} ${state.budget < mostSteps ? "Allow more steps, or" : "The method has no more, so"} try ${rival(state)}.`;
    case "least-squares":
      return `No x does better than a residual of ${residual}, as far as f64 can tell: b lies outside the range of A, or A is too near singular to show otherwise. x is a least-squares solution.`;
    case "rounding":
      return `At ${residual} the residual is no larger than the rounding in A x, so f64 cannot meet this tolerance.`;
    case "stalled":
      return `The residual stopped falling at ${residual}.${conditionNote(state)} A may be singular or far from normal; try ${rival(state)}.`;
    case "diverged":
      return `The method diverged; x is the best point that was kept, with a residual of ${residual}. Leave the method out to have one tuned.`;
  }
}

function conditionNote({ phases }: SolveState): string {
  const { law, on } = phases.at(-1) ?? {};
  if (!law) return "";
  const { min, max } = lawOf(law).modulus;
  const condition = (max / min) ** (on === "hamiltonian" ? 0.5 : 1);
  return Number.isFinite(condition)
    ? ` The method was tuned for a condition number of ${formatNumber(condition, 1)}.`
    : "";
}

function rival({ phases, system }: SolveState): string {
  const adaptive = system.structure === "general" ? "gmres" : "conjugate-gradient";
  return phases.at(-1)?.method === adaptive ? "preconditioning the system yourself" : adaptive;
}
