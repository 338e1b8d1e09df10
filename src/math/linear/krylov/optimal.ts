/**
 * The method with the least ‖P_t(A) e‖ at every t, for one operator and start. On a law's recurrence matrix and e₁ that
 * is the least ∫|P_t|² dμ; on many instances stacked, the least mean dist². Its moves are orthogonal: each is the part
 * of F(x) that is new, scaled to bring the error nearest to 0.
 */
import { addScaled, dot, type Multiply, norm } from "../space.js";
import type { Row, Schedule } from "../table.js";
import { orthogonalise } from "./arnoldi.js";

/** A move or an error that is shorter than this share of what it came from is rounding. */
const NEGLIGIBLE = 1e-12;

/** @param symmetric Then only the last move counts, and the rows are plain momentum. */
export function optimalSchedule(multiply: Multiply, start: Float64Array, symmetric: boolean): Schedule {
  const e = start.slice();
  /** A move is `length` times its unit `direction`, in the current scale of e. */
  const moves: { direction: Float64Array; length: number }[] = [];
  let finished = false;
  const row = (step: number, momenta: number[]): Row =>
    symmetric ? { step, momentum: momenta.at(-1) ?? 0 } : { step, momenta };

  return (t) => {
    const size = norm(e);
    const fresh = new Float64Array(e.length);
    multiply(e, fresh);
    const before = norm(fresh);
    const directions = moves.map(({ direction }) => direction);
    // Twice, since one pass leaves rounding along the old moves.
    const [once, again] = [orthogonalise(fresh, directions), orthogonalise(fresh, directions)];
    const overlaps = once.map((overlap, j) => overlap + again[j]);
    const after = norm(fresh);
    finished ||= !(after > NEGLIGIBLE * before);
    if (finished) return row(0, Array(t - 1).fill(0));

    const direction = fresh.map((value) => value / after);
    const along = dot(e, direction);
    const step = along / after;
    const momenta = moves.map(({ length }, j) => (length === 0 ? 0 : (step * overlaps[j]) / length));
    if (symmetric) moves.length = 0;
    moves.push({ direction, length: -along });
    for (const move of moves) addScaled(e, -dot(e, move.direction), move.direction);
    const left = norm(e);
    finished = !(left > NEGLIGIBLE * size);
    if (!finished) {
      e.set(e.map((value) => value / left));
      for (const move of moves) move.length /= left;
    }
    return row(step, momenta);
  };
}
