/**
 * The rival of `average-case`: Chebyshev's iteration on the real line, a heavy ball on an ellipse, and gradient descent
 * on a disk or a complex list.
 */
import { aimingAt, defineMethod, tuning } from "./method.js";

export const worstCase = defineMethod(
  {
    name: "worst-case",
    summary:
      "best worst case on the law's interval, disk or ellipse; for a list, on two equal intervals or a disk around it",
    parameters: tuning,
  },
  aimingAt("worstCase"),
);
