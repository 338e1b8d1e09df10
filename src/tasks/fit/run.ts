/** Runs `fit`: pools the instances' Krylov matrices, finds the best method for them, and validates it. */

import { InputError } from "../../base/errors.js";
import { formatCount } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import { type Pausable, withPauses } from "../../base/pause.js";
import type { Reading } from "../../base/reading.js";
import { check } from "../../base/spec/check.js";
import { settingOf } from "../../math/linear/direct/plan.js";
import { needsDirect, stateLength } from "../../math/linear/direct/setting.js";
import { engineFor, ensembleFor } from "../../math/linear/ensembles/engine.js";
import { type KrylovJob, krylovJob } from "../../math/linear/job.js";
import { optimalSchedule } from "../../math/linear/krylov/optimal.js";
import { assume } from "../../math/linear/methods/method.js";
import type { Row } from "../../math/linear/table.js";
import { secondsFor } from "../../runtime/forecast.js";
import { checkOptions, type Options } from "../../runtime/options.js";
import { resultHeader } from "../../runtime/result.js";
import { Supervisor } from "../../runtime/supervisor.js";
import { gather } from "./gather.js";
import { defaultMargin, withMargin } from "./margin.js";
import { multiplyBy } from "./pool.js";
import type { FitResult, FittedMethod } from "./result.js";
import { type CheckedFitSpec, type FitSpec, fitSchema } from "./spec.js";
import { type Side, split } from "./split.js";
import { validate } from "./validate.js";
import { fitWarnings } from "./warnings.js";

/** For an instance, times the square of the steps, or their cube where the operator is not symmetric. */
const POOLING_SECONDS = 5e-9;

export async function fit(input: FitSpec, options: Options, reading: Reading): Promise<FitResult> {
  const began = performance.now();
  const spec = check(fitSchema, input);
  checkOptions(options);
  const sides = await split(spec, reading);
  const { problem, instances } = sides.training;
  const total = instances + sides.validation.instances;
  const supervisor = new Supervisor(options, Math.min(instances, sides.validation.instances));
  const after = (earlier: number): Options => ({
    ...options,
    onProgress: ({ done, backend }) => options.onProgress?.({ done: earlier + done, total, backend }),
  });

  const job = jobFor(sides.training, spec.steps);
  const pooling = POOLING_SECONDS * spec.steps ** (job.symmetric ? 2 : 3);
  options.onForecast?.(secondsFor(job, instances, options) + instances * pooling);
  const distinct = sides.listed?.seen ?? instances;
  const { pooled, groups, source } = await gather(
    { job, instances, distinct, chunks: problem.chunks },
    supervisor,
    after(0),
  );
  const margin = spec.margin ?? (await withPauses(defaultMargin(groups, job), options.signal));
  const widened = await withPauses(withMargin(pooled, margin, job), options.signal);
  const method = await withPauses(methodFor(widened, job, spec.form, problem.unit), options.signal);
  const validation = await validate(method, sides.validation, spec, after(instances), supervisor);
  const { backend, device } = validation.run;
  return {
    ...resultHeader(
      { ...spec, margin },
      { backend, device, audit: source?.audit, summary: { instances }, warnings: [...supervisor.warnings] },
      began,
      fitWarnings(sides, validation, margin),
    ),
    method,
    ...(sides.listed && { heldOut: sides.listed.heldOut }),
    validation,
  };
}

function jobFor({ problem, seed }: Side, steps: number): KrylovJob {
  const { on } = assume({}, problem);
  const symmetric = on === "hamiltonian" || problem.spectrum === "real";
  const engine = engineFor("auto", problem.ensemble);
  const direct = needsDirect(problem.ensemble) ? settingOf(engine, problem) : undefined;
  const ensemble = direct?.ensemble ?? ensembleFor(engine, problem.ensemble, [{ on, degree: steps }]);
  const most = Math.min(
    LIMITS.fitSteps,
    Math.floor(LIMITS.longEntries / (direct ? stateLength(direct.ensemble) : ensemble.size)),
  );
  if (!symmetric && steps > most) {
    const reason = `a fit to an operator that is not symmetric may take ${formatCount(most)} steps at this size`;
    throw new InputError("steps", `${reason}, got ${formatCount(steps)}`);
  }
  return krylovJob({ seed, ensemble, direct, on, symmetric, steps });
}

function* methodFor(
  pooled: Float64Array,
  job: KrylovJob,
  form: CheckedFitSpec["form"],
  unit: number,
): Pausable<FittedMethod> {
  const { on, steps, symmetric } = job;
  const start = new Float64Array(steps + 1).fill(1, 0, 1);
  const short = form === "auto" ? symmetric : form === "momentum";
  const schedule = optimalSchedule(multiplyBy(pooled, job), start, short);
  const rows: Row[] = [];
  while (rows.length < steps) {
    rows.push(schedule(rows.length + 1));
    yield;
  }
  const factor = on === "hamiltonian" ? (1 / unit) * (1 / unit) : 1 / unit;
  // Adding 0 clears the sign of −0, which JSON would lose.
  const step = rows.map((row) => row.step * factor + 0);
  return short
    ? { name: "momentum", on, step, momentum: rows.map(({ momentum = 0 }) => momentum + 0) }
    : { name: "fitted", on, step, momenta: rows.map(({ momenta = [] }) => momenta.map((weight) => weight + 0)) };
}
