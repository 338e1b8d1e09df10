/** Runs a method with fixed coefficients on an estimated spectrum, and estimates again whenever it falls behind. */
import { InputError } from "../../errors.js";
import type { LawSpec } from "../laws/index.js";
import { type MethodObject, tune } from "../methods/index.js";
import type { Problem } from "../problems/problem.js";
import type { Schedule, Target } from "../table.js";
import type { Course } from "./course.js";
import { lawOn } from "./enclosure.js";
import { gmres } from "./gmres.js";
import type { Stop } from "./result.js";
import { Spectrum } from "./spectrum.js";
import { runStretch } from "./stretch.js";
import { Watch } from "./watch.js";

/** Each stretch that falls behind for no visible reason allows this much more for transients. */
const SLACK = 8;
const MOST_UNEXPLAINED = 4;
const MOST_ESTIMATES = 60;

export async function solveTuned(course: Course, method: MethodObject): Promise<Stop> {
  const { structure, transposed } = course.system;
  if ("law" in method && method.law) {
    const { law, ...rest } = method;
    const ended = await runAsGiven(course, method, law);
    if (ended !== "diverged") return ended;
    course.warnings.push("The method diverged under the law that was given, so the spectrum was estimated instead.");
    course.returnToBest();
    return solveTuned(course, rest as MethodObject);
  }
  if (structure === "symmetric" || structure === "general") {
    const ended = await follow(course, method, new Spectrum(course, "operator"));
    if (ended) return ended;
    course.returnToBest();
  }
  if (transposed) return (await follow(course, method, new Spectrum(course, "hamiltonian"))) ?? "stalled";
  course.warnings.push(`${method.name} would need the operator's transpose on this spectrum, so gmres took over.`);
  return gmres(course);
}

/** Resolves to nothing if the method cannot get on with this spectrum. */
async function follow(course: Course, method: MethodObject, spectrum: Spectrum): Promise<Stop | undefined> {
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
    const table = tableFor(course, method, law, on);
    if (table.on !== on && on === "operator") return undefined;
    if (!isTunedHere) return runAsGiven(course, method, law, on);

    course.begin({ method: method.name, on: table.on, law, ...(sign < 0 && { negated: true }) });
    const watch = table.on === on ? new Watch(enclosure, SLACK ** (unexplained + 1)) : undefined;
    const ended = await runStretch(course, table, sign, watch);
    if (ended !== "behind" && ended !== "diverged") return ended;
    if (course.isAtRoundingFloor) return "rounding";
    if (!(await spectrum.probe())) {
      if (ended === "diverged" && on === "hamiltonian") return ended;
      unexplained++;
    }
    course.returnToBest();
  }
  return undefined;
}

/** A user's own coefficients or law: there is no estimate to correct. */
async function runAsGiven(course: Course, method: MethodObject, law: LawSpec, of?: Target): Promise<Stop> {
  const table = tableFor(course, method, law, of);
  course.begin({ method: method.name, on: table.on });
  return (await runStretch(course, table, 1)) as Stop;
}

/** @param of What `law` describes. Left out, a real law is the Hamiltonian's only if the operator has no real spectrum. */
function tableFor(course: Course, method: MethodObject, law: LawSpec, of?: Target): { on: Target; schedule: Schedule } {
  const { structure, transposed } = course.system;
  const isReal = of ? of === "operator" && law.kind !== "ellipse" : structure === "symmetric";
  const problem: Problem = {
    ensemble: { form: "diagonal", size: 1, line: { kind: "exponential" } },
    unit: 1,
    spectrum: structure === "skew" ? "imaginary" : isReal ? "real" : "complex",
    law,
    lawIsExact: false,
    methods: [],
  };
  const table = tune(method, { problem, steps: course.budget, field: "method" }) as { on: Target; schedule: Schedule };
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
