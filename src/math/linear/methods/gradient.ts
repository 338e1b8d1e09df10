/** x ← x − step·F(x). On a game this is descent–ascent, which spirals outwards at any step size. */
import { descent } from "../rules/rule.js";
import { assume, defineMethod, stepSize, tuning } from "./method.js";

export const gradient = defineMethod(
  { name: "gradient", summary: "gradient descent: x − step·F(x)", parameters: { step: stepSize, ...tuning } },
  (spec, { problem }) => {
    const { law, on, radius } = assume(spec, problem);
    const step = spec.step ?? (on === "operator" ? law.gradientStep : 1 / (2 * radius));
    return { filled: { step }, on: "operator", recipe: descent(step) };
  },
);
