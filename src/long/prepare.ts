/** Prepares a spec whose instances are to be spread over processes. */

import * as z from "zod";
import { InputError } from "../errors.js";
import type { Reading } from "../io/reading.js";
import { prepareEstimate } from "../linear/estimate.js";
import { prepareEquilibrium } from "../online/equilibrium/equilibrium.js";
import { prepareRegret } from "../online/regret/regret.js";
import type { Prepared } from "../sampling.js";
import { check } from "../spec/check.js";

const PREPARERS = { estimate: prepareEstimate, regret: prepareRegret, equilibrium: prepareEquilibrium };

export const sharedTaskSchema = z.looseObject({
  task: z.enum(["estimate", "regret", "equilibrium"]).default("estimate"),
  problem: z.unknown().optional(),
  payoff: z.unknown().optional(),
});

export async function prepareShared(spec: unknown, reading: Reading): Promise<Prepared> {
  const { task, problem, payoff } = check(sharedTaskSchema, spec);
  if (typeof payoff === "function" || Object(problem).kind === "custom") {
    const field = typeof payoff === "function" ? "payoff" : "problem.sample";
    throw new InputError(field, "a function cannot be sent to another process; use a formula or matrices");
  }
  return PREPARERS[task](spec, reading);
}
