/** Runs a task at every point of a sweep. */
import type * as z from "zod";
import { InputError } from "../../base/errors.js";
import { check } from "../../base/spec/check.js";
import type { Options, SamplingOptions } from "../../runtime/options.js";
import type { Result } from "../../runtime/result.js";
import { describePoint, type Point, pointsOf, type Sweep } from "./points.js";

/** A spec may leave out what its sweep fills in. */
export type Swept<Spec> = { [Key in Exclude<keyof Spec, "sweep">]?: Partial<Spec[Key]> } & { sweep: Sweep };

/** Its `spec` is as it was given. Each point's own is filled in. */
export interface SweepResult<Shown = Result<object>> extends Result<{ format: number; task: string; sweep: Sweep }> {
  points: { at: Record<string, unknown>; result: Shown }[];
}

/** Planning a point and reading off its result, however small it is. */
const POINT_SECONDS = 0.03;

export function isSwept(spec: unknown): spec is { sweep: unknown } {
  return Object(spec).sweep !== undefined;
}

export async function runSweep<Shown extends Result<object>>(
  spec: { sweep: unknown },
  schema: z.ZodObject,
  options: SamplingOptions<SweepResult<Shown>>,
  runPoint: (spec: object, options: Options<Shown>) => Promise<Shown>,
): Promise<SweepResult<Shown>> {
  const began = performance.now();
  const wanted = pointsOf(spec);
  // A fault in the last point should not cost the time of all the others.
  for (const point of wanted) await at(point, async () => check(schema, point.spec));
  const points: SweepResult<Shown>["points"] = [];
  const resultOf = (some: typeof points): SweepResult<Shown> => gathered(spec, some, wanted.length, began);

  for (const [index, point] of wanted.entries()) {
    const earlier = [...points];
    const own: SamplingOptions<Shown> = {
      ...options,
      ...(options.checkpoint && { checkpoint: `${options.checkpoint}.${index + 1}` }),
      // As if the points that are left were like this one.
      onForecast:
        options.onForecast &&
        ((seconds): void => options.onForecast?.((seconds + POINT_SECONDS) * (wanted.length - index))),
      onProgress: (progress, soFar) =>
        options.onProgress?.(
          { ...progress, point: { index: index + 1, count: wanted.length } },
          soFar &&
            (async (): Promise<SweepResult<Shown>> => resultOf([...earlier, { at: point.at, result: await soFar() }])),
        ),
    };
    points.push({ at: point.at, result: await at(point, () => runPoint(point.spec, own)) });
  }
  return resultOf(points);
}

function at<T>(point: Point, work: () => Promise<T>): Promise<T> {
  return work().catch((error) => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.field, `${error.reason} (at ${describePoint(point.at)})`, { cause: error });
  });
}

function gathered<Shown extends Result<object>>(
  given: object,
  points: SweepResult<Shown>["points"],
  count: number,
  began: number,
): SweepResult<Shown> {
  const { format, spec, run } = points[points.length - 1].result;
  const { version, backend, device } = run;
  const instances = points.reduce((sum, { result }) => sum + result.run.instances, 0);
  const partial = points.length < count || run.partial;
  const warnings = points.flatMap(({ at, result }) =>
    result.warnings.map((text) => `At ${describePoint(at)}: ${text}`),
  );
  return {
    format,
    spec: { format, task: Object(spec).task, ...given } as SweepResult["spec"],
    run: {
      version,
      backend,
      device,
      instances,
      seconds: (performance.now() - began) / 1000,
      ...(partial && { partial }),
    },
    warnings: partial
      ? [`This result is partial: it reaches point ${points.length} of ${count}.`, ...warnings]
      : warnings,
    points,
  };
}
