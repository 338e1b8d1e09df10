/** GMRES (Saad and Schultz, 1986), restarted only when its basis would outgrow the limits. */
import { LIMITS } from "../../limits.js";
import { noiseIn } from "../exhaustion.js";
import { addScaled, dot, norm } from "../space.js";
import type { Course } from "./course.js";
import type { Stop } from "./result.js";

const FEWEST_VECTORS = 20;

export async function gmres(course: Course): Promise<Stop> {
  const size = course.x.length;
  const length = Math.min(size, LIMITS.longSteps, Math.max(FEWEST_VECTORS, Math.floor(LIMITS.longEntries / size)));
  course.begin({ method: "gmres", on: "operator" });
  for (;;) {
    const before = course.residual;
    await cycle(course, length);
    course.measure();
    course.returnToBest();
    if (course.solved) return "tolerance";
    if (course.spent) return "steps";
    if (course.residual > (1 - 1e-6) * before) return course.isAtRoundingFloor ? "rounding" : "stalled";
  }
}

async function cycle(course: Course, length: number): Promise<void> {
  const basis: Float64Array[] = [course.r.map((value) => value / course.residual)];
  /** The Hessenberg matrix, made triangular by `rotations`; `sides` is ‖r‖e₁ under the same rotations. */
  const columns: number[][] = [];
  const rotations: [number, number][] = [];
  const sides = [course.residual];
  const goal = Math.max(course.target, Number.EPSILON * course.residual);
  for (let k = 0; k < length && Math.abs(sides[k]) > goal && !course.spent; k++) {
    const next = new Float64Array(course.x.length);
    course.system.multiply(basis[k], next);
    course.magnitude = Math.max(course.magnitude, norm(next));
    const column = basis.map((vector) => {
      const overlap = dot(next, vector);
      addScaled(next, -overlap, vector);
      return overlap;
    });
    for (const [j, [cos, sin]] of rotations.entries()) {
      [column[j], column[j + 1]] = [cos * column[j] + sin * column[j + 1], cos * column[j + 1] - sin * column[j]];
    }
    const below = norm(next);
    const diagonal = Math.hypot(column[k], below);
    // A product that adds no more than this to the earlier ones adds only rounding.
    if (!(diagonal > noiseIn("f64") * course.magnitude)) break;
    const [cos, sin] = [column[k] / diagonal, below / diagonal];
    column[k] = diagonal;
    columns.push(column);
    rotations.push([cos, sin]);
    sides.splice(k, 1, cos * sides[k], -sin * sides[k]);
    for (let i = 0; i < next.length; i++) next[i] /= below;
    basis.push(next);
    await course.step(Math.abs(sides[k + 1]));
  }
  for (let k = columns.length - 1; k >= 0; k--) {
    const weight = sides[k] / columns[k][k];
    for (let j = 0; j < k; j++) sides[j] -= weight * columns[k][j];
    addScaled(course.x, -weight, basis[k]);
  }
}
