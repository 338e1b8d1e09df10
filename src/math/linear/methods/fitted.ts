/** What `fit` returns where one momentum is not enough: x_t = x_{t−1} − step_t·g + Σ_j momenta_{t,j}·(x_j − x_{j−1}). */
import * as z from "zod";
import { InputError } from "../../../base/errors.js";
import { LIMITS } from "../../../base/limits.js";
import { defineMethod } from "./method.js";

export const fitted = defineMethod(
  {
    name: "fitted",
    summary: "a weight on every past move, as fit returns it",
    parameters: {
      step: z.array(z.number()).max(LIMITS.longSteps),
      momenta: z.array(z.array(z.number())).max(LIMITS.longSteps),
      on: z.enum(["operator", "hamiltonian"]).default("operator"),
    },
  },
  ({ step, momenta, on }, context) => {
    if (step.length < context.steps)
      throw new InputError(`${context.field}.step`, `has ${step.length} values, but there are ${context.steps} steps`);
    if (momenta.length !== step.length) {
      throw new InputError(
        `${context.field}.momenta`,
        `has ${momenta.length} rows, but step has ${step.length} values`,
      );
    }
    const odd = momenta.findIndex((row, index) => row.length !== index);
    if (odd >= 0) {
      throw new InputError(
        `${context.field}.momenta[${odd}]`,
        `expected a weight for each of the ${odd} earlier moves, got ${momenta[odd].length}`,
      );
    }
    return { filled: {}, on, recipe: { fullMemory: (t) => ({ step: step[t - 1], momenta: momenta[t - 1] }) } };
  },
);
