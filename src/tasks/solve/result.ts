import type { LawSpec } from "../../math/linear/laws/index.js";
import type { Target } from "../../math/linear/table.js";
import type { Result } from "../../runtime/result.js";
import type { FilledSolveSpec } from "./spec.js";

export type Stop = "tolerance" | "steps" | "least-squares" | "rounding" | "stalled" | "diverged";

/** A phase of steps under one estimate of the spectrum. */
export interface Phase {
  method: string;
  on: Target;
  /** Of what the method ran on. An adaptive method has none. */
  law?: LawSpec;
  /** Whether the method ran on −A, whose eigenvalues `law` then describes. */
  negated?: boolean;
  steps: number;
  /** At its end. Null if it overflowed. */
  residual: number | null;
}

/** The relative residual along the way, at no more than about a thousand evenly spaced steps. */
export interface History {
  steps: number[];
  matvecs: number[];
  residual: number[];
}

export interface SolveResult extends Result<FilledSolveSpec> {
  /** For a game, x and then y. */
  x: number[];
  players?: { x: number[]; y: number[] };
  /** Whether `residual` meets the tolerance. */
  converged: boolean;
  stopped: Stop;
  /** `stopped` in words, with advice. */
  reason: string;
  steps: number;
  /** Products with A or Aᵀ, or calls of the operator, estimates and checks included. */
  matvecs: number;
  /** ‖Ax − b‖/‖b‖ at `x`, computed anew. For an operator, or if b = 0, it is relative to the start's. */
  residual: number;
  history: History;
  phases: Phase[];
}
