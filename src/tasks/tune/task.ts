import { InputError } from "../../base/errors.js";
import { withPauses } from "../../base/pause.js";
import type { Reading } from "../../base/reading.js";
import { check } from "../../base/spec/check.js";
import { gridOf, minimise } from "../../math/algebra/minimise.js";
import type { MethodObject } from "../../math/linear/methods/index.js";
import { asObject, prepareMethod, tuneMethod } from "../../math/linear/methods/index.js";
import type { Context } from "../../math/linear/methods/method.js";
import type { Options } from "../../runtime/options.js";
import { checkOptions } from "../../runtime/options.js";
import { resultHeader } from "../../runtime/result.js";
import { Supervisor } from "../../runtime/supervisor.js";
import { split } from "../fit/split.js";
import { validate } from "../fit/validate.js";
import type { Task } from "../task.js";
import { Judge } from "./objective.js";
import type { Ranges } from "./ranges.js";
import { methodAt, pointOf, refuseIdleNames, valueAlong } from "./ranges.js";
import type { TuneResult } from "./result.js";
import type { TuneSpec } from "./spec.js";
import { tuneSchema } from "./spec.js";
import { tuneWarnings } from "./warnings.js";

export const tuneTask = {
  summary: "find the best parameters of a method or rule on average, and validate them",
  schema: tuneSchema,
  examples: [
    "tune bilinear --rows 64 --cols 128 --method polyak --over step=0:2,momentum=0:1",
    `tune disk --dim 100 --center 2 --radius 1 --rule "x = x - h*F(x - g*F(x))" --over h=0:1,g=0:1 --out landscape.svg`,
  ],
  run: tune,
} satisfies Task;

/** The grid's cells along an axis are by the number of parameters. A sample's noise makes a finer search idle. */
const SEARCHES = {
  exact: { cells: [128, 40, 12, 6], starts: 4, tolerance: 1e-7, rounds: 150 },
  sampled: { cells: [32, 12, 6, 4], starts: 1, tolerance: 1e-3, rounds: 40 },
};

async function tune(input: TuneSpec, options: Options, reading: Reading): Promise<TuneResult> {
  const began = performance.now();
  const spec = check(tuneSchema, input);
  checkOptions(options);
  const { over, steps } = spec;
  const given = asObject(spec.method);
  refuseIdleNames(given, over);
  await prepareMethod(given, "method", reading);
  const sides = await split(spec, reading);
  const { problem } = sides.training;

  const dimension = Object.keys(over).length;
  const judge = new Judge(spec, sides.training, options);
  const candidatesAt = (points: number[][]): MethodObject[] => points.map((point) => methodAt(given, over, point));
  const exact = await withPauses(
    judge.settle(candidatesAt(gridOf(SEARCHES.sampled.cells[dimension - 1], dimension))),
    options.signal,
  );
  const { cells, rounds, ...rest } = SEARCHES[exact ? "exact" : "sampled"];
  const search = { ...rest, cells: cells[dimension - 1], rounds: rounds * dimension };

  // Progress counts the grid as half, and the rounds and the validation as the rest.
  const total = 2 * (search.rounds + 1);
  let done = search.rounds;
  const backend = options.backend === "reference" || options.backend === "webgpu" ? options.backend : "cpu";
  async function objective(points: number[][]): Promise<number[]> {
    const values = await judge.values(candidatesAt(points));
    options.onProgress?.({ done: ++done, total, backend });
    return values;
  }
  const { best, values } = await minimise(
    objective,
    dimension,
    search,
    untunedPoints(given, over, { problem, steps, field: "method" }),
  );
  if (best.value === Infinity)
    throw new InputError("over", `${spec.y} overflows everywhere in these ranges; try smaller ones`);

  const method = methodAt(given, over, best.point);
  const supervisor = new Supervisor(options, sides.validation.instances);
  const labelled = { label: `tuned ${method.name}`, ...method };
  const validation = await validate(
    labelled,
    sides.validation,
    spec,
    { ...options, onProgress: undefined },
    supervisor,
  );
  options.onProgress?.({ done: total, total, backend: validation.run.backend });

  const ranges = Object.values(over);
  const landscape = {
    names: Object.keys(over),
    axes: ranges.map((range) => gridOf(search.cells, 1).map(([share]) => valueAlong(range, share))),
    log10: values.map((value) => (Number.isFinite(value) ? value : null)),
    optimum: { at: ranges.map((range, k) => valueAlong(range, best.point[k])), log10: best.value },
    exact,
  };
  const { run } = validation;
  const header = resultHeader(
    { ...spec, method: given },
    {
      backend: run.backend,
      device: run.device,
      summary: { instances: run.instances },
      warnings: [...judge.supervisor.warnings, ...supervisor.warnings],
    },
    began,
    tuneWarnings(spec, sides, landscape, validation),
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

/** The search starts from the method's own tuning too, and so never ends worse than that. */
function untunedPoints(method: MethodObject, over: Ranges, context: Context): number[][] {
  const point = pointOf({ ...method, ...tuneMethod(method, context).filled } as MethodObject, over);
  return point ? [point] : [];
}
