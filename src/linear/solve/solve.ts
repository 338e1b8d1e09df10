import { sourceInF64 } from "../../in-f64.js";
import type { Reading } from "../../io/reading.js";
import { checkOptions, type Options } from "../../options.js";
import { pauseIfDue } from "../../pause.js";
import { resultHeader } from "../../result.js";
import { check } from "../../spec/check.js";
import { asObject, type MethodObject, prepareMethod } from "../methods/index.js";
import { conjugateGradient } from "./conjugate-gradient.js";
import { Course } from "./course.js";
import { gmres } from "./gmres.js";
import { reasonFor } from "./reason.js";
import type { SolveResult, Stop } from "./result.js";
import { DEFAULT_STEPS, type SolveSpec, solveSchema } from "./spec.js";
import { systemOf } from "./system.js";
import { needsSquare, needsTranspose, solveTuned } from "./tuned.js";

export async function solve(input: SolveSpec, options: Options, reading: Reading): Promise<SolveResult> {
  const began = performance.now();
  const spec = check(solveSchema, input);
  const { signal, onProgress } = checkOptions(options);
  const source = sourceInF64("solve", options);

  const method = asObject(spec.method);
  await prepareMethod(method, "method", reading);
  const warnings: string[] = [];
  const system = await systemOf(spec, reading, warnings);
  const steps = spec.steps ?? Math.max(1, Math.min(DEFAULT_STEPS, mostSteps(method)));
  await pauseIfDue(signal);
  const course = new Course(system, spec.tolerance, steps, warnings, {
    signal,
    onSteps: (done): void => onProgress?.({ done, total: steps, backend: source.backend }),
  });
  const ended = course.solved ? "tolerance" : await runMethod(course, method);
  if (ended !== "least-squares") course.returnToBest();
  course.finish();

  const stopped = course.solved ? "tolerance" : ended;
  const reason = reasonFor(stopped, course, mostSteps(method));
  const x = Array.from(course.x);
  if (!course.solved) warnings.push(`Not converged. ${reason}`);
  return {
    ...resultHeader({ ...spec, method, steps }, { ...source, summary: { instances: 1 } }, began, warnings),
    x,
    ...(system.split && { players: { x: x.slice(0, system.split), y: x.slice(system.split) } }),
    converged: course.solved,
    stopped,
    reason,
    steps: course.steps,
    matvecs: system.counter.matvecs,
    residual: course.relative(course.residual),
    history: course.history,
    phases: course.phases,
  };
}

/** A list of coefficients ends. */
function mostSteps(method: MethodObject): number {
  const lists = Object.values(method).filter(Array.isArray);
  return Math.min(...lists.map(({ length }) => length));
}

function runMethod(course: Course, method: MethodObject): Promise<Stop> {
  const { structure, transposed } = course.system;
  if (method.name === "gmres") {
    if (structure === "rectangular") throw needsSquare(method);
    return gmres(course);
  }
  if (method.name !== "conjugate-gradient") return solveTuned(course, method);
  if (!transposed) throw needsTranspose(method);
  return conjugateGradient(course, transposed);
}
