/** The exact minimiser on a grid. It keeps running sums and no losses, so a round costs the same however late it is. */
import { type ActionSet, pointOf } from "../../math/online/actions.js";
import { valueAt } from "./checks.js";
import type { Guess, Loss, Totals } from "./types.js";

export class GridTotals implements Totals {
  private readonly zeros: Float64Array;
  private readonly sums: Float64Array;
  private last: Float64Array;
  private observed = 0;

  constructor(private readonly set: ActionSet) {
    this.zeros = new Float64Array(set.actions.count);
    this.sums = this.zeros.slice();
    this.last = this.zeros;
  }

  minimise(guess: Guess, perturbation: number[]): number[] {
    const { coordinates, widths } = this.set.actions;
    const guessed = this.guessed(guess);
    // Measured from the centre, so that a domain far from 0 loses no digits.
    const tilts = perturbation.map((value, axis) => value * widths[axis]);
    let best = 0;
    let lowest = Number.POSITIVE_INFINITY;
    for (let k = 0; k < guessed.length; k++) {
      let value = this.sums[k] + guessed[k];
      for (let axis = 0; axis < tilts.length; axis++) value -= tilts[axis] * coordinates[axis][k];
      if (value < lowest) {
        lowest = value;
        best = k;
      }
    }
    return pointOf(this.set, best);
  }

  add(loss: Loss, against?: Guess): number {
    const values = this.tabulate(loss, "loss");
    const guessed = against && this.guessed(against);
    for (let k = 0; k < values.length; k++) this.sums[k] += values[k];
    this.last = values;
    this.observed++;
    return guessed ? this.set.steepest(values.map((value, k) => value - guessed[k])) : 0;
  }

  private guessed(guess: Guess): Float64Array {
    if (guess === "none") return this.zeros;
    if (guess === "last") return this.last;
    if (guess === "mean") return this.sums.map((sum) => sum / Math.max(1, this.observed));
    return this.tabulate(guess, "guess");
  }

  private tabulate(loss: Loss, field: string): Float64Array {
    return this.zeros.map((_, k) => valueAt(loss, pointOf(this.set, k), field));
  }
}
