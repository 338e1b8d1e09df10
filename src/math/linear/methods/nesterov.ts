/**
 * Nesterov's accelerated gradient (1983).
 * Where the spectrum reaches 0, the momentum follows the schedule for functions that are not strongly convex.
 */

import { acceleratedRate } from "../laws/law.js";
import { assume, coefficient, defineMethod, stepSize, tuning } from "./method.js";

export const nesterov = defineMethod(
  {
    name: "nesterov",
    summary: "momentum, with the gradient taken at the point ahead",
    parameters: { step: stepSize, momentum: coefficient.optional(), ...tuning },
  },
  (spec, context) => {
    const { real } = assume(spec, context.problem);
    const step = spec.step ?? 1 / real.max;
    const momentum = spec.momentum ?? (real.min > 0 ? acceleratedRate(real) : "(t - 1)/(t + 2)");
    const recipe = {
      parameters: { step, momentum },
      start: { previous: "x0" },
      update: ["y = x + momentum*(x - previous)", "previous = x", "x = y - step*F(y)"],
    };
    return { filled: { step, momentum }, on: real.on, recipe };
  },
);
