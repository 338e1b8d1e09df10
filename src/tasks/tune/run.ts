/** Runs `tune`: searches the ranges, and validates the best point. */

import { InputError } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { withPauses } from "../../base/pause.js";
import type { Reading } from "../../base/reading.js";
import { check } from "../../base/spec/check.js";
import { gridOf } from "../../math/algebra/minimise.js";
import { feelsLabels } from "../../math/linear/direct/setting.js";
import type { MethodObject } from "../../math/linear/methods/index.js";
import { asObject, hasBatch, prepareMethod, tuneMethod } from "../../math/linear/methods/index.js";
import type { Context } from "../../math/linear/methods/method.js";
import type { Problem } from "../../math/linear/problems/problem.js";
import { batchOf, type Procedure } from "../../math/linear/procedure.js";
import type { Options } from "../../runtime/options.js";
import { checkOptions } from "../../runtime/options.js";
import { resultHeader } from "../../runtime/result.js";
import { Supervisor } from "../../runtime/supervisor.js";
import { refuseLoss } from "../estimate/measures.js";
import { split } from "../fit/split.js";
import { type Choices, validate } from "../fit/validate.js";
import { effortOf, RECORDED, withInstances } from "./effort.js";
import { Judge } from "./objective.js";
import type { Ranges } from "./ranges.js";
import { methodAt, pointOf, refuseIdleNames, valueAlong } from "./ranges.js";
import type { TuneResult } from "./result.js";
import { Sampler } from "./sampled.js";
import { candidatesIn, SEARCHES, type Searched, searched } from "./search.js";
import type { CheckedTuneSpec, TuneSpec } from "./spec.js";
import { tuneSchema, USUAL_INSTANCES } from "./spec.js";
import { tuneWarnings } from "./warnings.js";

export async function tune(input: TuneSpec, options: Options, reading: Reading): Promise<TuneResult> {
  const began = performance.now();
  const spec = check(tuneSchema, input);
  checkOptions(options);
  const { over, steps } = spec;
  const given = asObject(spec.method);
  refuseIdleNames(given, over);
  await prepareMethod(given, "method", reading);
  const whole = await split({ ...spec, instances: spec.instances ?? USUAL_INSTANCES }, reading, hasBatch(given));
  const { problem } = whole.training;
  if (spec.y === "loss") refuseLoss(problem.ensemble, "y");

  const dimension = Object.keys(over).length;
  const judge = new Judge(spec, problem, options.signal);
  const candidatesAt = (points: number[][]): MethodObject[] => points.map((point) => methodAt(given, over, point));
  const basis = await judge.settle(candidatesAt(gridOf(SEARCHES.sampled.cells[dimension - 1], dimension)));
  const { curve, procedure } = basis;
  const { search, instances } = effortOf(spec, problem, basis);
  const sides = withInstances(whole, instances);
  const sampler = new Sampler(spec, sides.training, options, procedure.kind === "written" ? 2 : undefined);
  if (options.onForecast) {
    const each = curve
      ? withPauses(judge.secondsFor(basis.candidate), options.signal)
      : sampler.secondsFor(basis.candidate);
    options.onForecast(candidatesIn(search, dimension) * (await each));
  }

  // Progress counts the grid as half, and the rounds and the validation as the rest.
  let done = search.rounds * dimension;
  const total = 2 * (done + 1);
  const backend = options.backend === "reference" || options.backend === "webgpu" ? options.backend : "cpu";
  async function objective(points: number[][]): Promise<number[]> {
    const candidates = candidatesAt(points);
    const values = await (curve
      ? withPauses(judge.predicted(candidates), options.signal)
      : sampler.values(candidates, judge));
    done = Math.min(total - 1, done + 1);
    options.onProgress?.({ done, total, backend });
    return values;
  }
  const hints = untunedPoints(given, over, { problem, steps, field: "method" });
  async function optimum(): Promise<Searched & { least: number }> {
    const found = await searched(objective, over, search, hints);
    const { point, value } = found.best;
    if (value === Infinity)
      throw new InputError("over", `${spec.y} overflows everywhere in these ranges; try smaller ones`);
    const least = await withPauses(judge.confirmed(methodAt(given, over, point), value), options.signal);
    return least === undefined ? optimum() : { ...found, least };
  }
  const { best, values, least } = await optimum();

  const method = methodAt(given, over, best.point);
  const supervisor = new Supervisor(options, sides.validation.instances);
  const labelled = { label: `tuned ${method.name}`, ...method };
  const validation = await validate(
    labelled,
    sides.validation,
    { ...spec, ...choicesFor(spec, problem, procedure) },
    { ...options, onProgress: undefined },
    supervisor,
  );
  options.onProgress?.({ done: total, total, backend: validation.run.backend });

  const ranges = Object.values(over);
  const landscape = {
    names: Object.keys(over),
    axes: ranges.map((range) => gridOf(search.cells[dimension - 1], 1).map(([share]) => valueAlong(range, share))),
    log10: values.map((value) => (Number.isFinite(value) ? value : null)),
    optimum: { at: ranges.map((range, k) => valueAlong(range, best.point[k])), log10: least },
    exact: curve === "exact",
    ...(curve === "limit" && { limit: true as const }),
  };
  const { run } = validation;
  const header = resultHeader(
    { ...spec, method: given, instances },
    {
      backend: run.backend,
      device: run.device,
      summary: { instances: run.instances },
      warnings: [...sampler.supervisor.warnings, ...supervisor.warnings],
    },
    began,
    tuneWarnings(spec, sides, landscape, validation, "stretchedCells" in search),
  );
  return {
    ...header,
    run: { ...header.run, ...(run.audit && { audit: run.audit }) },
    method,
    ...(sides.listed && { heldOut: sides.listed.heldOut }),
    validation,
    landscape,
  };
}

/** The default methods take full gradients, so a batch has `sgd` for its rival, and its average against a noise floor. */
function choicesFor({ steps, y }: CheckedTuneSpec, { ensemble, noise }: Problem, procedure: Procedure): Choices {
  const batch = batchOf(procedure);
  const hasFloor = noise || feelsLabels(ensemble);
  const isLong = steps > LIMITS.theorySteps && (procedure.kind === "written" || ensemble.form === "stream");
  // On a data set, measuring a step costs far more than taking it.
  const isCostly = !!batch && ensemble.form === "squares" && steps > RECORDED;
  const averaged = hasFloor ? [{ name: "sgd", label: "averaged sgd", batch, average: true } as const] : [];
  return {
    record: isLong || isCostly ? RECORDED : undefined,
    metrics: y === "loss" ? [y] : undefined,
    rivals: batch ? [{ name: "sgd", batch }, ...averaged] : undefined,
  };
}

/** The search starts from the method's own tuning too, and so never ends worse than that. */
function untunedPoints(method: MethodObject, over: Ranges, context: Context): number[][] {
  const point = pointOf({ ...method, ...tuneMethod(method, context).filled } as MethodObject, over);
  return point ? [point] : [];
}
