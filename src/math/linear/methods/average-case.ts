/** The method with the least expected dist² under a law. Each law's file has the recurrence and its source. */
import { aimingAt, defineMethod, tuning } from "./method.js";

export const averageCase = defineMethod(
  { name: "average-case", summary: "optimal on average for infinitely large matrices", parameters: tuning },
  aimingAt("optimal"),
);
