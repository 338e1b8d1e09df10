/** Runs a method with fixed coefficients on an estimated spectrum, and estimates again whenever it falls behind. */
import { InputError } from "../../base/errors.js";
import { lawOn } from "../../math/linear/laws/enclosure.js";
import type { LawSpec } from "../../math/linear/laws/index.js";
import { type MethodObject, tune } from "../../math/linear/methods/index.js";
import type { Spectral } from "../../math/linear/problems/problem.js";
import type { Schedule, Target } from "../../math/linear/table.js";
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
  const isTunedHere = Object.keys(method).every((key) => ["name", "label", "margin"].includes(key));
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
    const table = tableFor(state, method, law, on);
    if (table.on !== on && on === "operator") return undefined;
    if (!isTunedHere) return runAsGiven(state, method, law, on);

    state.begin({ method: method.name, on: table.on, law, ...(sign < 0 && { negated: true }) });
    const pace = table.on === on ? new Pace(enclosure, SLACK ** (unexplained + 1)) : undefined;
    const ended = await runPhase(state, table, sign, pace);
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
  const table = tableFor(state, method, law, of);
  state.begin({ method: method.name, on: table.on });
  return (await runPhase(state, table, 1)) as Stop;
}

/** @param of What `law` describes. Left out, a real law is the Hamiltonian's only if the operator has no real spectrum. */
function tableFor(
  state: SolveState,
  method: MethodObject,
  law: LawSpec,
  of?: Target,
): { on: Target; schedule: Schedule } {
  const { structure, transposed } = state.system;
  const isReal = of ? of === "operator" && law.kind !== "ellipse" : structure === "symmetric";
  const problem: Spectral = {
    spectrum: structure === "skew" ? "imaginary" : isReal ? "real" : "complex",
    law,
    unit: 1,
  };
  const table = tune(method, { problem, steps: state.budget, field: "method" }) as { on: Target; schedule: Schedule };
  if (table.on === "operator" && structure === "rectangular") throw needsSquare(method);
  if (table.on === "hamiltonian" && !transposed) throw needsTranspose(method);
  return table;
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
