/** Popov's optimistic gradient (1980). */
import { assume, defineMethod, stepSize, tuning } from "./method.js";

export const optimistic = defineMethod(
  { name: "optimistic", summary: "extrapolates F from its last two values", parameters: { step: stepSize, ...tuning } },
  (spec, { problem }) => {
    const step = spec.step ?? 1 / (2 * assume(spec, problem).radius);
    const recipe = {
      parameters: { step },
      start: { last: "F(x0)" },
      update: ["g = F(x)", "x = x - 2*step*g + step*last", "last = g"],
    };
    return { filled: { step }, on: "operator", recipe };
  },
);
