/** An optimistic learner's guess, and how far it is from the losses that come. */
import { InputError } from "../../base/errors.js";
import type { Pausable } from "../../base/pause.js";
import type { Leader } from "../../math/online/job.js";
import type { Steepness } from "../../math/online/learners.js";
import { Gauge, inUnits, isRandom, type Measured, sampleDraws, sampledRows } from "../../math/online/losses.js";
import { rowReader } from "../../math/online/program.js";
import { formulaLosses } from "./formula.js";
import type { Sequence } from "./sequence.js";

export interface Guess {
  guess: Leader["guess"];
  /** Of g_t − f_t. `last` and `mean` have no guess in round 1, which is left out. */
  error: Steepness;
}

export function* guessOf(text: string, sequence: Sequence, field: string): Pausable<Guess> {
  if (text === "last" || text === "mean") return { guess: text, error: yield* errorOf(text, sequence) };
  const { set, rows, unit } = sequence;
  if (set.axes.length === 0)
    throw new InputError(field, "expected last or mean: a table has no x for a formula to use");
  const guessed = yield* formulaLosses(text, set, rows, rows + 1, field);
  return { guess: yield* inUnits(guessed, unit, field), error: yield* errorOf(guessed, sequence) };
}

function* errorOf(guess: "last" | "mean" | Measured, sequence: Sequence): Pausable<Steepness> {
  const { set, losses } = sequence;
  const { count } = set.actions;
  const own = typeof guess === "object" ? guess.losses : undefined;
  const gauge = new Gauge(set, isRandom(losses) || isRandom(own ?? losses));
  const [lossesAt, guessAt] = [rowReader(losses, count), rowReader(own ?? losses, count)];
  const [mean, error] = [new Float64Array(count), new Float64Array(count)];
  for (const [sample, row] of sampledRows(sequence)) {
    const actual = lossesAt(row, sampleDraws(sample, row));
    const guessedRow = own ? row : row - 1;
    if (guessedRow >= 0) {
      const guessed = guess === "mean" ? mean : guessAt(guessedRow, sampleDraws(sample, guessedRow));
      for (let k = 0; k < count; k++) error[k] = guessed[k] - actual[k];
      gauge.add(error);
    }
    if (guess === "mean") for (let k = 0; k < count; k++) mean[k] += (actual[k] - mean[k]) / (sample + 1);
    yield;
  }
  return gauge.steepness;
}
