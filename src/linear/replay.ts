import { toNumber } from "../engine/wide.js";
import { InputError } from "../errors.js";
import { execute } from "../execute.js";
import { formatCount, formatValue } from "../format.js";
import { type Reading, withReading } from "../io/reading.js";
import { LIMITS } from "../limits.js";
import { checkOptions, type Options } from "../options.js";
import { withPauses } from "../pause.js";
import { type Result, resultHeader } from "../result.js";
import { methodCells } from "./curves.js";
import { refuseLargeMatrix } from "./engine.js";
import { sampleInstance } from "./instance.js";
import { inOriginalCoordinates, originalEntries } from "./original.js";
import { planEstimate } from "./plan.js";
import type { Curve } from "./result.js";
import type { EstimateSpec, FilledEstimateSpec } from "./spec.js";

export interface ReplayResult extends Result<FilledEstimateSpec> {
  instance: number;
  /** The rows of M for a game, of A otherwise. */
  matrix: number[][];
  /** x₀ − x*, of length 1. For a game, θ₁ and then θ₂. */
  start: number[];
  methods: { label: string; dist2: Curve }[];
}

/** One instance of an `estimate` spec: its matrix and start, and the curves that the back end finds on it. */
export async function replay(spec: EstimateSpec, instance: number, options: Options = {}): Promise<ReplayResult> {
  return withReading(checkOptions(options), (reading) => replayed(spec, instance, options, reading));
}

async function replayed(
  spec: EstimateSpec,
  instance: number,
  options: Options,
  reading: Reading,
): Promise<ReplayResult> {
  const began = performance.now();
  const plan = await planEstimate(spec, reading);
  const { seed, steps } = plan.job;
  if (!Number.isInteger(instance) || instance < 0 || instance >= plan.spec.instances) {
    const last = formatCount(plan.spec.instances - 1);
    throw new InputError("instance", `expected a whole number from 0 to ${last}, got ${formatValue(instance)}`);
  }
  refuseLargeMatrix(plan.job.ensemble, originalEntries(plan), LIMITS.replayEntries, "replay");
  const range = { first: instance, count: 1 };
  const ensemble = (await plan.problem.chunks?.ensembleOf(range)) ?? plan.job.ensemble;
  const execution = await execute({ ...plan.job, ensemble, tails: undefined }, range, options);
  const methods = plan.spec.methods.map(({ label }, index) => ({
    label,
    dist2: methodCells(execution.summary, steps, index).dist2.map((cell) => toNumber(cell.max)),
  }));
  const warnings = methods.some(({ dist2 }) => dist2.includes(null))
    ? ["Values beyond the range of f64 are null."]
    : [];
  const drawn = await withPauses(sampleInstance(ensemble, seed, instance), options.signal);
  const printed = await inOriginalCoordinates(plan, ensemble, drawn, instance, options.signal);
  return { ...resultHeader(plan.spec, execution, began, warnings), instance, ...printed, methods };
}
