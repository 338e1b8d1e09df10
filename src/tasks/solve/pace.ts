/** Tells when a method falls behind what its estimate of the spectrum promised. */

import type { Enclosure, Point } from "../../math/linear/laws/enclosure.js";
import type { Row } from "../../math/linear/table.js";

/** A method is behind once it has gained less than this share of the promised digits (as in Hageman and Young, 1981). */
const SHARE = 0.75;
/** A residual that no longer moves is made purer until the promise is this small, so that one probe finds its cause. */
const PURE = 1e-7;

/** The method's error at one eigenvalue. */
interface Mode {
  eigenvalue: Point;
  error: Point;
  move: Point;
  earlierMove: Point;
  gradient: Point;
}

export class Pace {
  private readonly modes: Mode[];
  private steps = 0;
  /** The progress at the last two steps that were powers of 2. */
  private marks = [1, 1];

  /** @param slack The factor allowed for transients. */
  constructor(
    { near, far, height }: Enclosure,
    private readonly slack: number,
  ) {
    const edge: Point[] = [
      [near, 0],
      [(near + far) / 2, height],
      [far, 0],
    ];
    this.modes = edge.map((eigenvalue) => ({
      eigenvalue,
      error: [1, 0],
      move: [0, 0],
      earlierMove: [0, 0],
      gradient: [0, 0],
    }));
  }

  follow({ step, momentum = 0, lag = 0, older = 0 }: Row): void {
    for (const { eigenvalue, error, move, earlierMove, gradient } of this.modes) {
      const re = eigenvalue[0] * error[0] - eigenvalue[1] * error[1];
      const im = eigenvalue[0] * error[1] + eigenvalue[1] * error[0];
      for (let part = 0; part < 2; part++) {
        const fresh = part ? im : re;
        const next = momentum * move[part] + older * earlierMove[part] - step * fresh + lag * gradient[part];
        earlierMove[part] = move[part];
        move[part] = next;
        error[part] += move[part];
        gradient[part] = fresh;
      }
    }
  }

  /** @param progress The gradient's norm after a step, over that at the method's start. */
  isBehind(progress: number): boolean {
    if (Number.isInteger(Math.log2(++this.steps))) this.marks = [this.marks[1], progress];
    let promised = 0;
    for (const { error } of this.modes) promised = Math.max(promised, Math.hypot(error[0], error[1]));
    if (progress <= this.slack * Math.max(promised, promised ** SHARE)) return false;
    return promised < PURE || !(Math.abs(progress / this.marks[0] - 1) < 0.01);
  }
}
