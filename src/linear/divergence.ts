/** The warnings for methods that end farther from the solutions than they began: one for each cause, with its remedy. */
import { formatChance, formatList } from "../format.js";
import { offersFiniteSize } from "./methods/finite-size.js";
import { takesMargin } from "./methods/index.js";
import type { Plan } from "./plan.js";
import type { MethodResult } from "./result.js";

interface Cause {
  name: "undamped" | "game" | "step" | "tuning" | "edge";
  remedy: string;
}

export function divergenceWarnings(plan: Plan, methods: MethodResult[]): string[] {
  const { steps } = plan.spec;
  const diverged = methods.flatMap((method, index) =>
    method.worseThanStart[steps] > 0 ? { method, ...causeOf(plan, method, index) } : [],
  );
  return [...new Set(diverged.map(({ name }) => name))].map((name) => {
    const [first, ...others] = diverged.filter((each) => each.name === name);
    const chance = ({ divergence }: MethodResult): string => formatChance(divergence.mean[steps]);
    const shares = formatList([
      `${first.method.label} ${name === "undamped" ? "does not converge" : "diverges"} on ${chance(first.method)} of the instances`,
      ...others.map(({ method }) => `${method.label} on ${chance(method)}`),
    ]);
    return `${shares}. ${first.remedy}`;
  });
}

function causeOf({ spec, problem, job }: Plan, method: MethodResult, index: number): Cause {
  const [given, procedure] = [spec.methods[index], job.methods[index]];
  // Most such instances only oscillate, and no margin helps.
  if (spec.steps > 1 && procedure.kind === "table" && procedure.momentum.subarray(1).every((value) => value === 1))
    return { name: "undamped", remedy: "Nothing damps a momentum of 1, the tuning for a spectrum that reaches 0." };
  if (given.name === "gradient" && problem.spectrum === "imaginary")
    return { name: "game", remedy: "Descent–ascent does so on every bilinear game." };
  if (!takesMargin(given)) return { name: "step", remedy: "Try a smaller step or momentum." };
  const limit = method.dist2.theory.limit?.[spec.steps];
  if (problem.lawIsExact || limit === null || (limit ?? 0) > 1) {
    const remedy = "The tuning does not suit this problem at any size: check the parameters, or leave them out.";
    return { name: "tuning", remedy };
  }
  const before = ("margin" in given && given.margin) || 0;
  const margin = Number(Math.max(problem.margin ?? 0.2, 2 * before).toPrecision(1));
  const example = `try {"name": "${given.name}", "margin": ${margin}}`;
  const remedy = offersFiniteSize(problem, spec.steps)
    ? `Use finite-size, which is optimal at this size, or guard the law's edge with a margin: ${example}.`
    : problem.spectrum === "complex"
      ? `At this size some eigenvalues stray from the disk. A margin guards against those on its far side (${example}), ` +
        "but not against those near 0."
      : `A margin guards against eigenvalues beyond the law's edge: ${example}.`;
  return { name: "edge", remedy };
}
