/** Opens a result, which may come from a file: checks it as far as its picture, table and CSV read it. */
import * as z from "zod";
import { InputError } from "../errors.js";
import type { FitResult } from "../linear/fit/result.js";
import { type EstimateResult, STATISTICS } from "../linear/result.js";
import { upgradeEstimate } from "../linear/upgrade.js";
import { taskReport } from "../report/index.js";
import { replayReport } from "../report/replay.js";
import type { Report } from "../report/report.js";
import type { Result } from "../result.js";
import { check } from "../spec/check.js";
import { format } from "../spec/fields.js";
import type { SweepResult } from "../sweep/sweep.js";
import type { Kind } from "./choices.js";

/** Quicker than `z.array(z.number())` on millions of values. */
function listOf(isItem: (item: unknown) => boolean): z.ZodType<unknown[]> {
  const isList = (value: unknown): boolean => Array.isArray(value) && value.length > 0 && value.every(isItem);
  return z.custom<unknown[]>(isList, "expected a list of numbers");
}

const numbers = listOf(Number.isFinite);
const curve = listOf((item) => item === null || Number.isFinite(item));
const pair = z.tuple([z.number(), z.number()]);
const some = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).min(1);
const each = (names: readonly string[], schema: z.ZodType): Record<string, z.ZodType> =>
  Object.fromEntries(names.map((name) => [name, schema]));

function lengthsIn(value: unknown): number[] {
  if (Array.isArray(value)) return [value.length];
  return typeof value === "object" && value ? Object.values(value).flatMap(lengthsIn) : [];
}

/** An object whose lists, at any depth, run side by side. */
function aligned(shape: z.ZodRawShape): z.ZodType {
  return z.object(shape).refine((value) => new Set(lengthsIn(value)).size === 1, "its lists differ in length");
}

function header(spec: z.ZodRawShape): z.ZodRawShape {
  const run = z.object({ backend: z.string(), device: z.string(), instances: z.number(), seconds: z.number() });
  return { spec: z.object(spec), run, warnings: z.array(z.string()) };
}

const linear = { problem: z.object({ kind: z.string() }), seed: z.number() };
const stepped = { ...linear, steps: z.int().min(1) };
const statistics = {
  ...each(STATISTICS, curve),
  sampleMean: curve.optional(),
  ...each(["reliableUntil", "infiniteFrom"], z.int().optional()),
};
const theory = z.record(z.string(), curve);
const strategy = aligned({
  points: some(numbers),
  weights: some(z.number().positive()),
  names: z.array(z.string()).optional(),
});
const box = some(pair).optional();
const axis = z.enum(["real", "imaginary"]);

const estimate = z.object({
  ...header(stepped),
  methods: some(
    aligned({
      label: z.string(),
      evaluations: numbers,
      ...each(["dist2", "residual2"], z.object({ ...statistics, theory })),
      ...each(["dist", "residual"], z.object(statistics)),
      medianInterval: z.object({ low: curve, high: curve }),
      worseThanStart: numbers,
      divergence: z.object({ mean: numbers, stderr: numbers }).optional(),
      meanReliableUntil: z.int().min(0),
      halting: z.object({ median: z.int().nullable() }),
    }),
  ),
  comparisons: z
    .array(
      z.object({
        labels: z.tuple([z.string(), z.string()]),
        evaluations: numbers,
        wins: numbers,
        logRatio: z.object({ mean: curve, stderr: curve }),
      }),
    )
    .optional(),
});

const SCHEMAS: Record<Kind, z.ZodType> = {
  estimate,
  replay: z.object({
    ...header(stepped),
    instance: z.number(),
    methods: some(z.object({ label: z.string(), dist2: curve })),
  }),
  fit: z.object({
    ...header({ ...stepped, margin: z.number() }),
    method: z.discriminatedUnion("name", [
      aligned({ name: z.literal("momentum"), step: numbers, momentum: numbers }) as z.ZodObject,
      aligned({ name: z.literal("fitted"), step: numbers, momenta: some(z.array(z.number())) }) as z.ZodObject,
    ]),
    validation: estimate,
  }),
  solve: z.object({
    ...header({ method: z.object({ name: z.string() }), tolerance: z.number() }),
    ...each(["steps", "matvecs"], z.number()),
    residual: z.number().nullable(),
    x: curve,
    players: z.object({ x: curve, y: curve }).optional(),
    history: aligned({ steps: numbers, matvecs: numbers, residual: curve }),
    phases: z.array(z.object({ method: z.string() })),
  }),
  spectrum: z.object({
    ...header(linear),
    eigenvalues: some(pair),
    pinned: z.object({ value: z.number(), share: z.number() }).optional(),
    histogram: z
      .object({ axis, edges: numbers, counts: numbers, density: numbers })
      .refine(({ edges, density }) => edges.length === density.length + 1, "expected one more edge than bins")
      .optional(),
    density: aligned({ axis, points: numbers, values: numbers }).optional(),
    boundary: some(pair).optional(),
  }),
  regret: z.object({
    ...header({ losses: z.union([z.string(), z.object({ kind: z.string() })]), domain: box, rounds: z.number() }),
    learners: some(
      aligned({
        label: z.string(),
        rounds: some(z.number().min(1)),
        regret: z.object(each(["mean", "stderr", "q05", "median", "q95"], numbers)),
        stability: z.object({ mean: numbers, stderr: numbers }),
        bound: numbers.nullable(),
      }),
    ),
  }),
  equilibrium: z.object({
    ...header({
      payoff: z
        .union([
          z.string(),
          z.function(),
          z.object({
            matrix: some(z.custom((row) => Object(row).length > 0)).optional(),
            objective: z.string().optional(),
            radius: z.number().optional(),
          }),
        ])
        .optional(),
      learner: z.object({ name: z.string(), label: z.string().optional() }),
      ...each(["rounds", "runs"], z.number()),
      ...each(["x", "y"], box),
    }),
    value: z.object({ lower: z.number(), upper: z.number() }),
    strategies: z.object({ x: strategy, y: strategy }),
    pure: z.object({ x: numbers, worstCase: z.number(), name: z.string().optional() }),
    gap: aligned({ rounds: some(z.number().min(1)), mean: numbers, stderr: numbers }),
  }),
};

const tasks = Object.keys(SCHEMAS).filter((kind) => kind !== "replay") as Kind[];

/** @param source What to call the value in a message. */
export function openResult(value: unknown, source = "result"): { kind: Kind; result: Result<object> } {
  const given = Object(value);
  if (!("spec" in given && "run" in given && "format" in given))
    throw new InputError(source, "is not a result of avgcase; to get one from a spec, run it with --out result.json");
  if ("shard" in given)
    throw new InputError(source, "is one shard of a run; avgcase merge joins the shards into a result");
  const within = <Output>(lead: string, schema: z.ZodType<Output>): Output => {
    try {
      return check(schema, value);
    } catch (error) {
      throw error instanceof InputError ? new InputError(source, lead + error.message, { cause: error }) : error;
    }
  };
  within("", z.object({ format }));
  const { task } = within("is damaged at ", z.object({ spec: z.object({ task: z.enum(tasks) }) })).spec;
  const kind = task === "estimate" && "instance" in given ? "replay" : task;
  const points = some(z.object({ at: z.record(z.string(), z.unknown()), result: SCHEMAS[kind] }));
  within("is damaged at ", "points" in given ? z.object({ ...header({}), points }) : SCHEMAS[kind]);
  return { kind, result: upgraded(kind, given) };
}

function upgraded(kind: Kind, result: Result<object>): Result<object> {
  if ("points" in result) {
    const points = (result as SweepResult).points.map((point) => ({ ...point, result: upgraded(kind, point.result) }));
    return { ...result, points } as SweepResult;
  }
  if (kind === "estimate") return upgradeEstimate(result as EstimateResult);
  if (kind !== "fit") return result;
  return { ...result, validation: upgradeEstimate((result as FitResult).validation) } as FitResult;
}

export function reportFor(kind: Kind): Report<Result<object>> {
  return (kind === "replay" ? replayReport : taskReport) as Report<Result<object>>;
}
