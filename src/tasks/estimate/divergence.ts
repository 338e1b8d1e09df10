/** The warnings for methods that end farther from the solutions than they began: one for each cause, with its remedy. */

import { formatChance, formatList, isRough } from "../../base/format.js";
import { feelsLabels } from "../../math/linear/direct/setting.js";
import { chosenParameters } from "../../math/linear/methods/chosen.js";
import { offersFiniteSize } from "../../math/linear/methods/finite-size.js";
import { takesMargin } from "../../math/linear/methods/index.js";
import { assume, LARGEST_MARGIN } from "../../math/linear/methods/method.js";
import { batchOf, modeOf, type Procedure } from "../../math/linear/procedure.js";
import type { Plan } from "./plan.js";
import type { Prediction } from "./prediction.js";
import { lastOf, type MethodResult } from "./result.js";
import { fullGradientAdvice } from "./stability.js";

interface Cause {
  /** Methods with the same name share a warning, with the first one's remedy. It is the remedy itself by default. */
  name?: "undamped" | "edge" | "floor";
  remedy: string;
}

const VERBS: Partial<Record<string, string>> = { undamped: "does not converge", floor: "ends farther than it began" };

export function divergenceWarnings(plan: Plan, methods: MethodResult[], predictions: Partial<Prediction>[]): string[] {
  const diverged = methods.flatMap((method, index) =>
    lastOf(method.worseThanStart) > 0 ? { method, ...causeOf(plan, method, index, predictions[index] ?? {}) } : [],
  );
  const keyOf = ({ name, remedy }: Cause): string => name ?? remedy;
  function chance({ divergence: { mean, stderr } }: MethodResult): string {
    return `${isRough(lastOf(mean), lastOf(stderr)) ? "roughly " : ""}${formatChance(lastOf(mean))}`;
  }
  return [...new Set(diverged.map(keyOf))].map((key) => {
    const [first, ...others] = diverged.filter((each) => keyOf(each) === key);
    const shares = formatList([
      `${first.method.label} ${VERBS[key] ?? "diverges"} on ${chance(first.method)} of the instances`,
      ...others.map(({ method }) => `${method.label} on ${chance(method)}`),
    ]);
    return `${shares}. ${first.remedy}`;
  });
}

const ON_HAMILTONIAN = "Use average-case, which runs on the Hamiltonian.";
const INDEFINITE = `Some eigenvalue has no positive real part, so no step along −F is safe. ${ON_HAMILTONIAN}`;

/** For the methods that are not tuned from a law. */
const UNTUNED: Partial<Record<string, string>> = {
  momentum: "Try a smaller step or momentum.",
  rule: "Try smaller steps; tune finds the best parameters.",
  fitted: "It was made for other matrices: fit again, to this problem or with a larger margin.",
  "finite-size": "It makes the mean least, not every distance.",
  gmres: "It makes the residual least, which can take it farther from the solutions.",
  "conjugate-gradient": "Only rounding can do that to it.",
};

function floorOf({ spec }: Plan, index: number): Cause {
  const averaging = Object(spec.methods[index]).average ? "" : ", or average,";
  return { name: "floor", remedy: `That is its noise floor. A smaller or falling step${averaging} lowers it.` };
}

/** Noise alone takes no instance this many times beyond the mean square. */
const BEYOND_NOISE = 1000;

/** Nothing if the noise is not to blame. */
function noisyCause(
  plan: Plan,
  { dist2 }: MethodResult,
  index: number,
  { stability, quiet }: Partial<Prediction>,
): Cause | undefined {
  const { ensemble, noise } = plan.problem;
  const mean = (dist2.theory.limit ?? dist2.theory.exact)?.at(-1) ?? 1;
  const isModerate = (lastOf(dist2.max) ?? Infinity) < BEYOND_NOISE * mean;
  if (!batchOf(plan.job.methods[index])) {
    if (!noise || !isModerate) return undefined;
    if (quiet === undefined)
      return { remedy: "That may be just the noise: run it without, to see whether the method is to blame." };
    return quiet !== null && quiet <= 1 ? floorOf(plan, index) : undefined;
  }
  if (stability?.isStable === false) return { remedy: "The step is too large for the batch." };
  const isForced = noise || feelsLabels(ensemble);
  if (stability && isForced && isModerate) return floorOf(plan, index);
  const cause = !stability
    ? "The noise of its batches may grow faster than it is damped."
    : isModerate || ensemble.form === "stream"
      ? "It is stable in the long run, but batches can lengthen the error for a while."
      : "It is stable at large size and with rows in general position, but some of these data sets are not so.";
  return { remedy: `${cause} ${fullGradientAdvice(plan, index)[0] ?? "Try a smaller step or a larger batch."}` };
}

function causeOf(plan: Plan, method: MethodResult, index: number, prediction: Partial<Prediction>): Cause {
  const { spec, problem, job } = plan;
  const [filled, procedure] = [spec.methods[index], job.methods[index]];
  const noisy = noisyCause(plan, method, index, prediction);
  if (noisy) return noisy;
  const momenta = procedure.kind === "table" ? procedure.momentum.subarray(1) : steadyMomentum(filled, procedure);
  // Most such instances only oscillate, and no margin helps.
  if (spec.steps > 1 && momenta?.every((value) => value === 1))
    return { name: "undamped", remedy: "Nothing damps a momentum of 1, the tuning for a spectrum that reaches 0." };

  const needsHamiltonian = modeOf(procedure) === "operator" && assume({}, problem).on === "hamiltonian";
  const isGame = problem.spectrum === "imaginary";
  const descends = filled.name === "gradient" || (filled.name === "momentum" && momenta?.every((value) => value >= 0));
  if (needsHamiltonian && descends)
    return { remedy: isGame ? `Descent–ascent does so on every bilinear game. ${ON_HAMILTONIAN}` : INDEFINITE };
  if (filled.name === "alternating" && typeof filled.momentum === "number" && filled.momentum >= 0)
    return { remedy: 'Only negative momentum draws it to a solution: try {"name": "alternating", "momentum": -0.3}.' };
  if (!takesMargin(filled)) return { remedy: UNTUNED[filled.name] ?? "It has no margin to guard it." };

  const chosen = formatList(chosenParameters(filled, { problem, steps: spec.steps }));
  const { theory, median, q95 } = method.dist2;
  // Hardly one matrix in twenty lies beyond the range of the first ones, from which a sampler's law is taken.
  const typical = prediction.quiet ?? (theory.limit ?? (problem.lawIsAssumed ? q95 : median)).at(-1) ?? Infinity;
  const isAtEdge = !problem.lawIsExact && !problem.listed && typical <= 1;
  if (chosen && !isAtEdge) return { remedy: `The tuning does not suit this problem at any size: leave out ${chosen}.` };
  if (needsHamiltonian && !isGame) return { remedy: INDEFINITE };
  if (isAtEdge) return edgeCause(plan, index, chosen);
  const remedy = "It is tuned for the long run, and some errors grow before they fall.";
  return { remedy: filled.name === "nesterov" ? remedy : `${remedy} Use nesterov, which does not overshoot.` };
}

function steadyMomentum(filled: object, { kind }: Procedure): number[] | undefined {
  const isHeavyBall = kind === "written" && ["polyak", "momentum"].includes(Object(filled).name);
  return isHeavyBall && "momentum" in filled && typeof filled.momentum === "number" ? [filled.momentum] : undefined;
}

function edgeCause({ spec, problem }: Plan, index: number, chosen: string): Cause {
  const filled = spec.methods[index];
  const before = ("margin" in filled && filled.margin) || 0;
  const margin = Math.min(LARGEST_MARGIN, Number(Math.max(problem.margin ?? 0.2, 2 * before).toPrecision(1)));
  const example = `try {"name": "${filled.name}", "margin": ${margin}}${chosen && `, with no ${chosen}`}`;
  const remedy = offersFiniteSize(problem, spec.steps)
    ? `Use finite-size, which is optimal at this size, or guard the law's edge with a margin: ${example}.`
    : problem.spectrum === "complex"
      ? `At this size some eigenvalues stray from the law's support. A margin guards against those on its far side (${example}), ` +
        "but not against those near 0."
      : `A margin guards against eigenvalues beyond the law's edge: ${example}.`;
  return { name: chosen ? undefined : "edge", remedy };
}
