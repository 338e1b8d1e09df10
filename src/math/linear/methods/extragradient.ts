/**
 * Korpelevich's extragradient (1976): x ← x − step·F(x − step·F(x)).
 * The default step shrinks a game's largest eigenvalue fastest, and stays stable well beyond it.
 */
import type { Schedule } from "../table.js";
import { assume, defineMethod, stepSize, tuning } from "./method.js";

export const extragradient = defineMethod(
  { name: "extragradient", summary: "steps by F at a point ahead", parameters: { step: stepSize, ...tuning } },
  (spec, { problem }) => {
    const step = spec.step ?? extragradientStep(assume(spec, problem).radius);
    return { filled: { step }, on: "operator", schedule: extragradientSchedule(step) };
  },
);

export function extragradientStep(radius: number): number {
  return Math.SQRT1_2 / radius;
}

/** The second row takes the first one's move back. */
export function extragradientSchedule(step: number): Schedule {
  return () => [{ step }, { step, momentum: -1 }];
}
