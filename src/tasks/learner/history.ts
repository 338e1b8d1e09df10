/** Keeps every loss, for the user's oracle or the local search to minimise their sum. */

import { InputError, messageOf } from "../../base/errors.js";
import type { Box } from "../../math/online/actions.js";
import { type Draws, STREAM } from "../../math/random/generator.js";
import { axisOutside, playOf, valueAt } from "./checks.js";
import { randomPoints, search } from "./search.js";
import type { Guess, Loss, Oracle, OracleQuery, Totals } from "./types.js";

/** Random points, beside the last play, at which a loss's slopes are measured. */
const PROBES = 7;
/** As a share of the axis: the spacing of the default grid in one dimension. */
const PROBE_STEP = 0.01;

const zero: Loss = () => 0;

export class HistoryTotals implements Totals {
  private readonly losses: Loss[] = [];
  private latest: number[];
  private previous: number[];

  constructor(
    private readonly box: Box,
    private readonly draws: Draws,
    private readonly oracle?: Oracle,
  ) {
    this.latest = box.map(([low, high]) => (low + high) / 2);
    this.previous = this.latest;
  }

  async minimise(guess: Guess, perturbation: number[]): Promise<number[]> {
    const { box, draws, losses, oracle } = this;
    const query = this.query(guess, perturbation);
    const sample = (count: number): number[][] => randomPoints(box, count, draws, STREAM.start, losses.length);
    this.latest = oracle ? playOf(await ask(oracle, query), box) : search(query.objective, box, this.previous, sample);
    return [...this.latest];
  }

  add(loss: Loss, against?: Guess): number {
    valueAt(loss, [...this.latest], "loss");
    const guessed = against && this.guessed(against);
    const slope = guessed ? this.steepest((x) => valueAt(loss, [...x], "loss") - guessed([...x])) : 0;
    this.losses.push(loss);
    this.previous = this.latest;
    return slope;
  }

  /** Describes the losses as they are now, whatever is observed while the oracle works. */
  private query(guess: Guess, perturbation: number[]): OracleQuery {
    const { losses } = this;
    const count = losses.length;
    const guessed = this.guessed(guess);
    let copy: Loss[] | undefined;
    return {
      objective: (x: number[]): number =>
        perturbation.reduce((sum, tilt, axis) => sum - tilt * x[axis], this.sum(0, count, x) + guessed(x)),
      // Copied on demand, so that an oracle with its own running sums pays nothing for the history.
      get losses(): Loss[] {
        copy ??= losses.slice(0, count);
        return copy;
      },
      guess: guessed,
      perturbation: [...perturbation],
      domain: this.box.map(([low, high]) => [low, high]),
    };
  }

  private guessed(guess: Guess): Loss {
    if (typeof guess === "function") return (x: number[]): number => valueAt(guess, x, "guess");
    const count = this.losses.length;
    if (guess === "none" || count === 0) return zero;
    const first = guess === "last" ? count - 1 : 0;
    return (x: number[]): number => this.sum(first, count, x) / (count - first);
  }

  private sum(from: number, to: number, x: number[]): number {
    let sum = 0;
    let k = from;
    try {
      for (; k < to; k++) sum += valueAt(this.losses[k], x, "loss");
      return sum;
    } catch (cause) {
      if (axisOutside(x, this.box) >= 0)
        throw new InputError("oracle", `asked for a value outside the domain, where ${messageOf(cause)}`, { cause });
      // Were it kept, this loss could fail every later round too.
      this.losses[k] = zero;
      throw new InputError(`round ${k + 1}`, `${messageOf(cause)}; that loss counts as 0 from now on`, { cause });
    }
  }

  private steepest(loss: Loss): number {
    const probes = randomPoints(this.box, PROBES, this.draws, STREAM.stability, this.losses.length);
    let steepest = 0;
    for (const x of [this.latest, ...probes]) {
      const value = loss(x);
      for (const [axis, [low, high]] of this.box.entries()) {
        const step = (x[axis] > (low + high) / 2 ? -PROBE_STEP : PROBE_STEP) * (high - low);
        steepest = Math.max(steepest, Math.abs((loss(x.with(axis, x[axis] + step)) - value) / step));
      }
    }
    return steepest;
  }
}

async function ask(oracle: Oracle, query: OracleQuery): Promise<unknown> {
  try {
    return await oracle(query);
  } catch (cause) {
    throw cause instanceof InputError ? cause : new InputError("oracle", `failed: ${messageOf(cause)}`, { cause });
  }
}
