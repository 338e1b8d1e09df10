/** The jobs whose speed the project reports: Gaussian d × d games, from the seed to means and quantiles. */
import type { EstimateSpec } from "../estimate/spec.js";

export const STEPS = 100;
export const ONE = ["average-case"] as const;
export const FOUR = ["average-case", "hamiltonian", "polyak", "nesterov"] as const;

export interface Game {
  size: number;
  methods: typeof ONE | typeof FOUR;
  instances: number;
  steps: number;
  engine: EstimateSpec["engine"];
}

export const JOBS: Pick<Game, "size" | "methods">[] = [
  { size: 64, methods: ONE },
  { size: 64, methods: FOUR },
  { size: 256, methods: FOUR },
  { size: 1024, methods: FOUR },
];

export function specOf({ size, methods, instances, steps, engine }: Game): EstimateSpec {
  const problem = { kind: "bilinear", rows: size, cols: size } as const;
  // Other programs run plain instances only.
  return { problem, methods: [...methods], instances, steps, engine, tails: "off" };
}
