/** Tells when a method falls behind what its estimate of the spectrum promised. */

import type { Enclosure, Point } from "../../math/linear/laws/enclosure.js";
import { Interpreter, sumOfThree } from "../../math/linear/rules/interpreter.js";
import type { Step } from "../../math/linear/rules/routine.js";
import type { Measurement } from "../../math/linear/space.js";
import { UNMEASURED } from "../../math/linear/space.js";

/** A method is behind once it has gained less than this share of the promised digits (as in Hageman and Young, 1981). */
const SHARE = 0.75;
/** A residual that no longer moves is made purer until the promise is this small, so that one probe finds its cause. */
const PURE = 1e-7;

export class Pace {
  /** The method's error at three eigenvalues on the edge of the estimate, as re and im of each. */
  private readonly errors = Float64Array.of(1, 0, 1, 0, 1, 0);
  private readonly interpreter: Interpreter;
  private steps = 0;
  /** The progress at the last two steps that were powers of 2. */
  private marks = [1, 1];

  /**
   * @param slack The factor allowed for transients.
   * @param sign That of the eigenvalues.
   */
  constructor(
    { near, far, height }: Enclosure,
    private readonly slack: number,
    sign: number,
  ) {
    const edge: Point[] = [
      [near, 0],
      [(near + far) / 2, height],
      [far, 0],
    ];
    function evaluate(e: Float64Array, g: Float64Array): Measurement {
      for (let k = 0; k < 3; k++) {
        const [re, im] = [sign * edge[k][0], sign * edge[k][1]];
        g[2 * k] = re * e[2 * k] - im * e[2 * k + 1];
        g[2 * k + 1] = re * e[2 * k + 1] + im * e[2 * k];
      }
      return UNMEASURED;
    }
    this.interpreter = new Interpreter({ evaluate }, [this.errors], sumOfThree);
  }

  follow(step: Step): void {
    this.interpreter.run(step);
    this.interpreter.apply("F");
  }

  /** @param progress The gradient's norm after a step, over that at the method's start. */
  isBehind(progress: number): boolean {
    if (Number.isInteger(Math.log2(++this.steps))) this.marks = [this.marks[1], progress];
    let promised = 0;
    for (let k = 0; k < 6; k += 2) promised = Math.max(promised, Math.hypot(this.errors[k], this.errors[k + 1]));
    if (progress <= this.slack * Math.max(promised, promised ** SHARE)) return false;
    return promised < PURE || !(Math.abs(progress / this.marks[0] - 1) < 0.01);
  }
}
