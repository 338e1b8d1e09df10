/**
 * Korpelevich's extragradient (1976).
 * The default step shrinks a game's largest eigenvalue fastest, and stays stable well beyond it.
 */
import type { Rule } from "../rules/rule.js";
import { assume, defineMethod, stepSize, tuning } from "./method.js";

export const extragradient = defineMethod(
  { name: "extragradient", summary: "steps by F at a point ahead", parameters: { step: stepSize, ...tuning } },
  (spec, { problem }) => {
    const step = spec.step ?? extragradientStep(assume(spec, problem).radius);
    return { filled: { step }, on: "operator", recipe: extragradientRule(step) };
  },
);

export function extragradientStep(radius: number): number {
  return Math.SQRT1_2 / radius;
}

export function extragradientRule(step: number): Rule {
  return { parameters: { step }, update: ["ahead = x - step*F(x)", "x = x - step*F(ahead)"] };
}
