/** Popov's optimistic gradient (1980): x ← x − 2·step·F(x) + step·F(previous x). */
import { assume, defineMethod, stepSize, tuning } from "./method.js";

export const optimistic = defineMethod(
  { name: "optimistic", summary: "extrapolates F from its last two values", parameters: { step: stepSize, ...tuning } },
  (spec, { problem }) => {
    const step = spec.step ?? 1 / (2 * assume(spec, problem).radius);
    return { filled: { step }, on: "operator", schedule: () => ({ step: 2 * step, lag: step }) };
  },
);
