import { assume, defineMethod, stepSize, tuning } from "./method.js";

/**
 * EAG-C of Yoon and Ryu, "Accelerated algorithms for smooth convex-concave minimax problems with O(1/k²) rate on
 * squared gradient norm" (2021). With the default step, ‖F(x_t)‖² ≤ 260·L²·dist₀²/(t + 1)².
 */
export const anchoredExtragradient = defineMethod(
  {
    name: "anchored-extragradient",
    summary: "extragradient, pulled towards the start",
    parameters: { step: stepSize, ...tuning },
  },
  (spec, { problem }) => {
    const step = spec.step ?? 1 / (8 * assume(spec, problem).radius);
    const update = ["anchored = x + (x0 - x)/(t + 1)", "ahead = anchored - step*F(x)", "x = anchored - step*F(ahead)"];
    return { filled: { step }, on: "operator", recipe: { parameters: { step }, update } };
  },
);
