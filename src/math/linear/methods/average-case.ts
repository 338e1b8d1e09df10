/** The method with the least expected dist² under a law. Each law's file has the recurrence and its source. */
import { aimingAt, defineMethod, tuning } from "./method.js";

export const averageCase = defineMethod(
  { name: "average-case", summary: "optimal on average for the limit law", parameters: tuning },
  aimingAt("optimal"),
);
