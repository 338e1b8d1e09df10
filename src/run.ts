/** The tasks as users call them: each takes a spec, with or without a sweep. */

import * as z from "zod";
import { type Reading, withReading } from "./io/reading.js";
import { estimate as estimateOnce } from "./linear/estimate.js";
import { fit as fitOnce } from "./linear/fit/fit.js";
import { fitSchema } from "./linear/fit/spec.js";
import { solve as solveOnce } from "./linear/solve/solve.js";
import { solveSchema } from "./linear/solve/spec.js";
import { estimateSchema } from "./linear/spec.js";
import { spectrumSchema } from "./linear/spectrum/spec.js";
import { spectrum as spectrumOnce } from "./linear/spectrum/spectrum.js";
import { equilibrium as equilibriumOnce } from "./online/equilibrium/equilibrium.js";
import { equilibriumSchema } from "./online/equilibrium/spec.js";
import { regret as regretOnce } from "./online/regret/regret.js";
import { regretSchema } from "./online/regret/spec.js";
import type { Options, SamplingOptions } from "./options.js";
import type { Result } from "./result.js";
import { check } from "./spec/check.js";
import { format } from "./spec/fields.js";
import { isSwept, runSweep, type SweepResult, type Swept } from "./sweep/sweep.js";

interface Task<Spec, Shown, More> {
  (spec: Swept<Spec>, options?: Options<SweepResult<Shown>> & More): Promise<SweepResult<Shown>>;
  (spec: Spec, options?: Options<Shown> & More): Promise<Shown>;
}

function task<Spec, Shown extends Result<object>, Given>(
  schema: z.ZodObject,
  once: (spec: Spec, options: Given, reading: Reading) => Promise<Shown>,
): Task<Spec, Shown, Omit<Given, keyof Options>> {
  const read = (spec: Spec, options: Options<Shown>): Promise<Shown> =>
    withReading(options, (reading, own) => once(spec, own as Given, reading));
  const sweepOrOnce = (spec: Spec, options = {}): Promise<unknown> =>
    isSwept(spec) ? runSweep(spec, schema, options, read as never) : read(spec, options);
  return sweepOrOnce as never;
}

/** Runs methods on random instances of a problem, and gives their distance to the solutions beside the theory. */
export const estimate = task(estimateSchema, estimateOnce);
/** Samples a problem's eigenvalues, beside its limit law. */
export const spectrum = task(spectrumSchema, spectrumOnce);
/** Finds the fixed coefficients with the least mean dist² on a problem, and tries them on instances that it never saw. */
export const fit = task(fitSchema, fitOnce);
/** Solves A x = b, a bilinear game or F(x) = 0 in f64, and says why it stopped. */
export const solve = task(solveSchema, solveOnce);
/** Runs online learners many times on a sequence of losses, and gives their regret beside its bound. */
export const regret = task(regretSchema, regretOnce);
/** Solves min over x, max over y of a payoff by self-play, and bounds the game's value. */
export const equilibrium = task(equilibriumSchema, equilibriumOnce);

const TASKS = { estimate, spectrum, fit, solve, regret, equilibrium };

type Tasks = typeof TASKS;
type TaskName = keyof Tasks;
type Named<Name> = Name extends "estimate" ? { task?: Name } : { task: Name };
type SpecOf<Name extends TaskName> = Name extends unknown ? Parameters<Tasks[Name]>[0] & Named<Name> : never;
type SweptOf<Name extends TaskName> = Name extends unknown ? Swept<SpecOf<Name>> & Named<Name> : never;
type ResultOf<Name extends TaskName> = Awaited<ReturnType<Tasks[Name]>>;
type PointResult<Given> = ResultOf<Given extends { task: infer Name extends TaskName } ? Name : "estimate">;

export type ResultFor<Given> = Given extends { sweep: object } ? SweepResult<PointResult<Given>> : PointResult<Given>;
export type Spec = SpecOf<TaskName> | SweptOf<TaskName>;
export type TaskResult = ResultOf<TaskName> | SweepResult<ResultOf<TaskName>>;

/** The tasks whose instances can be run apart. */
type Sampled = "estimate" | "regret" | "equilibrium";
export type SampledSpec = SpecOf<Sampled>;
export type SweptSampledSpec = SweptOf<Sampled>;
export type SampledResult = ResultOf<Sampled>;

const taskSchema = z.looseObject({ format, task: z.enum(Object.keys(TASKS) as TaskName[]).default("estimate") });

/** Runs the task that `spec.task` names; by default `estimate`. */
export async function run<Given extends Spec>(
  spec: Given,
  options: SamplingOptions<ResultFor<Given>> = {},
): Promise<ResultFor<Given>> {
  return (TASKS[check(taskSchema, spec).task] as (spec: unknown, options: unknown) => never)(spec, options);
}
