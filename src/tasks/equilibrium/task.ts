import { NO_FILES } from "../../io/reading.js";
import { type ActionSet, pointOf } from "../../math/online/actions.js";
import { Cell } from "../../math/statistics/cell.js";
import type { Summary } from "../../math/statistics/summary.js";
import { toNumber } from "../../math/statistics/wide.js";
import { doubtWarnings, FORMULA_REMEDY } from "../../runtime/audit/warnings.js";
import { resultHeader } from "../../runtime/result.js";
import type { Prepared } from "../../runtime/sampled-run.js";
import type { Execution } from "../../runtime/tally.js";
import { sampled, type Task } from "../task.js";
import { boundsEverywhere, boundsOnGrid } from "./bounds.js";
import { type Plan, planEquilibrium } from "./plan.js";
import { bestPoint } from "./pure.js";
import type { EquilibriumResult, Strategy } from "./result.js";
import { type EquilibriumSpec, equilibriumSchema } from "./spec.js";

export const equilibriumTask = {
  summary: "solve a min-max game by self-play, with proved bounds on its value",
  schema: equilibriumSchema,
  examples: [
    'equilibrium --payoff "x^2 + y - 2*x*y^2" --x=-1:1 --y=-1:1',
    `equilibrium --payoff '{"matrix":[[0,1,-1],[-1,0,1],[1,-1,0]]}' --out strategies.csv`,
    `equilibrium --payoff '{"kind":"robust","objective":"x^4 - x^2 + x/4","radius":0.3}' --x=-2:2`,
  ],
  ...sampled<EquilibriumSpec, EquilibriumResult>(prepareEquilibrium),
} satisfies Task;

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
