/** Runs a method with fixed coefficients on an estimated spectrum, and estimates again whenever it falls behind. */

import { InputError } from "../../base/errors.js";
import { lawOn } from "../../math/linear/laws/enclosure.js";
import type { LawSpec } from "../../math/linear/laws/index.js";
import { routineOf } from "../../math/linear/methods/compiled.js";
import type { MethodObject } from "../../math/linear/methods/index.js";
import { tuneMethod } from "../../math/linear/methods/index.js";
import type { Prescribed } from "../../math/linear/methods/method.js";
import type { Spectral } from "../../math/linear/problems/problem.js";
import { rowsOf } from "../../math/linear/rules/as-table.js";
import type { Routine } from "../../math/linear/rules/routine.js";
import { routineOfRows } from "../../math/linear/rules/table-routine.js";
import type { Row, Target } from "../../math/linear/table.js";
import { gmres } from "./gmres.js";
import { Pace } from "./pace.js";
import { runPhase } from "./phase.js";
import type { Stop } from "./result.js";
import { Spectrum } from "./spectrum.js";
import type { SolveState } from "./state.js";

/** Each phase that falls behind for no visible reason allows this much more for transients. */
const SLACK = 8;
const MOST_UNEXPLAINED = 4;
const MOST_ESTIMATES = 60;
const PROBED_STEPS = 8;

export async function solveTuned(state: SolveState, method: MethodObject): Promise<Stop> {
  const { structure, transposed } = state.system;
  if ("law" in method && method.law) {
    const { law, ...rest } = method;
    const ended = await runAsGiven(state, method, law);
    if (ended !== "diverged") return ended;
    state.warnings.push("The method diverged under the law that was given, so the spectrum was estimated instead.");
    state.returnToBest();
    return solveTuned(state, rest as MethodObject);
  }
  if (structure === "symmetric" || structure === "general") {
    const ended = await follow(state, method, new Spectrum(state, "operator"));
    if (ended) return ended;
    state.returnToBest();
  }
  if (transposed) return (await follow(state, method, new Spectrum(state, "hamiltonian"))) ?? "stalled";
  state.warnings.push(`${method.name} would need the operator's transpose on this spectrum, so gmres took over.`);
  return gmres(state);
}

/** Resolves to nothing if the method cannot get on with this spectrum. */
async function follow(state: SolveState, method: MethodObject, spectrum: Spectrum): Promise<Stop | undefined> {
  const isTunedHere = Object.keys(method).every((key) => ["name", "label", "margin", "average"].includes(key));
  await spectrum.probe();
  for (
    let [estimates, unexplained] = [1, 0];
    estimates < MOST_ESTIMATES && unexplained < MOST_UNEXPLAINED;
    estimates++
  ) {
    const { enclosure, on, sign } = spectrum;
    if (!enclosure) return on === "hamiltonian" ? "least-squares" : undefined;
    if (on === "operator" && spectrum.isHamiltonianFaster) return undefined;
    const law = lawOn(enclosure);
    const routine = routineFor(state, method, law, sign, on);
    if (targetOf(routine) !== on && on === "operator") return undefined;
    if (!isTunedHere) return runAsGiven(state, method, law, on);

    state.begin({ method: method.name, on: targetOf(routine), law, ...(sign < 0 && { negated: true }) });
    const pace = routine.mode === on ? new Pace(enclosure, SLACK ** (unexplained + 1), sign) : undefined;
    const ended = await runPhase(state, routine, pace);
    if (ended !== "behind" && ended !== "diverged") return ended;
    if (state.isAtRoundingFloor) return "rounding";
    if (!(await spectrum.probe())) {
      if (ended === "diverged" && on === "hamiltonian") return ended;
      unexplained++;
    }
    state.returnToBest();
  }
  return undefined;
}

/** A user's own coefficients or law: there is no estimate to correct. */
async function runAsGiven(state: SolveState, method: MethodObject, law: LawSpec, of?: Target): Promise<Stop> {
  const routine = routineFor(state, method, law, 1, of);
  state.begin({ method: method.name, on: targetOf(routine) });
  return (await runPhase(state, routine)) as Stop;
}

/** @param of What `law` describes. Left out, a real law is the Hamiltonian's only if the operator has no real spectrum. */
function routineFor(state: SolveState, method: MethodObject, law: LawSpec, sign: number, of?: Target): Routine {
  const { structure, transposed, split } = state.system;
  const isReal = of ? of === "operator" && law.kind !== "ellipse" : structure === "symmetric";
  const problem: Spectral = {
    spectrum: structure === "skew" ? "imaginary" : isReal ? "real" : "complex",
    law,
    unit: 1,
    firstPlayer: split === undefined ? undefined : 0,
  };
  const context = { problem, steps: state.budget, field: "method" };
  const compiled = (): Routine => routineOf(method, tuneMethod(method, context) as Prescribed, context, { unit: sign });
  const routine = compiled();
  if (routine.mode !== "hamiltonian" && structure === "rectangular") throw needsSquare(method);
  if (["hamiltonian", "mixed"].includes(routine.mode) && !transposed) throw needsTranspose(method);
  // A table needs no product to measure its point. A built-in method has one form at all steps, so a few tell if it fits.
  if (routine.usesProduct || method.name === "rule" || routine.mode !== targetOf(routine)) return routine;
  const probe = rowsOf(compiled());
  for (let t = 1; t <= Math.min(PROBED_STEPS, state.budget); t++) if (!probe(t)) return routine;
  return routineOfRows(targetOf(routine), rowsOf(routine) as (t: number) => Row[]);
}

function targetOf({ mode }: Routine): Target {
  return mode === "hamiltonian" ? mode : "operator";
}

export function needsSquare(method: MethodObject): InputError {
  const rivals = `${untuned("average-case", method)} and conjugate-gradient`;
  return new InputError("method", `${method.name} needs a square matrix; ${rivals} take any`);
}

export function needsTranspose(method: MethodObject): InputError {
  const remedy = `give it as a matrix, or use ${untuned("average-case", method)} or gmres`;
  return new InputError("method", `${method.name} would need the transpose of this operator; ${remedy}`);
}

/** A method that is advised in its own place was refused for its law. */
function untuned(advised: MethodObject["name"], { name }: MethodObject): string {
  return advised === name ? `${advised} with no law` : advised;
}
