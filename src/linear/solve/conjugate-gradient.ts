/** Conjugate gradients (Hestenes and Stiefel, 1952) on a definite A, and otherwise on AᵀA in the form CGLS. */
import { blurIn } from "../exhaustion.js";
import { addScaled, dot, type Multiply, norm } from "../space.js";
import type { Target } from "../table.js";
import type { Course } from "./course.js";
import type { Stop } from "./result.js";

/** Curvature below this share of ‖A‖ is that of a kernel. */
const FLAT = blurIn("f64");

export async function conjugateGradient(course: Course, transposed: Multiply): Promise<Stop> {
  let on: Target = course.system.structure === "symmetric" ? "operator" : "hamiltonian";
  for (;;) {
    const before = course.residual;
    course.begin({ method: "conjugate-gradient", on });
    const ended = await cycle(course, on === "hamiltonian" ? transposed : undefined);
    // The recurrence's own residual drifts from the true one.
    course.measure();
    if (course.solved) return "tolerance";
    if (course.spent) return "steps";
    if (ended === "least-squares") return ended;
    if (ended === "indefinite") {
      on = "hamiltonian";
      course.moveTo(course.system.start);
    } else if (!(course.residual < before / 2)) return course.isAtRoundingFloor ? "rounding" : "stalled";
  }
}

async function cycle(course: Course, transposed?: Multiply): Promise<"least-squares" | "indefinite" | "ended"> {
  const { x, r, system } = course;
  const g = transposed ? new Float64Array(x.length) : r;
  const [p, q] = [new Float64Array(x.length), new Float64Array(r.length)];
  const goal = Math.max(course.target, Number.EPSILON * course.residual);
  let [residual, previous, sign] = [course.residual, Number.POSITIVE_INFINITY, 0];
  while (residual > goal && !course.spent) {
    transposed?.(r, g);
    const current = transposed ? dot(g, g) : residual * residual;
    if (transposed && course.isLeastSquares(Math.sqrt(current), residual)) return "least-squares";
    const kept = current / previous;
    for (let i = 0; i < p.length; i++) p[i] = g[i] + kept * p[i];
    system.multiply(p, q);
    const [length, image] = [norm(p), norm(q)];
    course.magnitude = Math.max(course.magnitude, image / length);
    const curvature = transposed ? image * image : dot(p, q);
    sign ||= Math.sign(curvature);
    if (!transposed && !(sign * curvature > FLAT * course.magnitude * length * length)) return "indefinite";
    if (!(Math.abs(curvature) > 0)) break;
    addScaled(x, -current / curvature, p);
    addScaled(r, -current / curvature, q);
    previous = current;
    residual = norm(r);
    await course.step(residual);
  }
  return "ended";
}
