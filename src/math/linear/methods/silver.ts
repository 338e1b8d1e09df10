import { assume, defineMethod, stepSize, tuning } from "./method.js";

/**
 * Gradient descent with the silver steps of Altschuler and Parrilo, "Acceleration by stepsize hedging II" (2023).
 * valuation(t) counts the factors 2 in t. The guarantee holds at t = 1, 3, 7, …, before each long step.
 */
export const silver = defineMethod(
  {
    name: "silver",
    summary: "gradient descent with long steps in a fractal pattern",
    parameters: { step: stepSize, ...tuning },
  },
  (spec, { problem }) => {
    const { real } = assume(spec, problem);
    const step = spec.step ?? 1 / real.max;
    const recipe = {
      parameters: { step, rho: "1 + sqrt(2)" },
      update: ["x = x - step*(1 + rho^(valuation(t) - 1))*F(x)"],
    };
    return { filled: { step }, on: real.on, recipe };
  },
);
