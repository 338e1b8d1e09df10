import type { Task } from "../task.js";
import { sampled } from "../task.js";
import type { EquilibriumResult } from "./result.js";
import { prepareEquilibrium } from "./run.js";
import type { EquilibriumSpec } from "./spec.js";
import { equilibriumSchema } from "./spec.js";

export const equilibriumTask = {
  summary: "solve a min-max game by self-play, with proved bounds on its value",
  schema: equilibriumSchema,
  examples: [
    'equilibrium --payoff "x^2 + y - 2*x*y^2" --x=-1:1 --y=-1:1',
    `equilibrium --payoff '{"matrix":[[0,1,-1],[-1,0,1],[1,-1,0]]}' --out strategies.csv`,
    `equilibrium --payoff '{"kind":"robust","objective":"x^4 - x^2 + x/4","radius":0.3}' --x=-2:2`,
  ],
  ...sampled<EquilibriumSpec, EquilibriumResult>(prepareEquilibrium),
} satisfies Task;
