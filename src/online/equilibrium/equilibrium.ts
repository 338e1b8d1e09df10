import { doubtWarnings, FORMULA_REMEDY } from "../../audit/warnings.js";
import { Cell } from "../../engine/statistics.js";
import type { Summary } from "../../engine/summary.js";
import { toNumber } from "../../engine/wide.js";
import { NO_FILES, type Reading } from "../../io/reading.js";
import { checkSamplingOptions, type SamplingOptions } from "../../options.js";
import { resultHeader } from "../../result.js";
import { complete, type Prepared } from "../../sampling.js";
import type { Execution } from "../../tally.js";
import { type ActionSet, pointOf } from "../actions.js";
import { boundsEverywhere, boundsOnGrid } from "./bounds.js";
import { type Plan, planEquilibrium } from "./plan.js";
import { bestPoint } from "./pure.js";
import type { EquilibriumResult, Strategy } from "./result.js";
import type { EquilibriumSpec } from "./spec.js";

export async function equilibrium(
  spec: EquilibriumSpec,
  options: SamplingOptions<EquilibriumResult>,
  reading: Reading,
): Promise<EquilibriumResult> {
  const began = performance.now();
  checkSamplingOptions(options);
  return complete(await prepareEquilibrium(spec, reading), options, { began });
}

export async function prepareEquilibrium(input: unknown, reading = NO_FILES): Promise<Prepared<EquilibriumResult>> {
  const plan = await planEquilibrium(input, reading);
  const { spec, job } = plan;
  return {
    spec,
    job,
    instances: spec.runs,
    finish: (execution, began, signal) => resultOf(plan, execution, began, signal, reading.signal?.aborted),
  };
}

async function resultOf(
  plan: Plan,
  execution: Execution,
  began: number,
  signal?: AbortSignal,
  hurried?: boolean,
): Promise<EquilibriumResult> {
  const { game, job, unit } = plan;
  const { summary } = execution;
  const [countOfX, countOfY] = job.players.map(({ actions }) => actions.count);
  const shares = [
    sharesOf(summary, job.recorded.length, countOfX),
    sharesOf(summary, job.recorded.length + countOfX, countOfY),
  ];
  const [x, y] = shares.map((own, at) => strategyOf(own, game.sources[at].set, game.names?.[at]));
  const { lower, upper, warnings } = game.continuum
    ? await boundsEverywhere(game.continuum, [x, y], unit, signal, hurried)
    : boundsOnGrid(game.sources, shares);
  const doubts = doubtWarnings(execution.audit?.doubts ?? [], ["self-play"], "round", FORMULA_REMEDY);
  const pure = await bestPoint(game, unit, signal, hurried);
  return {
    ...resultHeader(plan.spec, execution, began, [...doubts, ...warnings]),
    value: { lower, upper, certified: typeof plan.spec.payoff !== "function" },
    strategies: { x, y },
    pure,
    gap: gapOf(plan, summary),
  };
}

/** Totals of plays are whole numbers, so rounding them removes any trace of how the runs were batched. */
function sharesOf(summary: Summary, firstCell: number, length: number): Float64Array {
  const plays = Float64Array.from({ length }, (_, action) =>
    Math.round((toNumber(new Cell(summary, firstCell + action).moments().mean) ?? 0) * summary.instances),
  );
  const total = plays.reduce((sum, count) => sum + count);
  return plays.map((count) => count / total);
}

function strategyOf(shares: Float64Array, set: ActionSet, names?: string[]): Strategy {
  const played = [...shares.keys()].filter((action) => shares[action] > 0);
  return {
    points: played.map((action) => pointOf(set, action)),
    weights: played.map((action) => shares[action]),
    ...(names && { names: played.map((action) => names[action]) }),
  };
}

function gapOf({ job, unit }: Plan, summary: Summary): EquilibriumResult["gap"] {
  const moments = job.recorded.map((_, cell) => new Cell(summary, cell).moments());
  return {
    rounds: job.recorded,
    mean: moments.map(({ mean }) => Math.max(0, (toNumber(mean) ?? 0) * unit)),
    stderr: moments.map(({ stderr }) => (toNumber(stderr) ?? 0) * unit),
  };
}
