/** Follow the perturbed leader as an object, for a loop that the user runs. */

import { check } from "../../base/spec/check.js";
import { defaultGrid, gridOn } from "../../math/online/actions.js";
import { NOISE } from "../../math/online/job.js";
import { Draws, STREAM, unitUniform } from "../../math/random/generator.js";
import { vectorOf } from "./checks.js";
import { GridTotals } from "./grid.js";
import { HistoryTotals } from "./history.js";
import { fixedScale, guesser, type LearnerOptions, lossSchema, overridesSchema, settingsOf } from "./options.js";
import type { Guess, Loss, OnlineLearner, Overrides, Totals } from "./types.js";

export type { LearnerOptions } from "./options.js";
export type { Loss, OnlineLearner, Oracle, OracleQuery } from "./types.js";

/** Above this, a grid that a round can afford is too coarse to be the default. */
const GRID_AXES = 3;

export function createLearner(options: LearnerOptions): OnlineLearner {
  const settings = settingsOf(options);
  const { domain, noise = "centered", seed, oracle, grid } = settings;
  const scale = fixedScale(settings);
  const guessAt = guesser(settings);
  const draws = new Draws(seed, 0);
  const totals: Totals =
    grid || (!oracle && domain.length <= GRID_AXES)
      ? new GridTotals(gridOn(domain, grid ?? defaultGrid(domain.length), "grid"))
      : new HistoryTotals(domain, draws, oracle);

  let observed = 0;
  /** The root of the summed squares of the slopes so far: L·√t where each is L. */
  let slopes = 0;
  let lastPlay: { observed: number; guess: Guess } | undefined;

  /** The counters are those of run 0 of `regret`. Adding 0 turns the −0 of a zero scale into 0. */
  const drawPerturbation = (): number[] =>
    domain.map((_, axis) => {
      const word = draws.words(STREAM.noise, axis, Math.floor(observed / 4))[observed % 4];
      return (scale ?? slopes) * NOISE[noise](unitUniform(word)) + 0;
    });

  return {
    async next(overrides: Overrides = {}): Promise<number[]> {
      const { guess = guessAt(observed + 1), perturbation } = check(overridesSchema, overrides, "next");
      const play = { observed, guess };
      const x = await totals.minimise(
        guess,
        perturbation === undefined ? drawPerturbation() : vectorOf(perturbation, domain.length, "perturbation"),
      );
      lastPlay = play;
      return x;
    },

    observe(loss: Loss): void {
      check(lossSchema, loss, "loss");
      const guess = lastPlay?.observed === observed ? lastPlay.guess : guessAt(observed + 1);
      slopes = Math.hypot(slopes, totals.add(loss, scale === undefined ? guess : undefined));
      observed++;
    },
  };
}
