/** The curves that a method's polynomial P_t has under the limit law: ∫|P_t|² dμ, and the largest |P_t|². */

import { LIMITS } from "../../../base/limits.js";
import type { Pausable } from "../../../base/pause.js";
import { times, toNumber, type Wide } from "../../statistics/wide.js";
import { gramDegree } from "../ensembles/reach.js";
import { type Curves, iterate } from "../iterate.js";
import { atomSpace } from "../laws/atoms.js";
import { lawOf } from "../laws/index.js";
import type { Recurrence } from "../laws/law.js";
import { recurrenceOf } from "../laws/pivots.js";
import { assume } from "../methods/method.js";
import type { Curve, Theory } from "../metrics.js";
import type { Problem } from "../problems/problem.js";
import type { Procedure } from "../procedure.js";
import { gameSpace, hamiltonianSpace, type Multiply, operatorSpace, type Space, symmetricSpace } from "../space.js";
import type { LongTable, Table } from "../table.js";
import { exactLaw, hasExactLaw, prepareExactLaw } from "./exact/law.js";
import { worstCaseSpace } from "./worst-case.js";

export interface MethodTheory {
  dist2: Theory;
  residual2: Theory;
}

/** A sweep over sizes or seeds asks for the same curves again, and they cost more than a small job. */
const recent = new Map<string, MethodTheory>();
const REMEMBERED = 16;

export const noTheory = (): MethodTheory => ({ dist2: {}, residual2: {} });

/** Whether the method has an exact curve that the spec does not ask for, by `theory` or by running `finite-size`. */
export function skipsExact(
  problem: Problem,
  table: Procedure,
  { theory, methods }: { theory?: string; methods: { name: string }[] },
): boolean {
  const isAsked = theory === "exact" || methods.some(({ name }) => name === "finite-size");
  if (isAsked || table.kind === "adaptive" || !hasExactLaw(problem)) return false;
  const degree = gramDegree(problem.spectrum === "imaginary", { on: table.on, degree: table.step.length });
  return degree > LIMITS.cheapExactDegree && degree <= LIMITS.exactDegree;
}

export function* theoryOf(problem: Problem, table: Procedure, withExact = true): Pausable<MethodTheory> {
  const none = noTheory();
  if (table.kind === "adaptive" || problem.lawIsAssumed) return none;
  if (table.kind === "long")
    return table.step.length > LIMITS.longTheorySteps ? none : yield* computeTheory(problem, table, withExact);
  const { on, stages, step, momentum, lag } = table;
  if (step.length / stages > LIMITS.theorySteps) return none;
  const { law, lawIsExact, spectrum, unit } = problem;
  // A list may be long, or in a file that changes.
  if (law.kind === "eigenvalues") return yield* computeTheory(problem, table, withExact);
  const rows = [step, momentum, lag].map((column) => column.join());
  const exact = withExact && hasExactLaw(problem) && problem.ensemble;
  const key = JSON.stringify([
    exact,
    law,
    lawIsExact,
    spectrum,
    unit,
    assume({}, problem).hamiltonian,
    on,
    stages,
    rows,
  ]);
  const theory = recent.get(key) ?? (yield* computeTheory(problem, table, withExact));
  recent.set(key, theory);
  if (recent.size > REMEMBERED) recent.delete([...recent.keys()][0]);
  return structuredClone(theory);
}

function* computeTheory(problem: Problem, table: Table | LongTable, withExact: boolean): Pausable<MethodTheory> {
  const theory = noTheory();
  const curve = (values: Wide[], factor: number): Curve => values.map((value) => toNumber(times(value, factor)));
  function add(name: keyof Theory, curves: Curves): void {
    theory.dist2[name] = curve(curves.dist2, 1);
    theory.residual2[name] = curve(curves.residual2, problem.unit ** 2);
  }
  const space = limitSpace(problem, table);
  if (space) {
    const curves = yield* iterate(space, table);
    add("limit", curves);
    if (problem.lawIsExact) add("exact", curves);
  }
  const atThisSize = withExact && (yield* exactSpace(problem, table));
  if (atThisSize) add("exact", yield* iterate(atThisSize, table));
  const worst = worstCaseSpace(problem, table);
  if (worst) add("worstCase", yield* iterate(worst, table));
  return theory;
}

/** ∫|P|² dμ is ‖P(J) e₁‖² for the law's recurrence matrix J, and a polynomial of degree t sees only t + 1 rows of it. */
function limitSpace(problem: Problem, { on, step }: Table | LongTable): Space | undefined {
  const size = (on === "hamiltonian" && problem.spectrum === "real" ? 2 : 1) * step.length + 2;
  const start = new Float64Array(size).fill(1, 0, 1);
  const { law, spectrum, unit } = problem;
  const { atoms, recurrence, quadrature } = lawOf(law);
  if (!recurrence) return atoms && atomSpace(atoms, on, unit, spectrum === "imaginary");
  if (spectrum === "imaginary") return gameSpace(multiplyBy(recurrence(size), unit ** -2), start, on);
  if (spectrum === "real") return symmetricSpace(multiplyBy(recurrence(size), 1 / unit), start, on);
  if (on === "operator") return operatorSpace(multiplyBy(recurrence(size), 1 / unit), start);
  // Only for a normal matrix does the law give that of AᵀA.
  if (problem.hamiltonian) return undefined;
  if (law.kind === "disk") return diskModulusSpace(law.radius / law.center, size);
  const nodes = quadrature?.(2 * step.length + 1);
  return nodes && atomSpace(nodes, on, unit, false);
}

/** The same under the law at the problem's own size. */
function* exactSpace(problem: Problem, table: Table | LongTable): Pausable<Space | undefined> {
  const degree = gramDegree(problem.spectrum === "imaginary", { on: table.on, degree: table.step.length });
  yield* prepareExactLaw(problem, degree);
  const law = exactLaw(problem, degree);
  if (!law) return undefined;
  const start = new Float64Array(degree + 2).fill(1, 0, 1);
  const J = multiplyBy(recurrenceOf(law, start.length), 1);
  return (problem.spectrum === "imaginary" ? gameSpace : symmetricSpace)(J, start, table.on);
}

function multiplyBy({ diagonal, below, above }: Recurrence, factor: number): Multiply {
  const last = diagonal.length - 1;
  return (x, into) => {
    for (let k = 0; k <= last; k++) {
      const neighbours = (k > 0 ? below[k - 1] * x[k - 1] : 0) + (k < last ? above[k + 1] * x[k + 1] : 0);
      into[k] = factor * (diagonal[k] * x[k] + neighbours);
    }
  };
}

/**
 * The law of |λ|² for λ uniform on the disk of centre 1. Written as 1 + R² + 2R cos θ, its density is smooth and
 * periodic in θ, so the midpoint rule is accurate to rounding once it resolves the polynomial.
 */
function diskModulusSpace(radius: number, degree: number): Space {
  const count = 2 * degree + 512;
  const angles = Float64Array.from({ length: count }, (_, k) => (Math.PI * (k + 0.5)) / count);
  const nodes = angles.map((angle) => 1 + radius * radius + 2 * radius * Math.cos(angle));
  const arc = (angle: number): number =>
    radius > 0 ? Math.atan2(radius * Math.sin(angle), 1 + radius * Math.cos(angle)) / radius : 1;
  const start = angles.map((angle) => Math.sqrt(arc(angle) * Math.sin(angle)));
  return hamiltonianSpace((x, into) => {
    for (let k = 0; k < count; k++) into[k] = nodes[k] * x[k];
  }, start);
}
