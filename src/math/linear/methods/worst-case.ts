/**
 * The rival of `average-case`: Chebyshev's iteration on the real line, a heavy ball on an ellipse, and gradient descent
 * on a disk or a complex list.
 */
import { aimingAt, defineMethod, tuning } from "./method.js";

export const worstCase = defineMethod(
  {
    name: "worst-case",
    summary: "optimal in the worst case over the region of the eigenvalues",
    parameters: tuning,
  },
  aimingAt("worstCase"),
);
