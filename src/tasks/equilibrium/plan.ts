/** From a spec to numbers: checks it, scales each player's learner, and makes the job for a back end. */

import { InputError } from "../../base/errors.js";
import { type Pausable, withPauses } from "../../base/pause.js";
import type { Reading } from "../../base/reading.js";
import { check } from "../../base/spec/check.js";
import { type EquilibriumJob, equilibriumJob, type Player } from "../../math/online/job.js";
import { type LearnerObject, ruleOf, scaleOf } from "../../math/online/learners.js";
import {
  describeRefused,
  inUnits,
  type Measured,
  type Refusal,
  steepnessOf,
  unitFor,
} from "../../math/online/losses.js";
import { withoutOffset } from "../../math/online/offset.js";
import { refuseUndefined } from "./defined.js";
import { bindPlayers, type Game, gameOf } from "./game.js";
import { equilibriumSchema, type FilledEquilibriumSpec, type GameLearner, gameLearnerSchema, PLAYERS } from "./spec.js";

export interface Plan {
  spec: FilledEquilibriumSpec;
  game: Game;
  job: EquilibriumJob;
  /** The job's losses are the true ones divided by this, which is about the payoff's range. */
  unit: number;
}

/** By default, runs add up to about a second of a CPU's work. */
const [DEFAULT_WORK, FEWEST_RUNS, MOST_RUNS] = [4e9, 4, 256];

/**
 * The noise that is safe against an adversary is more than another learner calls for, and most of the gap is then the
 * noise's own pull. A constant share of it keeps the rates; `docs/games.md` has the measurements.
 */
const CALM = 0.5;

export async function planEquilibrium(input: unknown, reading: Reading): Promise<Plan> {
  const spec = check(equilibriumSchema, input);
  const { rounds, seed } = spec;
  const learner = typeof spec.learner === "string" ? check(gameLearnerSchema, { name: spec.learner }) : spec.learner;
  const game = await gameOf(spec, reading);
  const sources: Measured[] = [];
  for (const own of PLAYERS.keys()) sources.push(await withPauses(lossesOf(game, own), reading.signal));
  if (game.continuum) refuseUndefined(game.continuum.losses[0], game.continuum.regions, game.field);

  const unit = unitFor(Math.max(...sources.map(({ steepness }) => steepness.range)));
  const scales = { x: 0, y: 0 };
  const players: Player[] = [];
  for (const [own, source] of sources.entries()) {
    const { set, steepness } = source;
    const mine = learnerOf(learner, PLAYERS[own]);
    const setting = { set, rounds, losses: steepness, field: "learner" };
    const optimistic = learner.name === "optimistic-ftpl";
    const noise = CALM * steepness.slope * rounds ** (optimistic ? 0.25 : 0.5);
    const scale = scaleOf(mine, setting, noise);
    scales[PLAYERS[own]] = scale;
    const rule = ruleOf(mine, scale, setting, unit, optimistic ? learner.guess : "none");
    const losses = await withPauses(inUnits(source, unit, game.field), reading.signal);
    players.push({ actions: set.actions, losses, rule });
  }
  const job = equilibriumJob({ seed, rounds, players: [players[0], players[1]] });
  const affordable = 2 ** Math.floor(Math.log2(DEFAULT_WORK / job.work));
  const filled = {
    ...spec,
    learner: { ...learner, label: learner.label ?? learner.name, ...(learner.name !== "ftl" && { scale: scales }) },
    runs: spec.runs ?? Math.max(FEWEST_RUNS, Math.min(MOST_RUNS, affordable)),
    ...(game.grid && { grid: game.grid }),
  };
  return { spec: filled, game, job, unit };
}

/** What one player learns from. */
function* lossesOf({ sources, continuum, field, describe }: Game, own: number): Pausable<Measured> {
  const source = sources[own];
  const refuse: Refusal = (row, action, value) => {
    const where = own === 0 ? describe(action, row) : describe(row, action);
    throw new InputError(field, `${describeRefused(value)} at ${where}`);
  };
  if (!continuum) return { ...source, steepness: yield* steepnessOf(source, refuse) };
  const bindings = bindPlayers(
    own,
    sources.map(({ set }) => set),
  );
  return yield* withoutOffset(continuum.losses[own], bindings, source, refuse);
}

function learnerOf(learner: GameLearner, player: "x" | "y"): LearnerObject {
  if (learner.name === "ftl") return learner;
  return { ...learner, scale: typeof learner.scale === "object" ? learner.scale[player] : learner.scale };
}
