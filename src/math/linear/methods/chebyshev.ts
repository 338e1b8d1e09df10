/** Chebyshev iteration: the least worst case on the interval [min, max], at every step. */

import * as z from "zod";
import { InputError } from "../../../base/errors.js";
import { chebyshevSchedule } from "../laws/minimax.js";
import { withMomentum } from "../rules/rule.js";
import { assume, defineMethod, tuning } from "./method.js";

export const chebyshev = defineMethod(
  {
    name: "chebyshev",
    summary: "optimal in the worst case on an interval",
    parameters: { min: z.number().min(0).optional(), max: z.number().positive().optional(), ...tuning },
  },
  (spec, { problem, field }) => {
    const { real } = assume(spec, problem);
    const { min = real.min, max = real.max } = spec;
    if (min > max) throw new InputError(`${field}.min`, `must be at most max (${max}), got ${min}`);
    return { filled: { min, max }, on: real.on, recipe: withMomentum(chebyshevSchedule({ min, max })) };
  },
);
