import type { Result } from "../../runtime/result.js";
import type { FilledEquilibriumSpec } from "./spec.js";

/** A mixed strategy: the points that were played, in the grid's order, and their shares of the plays. */
export interface Strategy {
  /** Each is a list of coordinates; for a table, one index from 0. */
  points: number[][];
  weights: number[];
  /** One for each point, where a table names its rows or columns. */
  names?: string[];
}

export interface EquilibriumResult extends Result<FilledEquilibriumSpec> {
  /** y's strategy wins at least `lower` against any x, and x's loses at most `upper` to any y. */
  value: {
    lower: number;
    upper: number;
    /** Whether the bounds hold for the whole domain, not only the grid. */
    certified: boolean;
  };
  /** Pooled over the runs. */
  strategies: { x: Strategy; y: Strategy };
  /** The best single point found for x. `worstCase` is an upper bound wherever `value.certified`. */
  pure: { x: number[]; worstCase: number; name?: string };
  /** The duality gap of a single run on the grid, after each of `rounds`. */
  gap: { rounds: number[]; mean: number[]; stderr: number[] };
}
