/** The user's own method: x_t = x_{t−1} − step·g + momentum·(x_{t−1} − x_{t−2}). */

import * as z from "zod";
import { MOMENTUM } from "../rules/rule.js";
import { assume, coefficient, defineMethod } from "./method.js";

export const momentum = defineMethod(
  {
    name: "momentum",
    summary: "your own step and momentum, as numbers, formulas in t or lists",
    parameters: {
      step: coefficient.optional(),
      momentum: coefficient.default(0),
      on: z.enum(["operator", "hamiltonian"]).optional(),
    },
  },
  (spec, context) => {
    const assumed = assume({}, context.problem);
    const on = spec.on ?? assumed.on;
    const step = spec.step ?? 1 / (on === "hamiltonian" ? assumed.hamiltonian.max : assumed.radius);
    return { filled: { step, on }, on, recipe: { ...MOMENTUM, parameters: { step, momentum: spec.momentum } } };
  },
);
