/** The average-case method with its coefficients at their limit as t grows. */
import { aimingAt, defineMethod, tuning } from "./method.js";

export const asymptotic = defineMethod(
  { name: "asymptotic", summary: "average-case with its coefficients at their limit", parameters: tuning },
  aimingAt("asymptotic"),
);
