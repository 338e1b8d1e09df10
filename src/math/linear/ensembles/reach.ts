/** How far into a banded matrix a method gets. */

import { degreeOf, type Procedure } from "../procedure.js";
import type { Target } from "../table.js";
import { type Ensemble, isGame } from "./ensemble.js";

/** How many times a method multiplies by what it runs on. */
export interface Reach {
  on: Target;
  degree: number;
}

export function reachOf(method: Procedure, steps: number): Reach {
  return { on: method.on, degree: degreeOf(method, steps) };
}

/** Of the last iterate, in the Gram matrix. A game's operator is its square root, and elsewhere the Hamiltonian its square. */
export function gramDegree(isGame: boolean, { on, degree }: Reach): number {
  return Math.ceil(degree * (on === "hamiltonian" ? 2 : 1) * (isGame ? 0.5 : 1));
}

/** The rows of a tridiagonal matrix that a method sees from the first. ‖F‖² = e·Ge on a game, and ‖Ae‖² sees one more. */
export function rowsSeen(ensemble: Ensemble, reaches: Reach[]): number {
  const game = isGame(ensemble);
  return (game ? 1 : 2) + Math.max(...reaches.map((reach) => gramDegree(game, reach)));
}
