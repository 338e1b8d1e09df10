/** How far into a banded matrix a method gets. */

import { degreeOf, movesPlayers, type Procedure } from "../procedure.js";
import type { Target } from "../table.js";
import { type Ensemble, isGame } from "./ensemble.js";

/** How many times a method multiplies by what it runs on. */
export interface Reach {
  on: Target;
  degree: number;
  /** Whether it moves one player at a time. */
  players?: boolean;
}

export function reachOf(method: Procedure, steps: number): Reach {
  return { on: method.on, degree: degreeOf(method, steps), players: movesPlayers(method) };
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

/** Of a square game, whose root's error falls only as the cube of the rows, this many leave less than f32's rounding. */
const MOST_ROWS_FOR_ROOT = 256;

/** The start of a method with players has √G in it, which reaches every row. Each one adds size/samples as much as the last. */
export function rowsForRoot({ size, samples }: { size: number; samples: number }, reaches: Reach[]): number {
  if (!reaches.some(({ players }) => players)) return 0;
  return Math.min(MOST_ROWS_FOR_ROOT, Math.ceil(Math.log(2 ** 53) / Math.log(samples / size)));
}
