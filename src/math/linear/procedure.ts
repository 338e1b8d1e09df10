/** The three kinds of method that the back ends run. */
import type { LongTable, Table, Target } from "./table.js";

/** Picks each move from inner products with the instance; see `adaptive.ts`. */
export interface Adaptive {
  kind: "adaptive";
  on: Target;
  /** With T the operator or the Hamiltonian: eᵀTe, or ‖Te‖². */
  minimise: "energy" | "residual";
  /** Whether a new direction is made conjugate to all earlier ones, or only to the last. */
  keepsAll: boolean;
  /** Steps to a move. The steps between repeat the last point. */
  period: 1 | 2;
  /** Whether the space may hold a kernel, in which the error must be left alone. `linearJob` sets it. */
  mayBeSingular?: boolean;
}

export type Procedure = Table | LongTable | Adaptive;

export function evaluationsPerStep(method: Procedure): number {
  const each = method.on === "hamiltonian" ? 2 : 1;
  if (method.kind === "adaptive") return each / method.period;
  return method.kind === "table" ? each * method.stages : each;
}

/** The degree of the last iterate, as a polynomial in what the method runs on. */
export function degreeOf(method: Procedure, steps: number): number {
  return method.kind === "adaptive" ? Math.floor(steps / method.period) : method.step.length;
}

/** An adaptive method multiplies its direction, and then its new point. */
export function productsOf(method: Procedure, steps: number): number {
  return degreeOf(method, steps) * (method.kind === "adaptive" ? 2 : 1);
}

/** Vectors beyond the few that every method has. */
export function keptVectors(method: Procedure, steps: number): number {
  if (method.kind === "adaptive") return method.keepsAll ? 2 * degreeOf(method, steps) : 2;
  return method.kind === "long" ? steps : 0;
}
