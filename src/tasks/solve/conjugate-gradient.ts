/** Conjugate gradients (Hestenes and Stiefel, 1952) on a definite A, and otherwise on AᵀA in the form CGLS. */
import { blurIn } from "../../math/linear/krylov/exhaustion.js";
import { addScaled, dot, type Multiply, norm } from "../../math/linear/space.js";
import type { Target } from "../../math/linear/table.js";
import type { Stop } from "./result.js";
import type { SolveState } from "./state.js";

/** Curvature below this share of ‖A‖ is that of a kernel. */
const FLAT = blurIn("f64");

export async function conjugateGradient(state: SolveState, transposed: Multiply): Promise<Stop> {
  let on: Target = state.system.structure === "symmetric" ? "operator" : "hamiltonian";
  for (;;) {
    const before = state.residual;
    state.begin({ method: "conjugate-gradient", on });
    const ended = await cycle(state, on === "hamiltonian" ? transposed : undefined);
    // The recurrence's own residual drifts from the true one.
    state.measure();
    if (state.solved) return "tolerance";
    if (state.spent) return "steps";
    if (ended === "least-squares") return ended;
    if (ended === "indefinite") {
      on = "hamiltonian";
      state.moveTo(state.system.start);
    } else if (!(state.residual < before / 2)) return state.isAtRoundingFloor ? "rounding" : "stalled";
  }
}

async function cycle(state: SolveState, transposed?: Multiply): Promise<"least-squares" | "indefinite" | "ended"> {
  const { x, r, system } = state;
  const g = transposed ? new Float64Array(x.length) : r;
  const [p, q] = [new Float64Array(x.length), new Float64Array(r.length)];
  const goal = Math.max(state.target, Number.EPSILON * state.residual);
  let [residual, previous, sign] = [state.residual, Number.POSITIVE_INFINITY, 0];
  while (residual > goal && !state.spent) {
    transposed?.(r, g);
    const current = transposed ? dot(g, g) : residual * residual;
    if (transposed && state.isLeastSquares(Math.sqrt(current), residual)) return "least-squares";
    const kept = current / previous;
    for (let i = 0; i < p.length; i++) p[i] = g[i] + kept * p[i];
    system.multiply(p, q);
    const [length, image] = [norm(p), norm(q)];
    state.magnitude = Math.max(state.magnitude, image / length);
    const curvature = transposed ? image * image : dot(p, q);
    sign ||= Math.sign(curvature);
    if (!transposed && !(sign * curvature > FLAT * state.magnitude * length * length)) return "indefinite";
    if (!(Math.abs(curvature) > 0)) break;
    addScaled(x, -current / curvature, p);
    addScaled(r, -current / curvature, q);
    previous = current;
    residual = norm(r);
    await state.step(residual);
  }
  return "ended";
}
