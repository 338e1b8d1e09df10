/**
 * Nesterov's accelerated gradient (1983): y = x + momentum·(x − previous x), then x ← y − step·g(y).
 * Where the spectrum reaches 0, the momentum follows the schedule for functions that are not strongly convex.
 */

import { acceleratedRate } from "../laws/law.js";
import type { Row } from "../table.js";
import { coefficientAt } from "./coefficients.js";
import { assume, coefficient, defineMethod, stepSize, tuning } from "./method.js";

export const nesterov = defineMethod(
  {
    name: "nesterov",
    summary: "accelerated gradient",
    parameters: { step: stepSize, momentum: coefficient.optional(), ...tuning },
  },
  (spec, context) => {
    const { real } = assume(spec, context.problem);
    const step = spec.step ?? 1 / real.max;
    const momentum = spec.momentum ?? (real.min > 0 ? acceleratedRate(real) : "(t - 1)/(t + 2)");
    const momentumAt = coefficientAt(momentum, "momentum", context);
    return {
      filled: { step, momentum },
      on: real.on,
      schedule(t: number): Row {
        const m = momentumAt(t);
        return { step: step * (1 + m), momentum: m, lag: step * m };
      },
    };
  },
);
