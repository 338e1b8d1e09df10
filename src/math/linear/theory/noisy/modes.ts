/** An operator as the parts that it keeps apart, with what noise adds to each. `docs/stochastic.md` has the recursion. */

/** In the ensemble's units. Entry j of each list is of mode j, and the curves of several such groups add up. */
export interface Modes {
  /** A mode is a real eigenvalue or, with `im`, a block [[re, im], [−im, re]], whose axes in a game are the two sides. */
  re: Float64Array;
  im?: Float64Array;
  /** The mode's part of dist² at the start. */
  start: Float64Array;
  /** The coordinates that it stands for. */
  count: Float64Array;
  /** The side of a game to which these real modes belong. */
  side?: number;
  /** The group's curves stand for themselves times 2 to this power. */
  octaves?: number;
  /** The variance that `noise` adds to each coordinate of F. */
  noise: number;
  batch?: BatchNoise;
}

/** A batch adds the variance k·(cross·Σ k·E e² + labels) + own·k²·E e² to a coordinate. */
export interface BatchNoise {
  /** The eigenvalues without the ridge. */
  k: Float64Array;
  cross: number;
  own: Float64Array;
  labels: number;
}

export function axesOf({ im }: Modes): number {
  return im ? 2 : 1;
}

/** Whether F adds noise even at a solution. */
export function isForced({ noise, batch }: Modes): boolean {
  return noise > 0 || !!batch?.labels;
}
