/** Why a solve stopped, in words. */
import { formatCount, formatNumber } from "../../format.js";
import { lawOf } from "../laws/index.js";
import type { Course } from "./course.js";
import type { Stop } from "./result.js";

/** @param mostSteps That the method can take. */
export function reasonFor(stopped: Stop, course: Course, mostSteps: number): string {
  const residual = formatNumber(course.relative(course.residual), 2);
  switch (stopped) {
    case "tolerance":
      return "The residual meets the tolerance.";
    case "steps":
      return `All ${formatCount(course.budget)} steps are spent, at a residual of ${residual}.${conditionNote(course)} ${course.budget < mostSteps ? "Allow more steps, or" : "The method has no more, so"} try ${rival(course)}.`;
    case "least-squares":
      return `No x does better than a residual of ${residual}, as far as f64 can tell: b lies outside the range of A, or A is too near singular to show otherwise. x is a least-squares solution.`;
    case "rounding":
      return `At ${residual} the residual is no larger than the rounding in A x, so f64 cannot meet this tolerance.`;
    case "stalled":
      return `The residual stopped falling at ${residual}.${conditionNote(course)} A may be singular or far from normal; try ${rival(course)}.`;
    case "diverged":
      return `The method diverged; x is the best point that was kept, with a residual of ${residual}. Leave the method out to have one tuned.`;
  }
}

function conditionNote({ phases }: Course): string {
  const { law, on } = phases.at(-1) ?? {};
  if (!law) return "";
  const { min, max } = lawOf(law).modulus;
  const condition = (max / min) ** (on === "hamiltonian" ? 0.5 : 1);
  return Number.isFinite(condition)
    ? ` The method was tuned for a condition number of ${formatNumber(condition, 1)}.`
    : "";
}

function rival({ phases, system }: Course): string {
  const adaptive = system.structure === "general" ? "gmres" : "conjugate-gradient";
  return phases.at(-1)?.method === adaptive ? "preconditioning the system yourself" : adaptive;
}
