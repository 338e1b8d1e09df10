/** GMRES (Saad and Schultz, 1986), restarted only when its basis would outgrow the limits. */
import { LIMITS } from "../../base/limits.js";
import { orthogonalise } from "../../math/linear/krylov/arnoldi.js";
import { noiseIn } from "../../math/linear/krylov/exhaustion.js";
import { addScaled, norm } from "../../math/linear/space.js";
import type { Stop } from "./result.js";
import type { SolveState } from "./state.js";

const FEWEST_VECTORS = 20;

export async function gmres(state: SolveState): Promise<Stop> {
  const size = state.x.length;
  const length = Math.min(size, LIMITS.longSteps, Math.max(FEWEST_VECTORS, Math.floor(LIMITS.longEntries / size)));
  state.begin({ method: "gmres", on: "operator" });
  for (;;) {
    const before = state.residual;
    await cycle(state, length);
    state.measure();
    state.returnToBest();
    if (state.solved) return "tolerance";
    if (state.spent) return "steps";
    if (state.residual > (1 - 1e-6) * before) return state.isAtRoundingFloor ? "rounding" : "stalled";
  }
}

async function cycle(state: SolveState, length: number): Promise<void> {
  const basis: Float64Array[] = [state.r.map((value) => value / state.residual)];
  /** The Hessenberg matrix, made triangular by `rotations`; `sides` is ‖r‖e₁ under the same rotations. */
  const columns: number[][] = [];
  const rotations: [number, number][] = [];
  const sides = [state.residual];
  const goal = Math.max(state.target, Number.EPSILON * state.residual);
  for (let k = 0; k < length && Math.abs(sides[k]) > goal && !state.spent; k++) {
    const next = new Float64Array(state.x.length);
    state.system.multiply(basis[k], next);
    state.magnitude = Math.max(state.magnitude, norm(next));
    const column = orthogonalise(next, basis);
    for (const [j, [cos, sin]] of rotations.entries()) {
      [column[j], column[j + 1]] = [cos * column[j] + sin * column[j + 1], cos * column[j + 1] - sin * column[j]];
    }
    const below = norm(next);
    const diagonal = Math.hypot(column[k], below);
    // A product that adds no more than this to the earlier ones adds only rounding.
    if (!(diagonal > noiseIn("f64") * state.magnitude)) break;
    const [cos, sin] = [column[k] / diagonal, below / diagonal];
    column[k] = diagonal;
    columns.push(column);
    rotations.push([cos, sin]);
    sides.splice(k, 1, cos * sides[k], -sin * sides[k]);
    for (let i = 0; i < next.length; i++) next[i] /= below;
    basis.push(next);
    await state.step(Math.abs(sides[k + 1]));
  }
  for (let k = columns.length - 1; k >= 0; k--) {
    const weight = sides[k] / columns[k][k];
    for (let j = 0; j < k; j++) sides[j] -= weight * columns[k][j];
    addScaled(state.x, -weight, basis[k]);
  }
}
