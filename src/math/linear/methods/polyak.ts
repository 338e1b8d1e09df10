/** Polyak's heavy ball (1964), tuned for an interval: x ← x − step·g(x) + momentum·(x − previous x). */

import * as z from "zod";
import { heavyBall } from "../laws/law.js";
import { constantMomentum } from "../rules/rule.js";
import { assume, defineMethod, stepSize, tuning } from "./method.js";

export const polyak = defineMethod(
  {
    name: "polyak",
    summary: "heavy ball, with a constant step and momentum",
    parameters: { step: stepSize, momentum: z.number().optional(), ...tuning },
  },
  (spec, { problem }) => {
    const { real } = assume(spec, problem);
    const tuned = heavyBall(real);
    const { step = tuned.step, momentum = tuned.momentum } = spec;
    return { filled: { step, momentum }, on: real.on, recipe: constantMomentum({ step, momentum }) };
  },
);
