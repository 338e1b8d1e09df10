/** Gradient descent on ½‖F‖²: x ← x − step·AᵀF(x), with the step that is best in the worst case. */
import { descent } from "../rules/rule.js";
import { assume, defineMethod, stepSize, tuning } from "./method.js";

export const hamiltonian = defineMethod(
  { name: "hamiltonian", summary: "gradient descent on ½‖F‖²", parameters: { step: stepSize, ...tuning } },
  (spec, { problem }) => {
    const { min, max } = assume(spec, problem).hamiltonian;
    const step = spec.step ?? 2 / (min + max);
    return { filled: { step }, on: "hamiltonian", recipe: descent(step) };
  },
);
