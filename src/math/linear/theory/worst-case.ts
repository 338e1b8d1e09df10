/** The largest |P(λ)|² over the limit spectrum. By the maximum principle it lies on the edge of the support. */

import { lawOf } from "../laws/index.js";
import { type Edge, intervalEdge } from "../laws/law.js";
import { assume } from "../methods/method.js";
import { withPlayers } from "../players.js";
import type { Problem } from "../problems/problem.js";
import type { Fixed } from "../procedure.js";
import { degreeOf, modeOf, stepsOf } from "../procedure.js";
import type { Mode } from "../rules/routine.js";
import type { Measurement, Space } from "../space.js";

/** Enough that a parabola through three samples finds a peak of |P|² to about 0.1 %. */
const SAMPLES_PER_DEGREE = 8;

type Point = [re: number, im: number];

/** A space with one coordinate for each point of the support that matters, measured by the largest of them. */
export function worstCaseSpace(problem: Problem, method: Fixed): Space | undefined {
  const [mode, steps] = [modeOf(method), stepsOf(method)];
  // With H beside F, P has conj(λ) in it too, and may be largest within a disk or an ellipse.
  if (mode === "mixed" && (problem.hamiltonian || ["disk", "ellipse"].includes(problem.law.kind))) return undefined;
  const products = degreeOf(method, steps) * (mode === "mixed" ? 2 : 1);
  // On a game, |P|² is a polynomial in λ², so two products with A add one degree.
  const degree =
    problem.spectrum === "imaginary" && method.on === "operator" ? Math.max(steps, Math.ceil(products / 2)) : products;
  const edge = edgeOf(problem, mode);
  const count = edge ? SAMPLES_PER_DEGREE * Math.max(degree, 32) + 1 : 0;
  const apart = isolatedPoints(problem, mode);
  const points = count + apart.length;
  if (points === 0) return undefined;
  function highest(samples: Samples): number {
    let most = edge ? peak(samples.subarray(0, count)) : 0;
    for (let k = count; k < points; k++) most = Math.max(most, samples[k]);
    return most;
  }
  const [re, im, weight, squares, residuals] = Array.from({ length: 5 }, () => new Float64Array(points));
  for (let k = 0; k < points; k++) {
    [re[k], im[k]] = edge && k < count ? edge((Math.PI * k) / (count - 1)) : apart.at(k - count);
    weight[k] = mode === "hamiltonian" ? re[k] : re[k] ** 2 + im[k] ** 2;
  }
  if (mode === "players") {
    return withPlayers({
      start: new Float64Array(4 * points).fill(1, 0, 2 * points),
      evaluate(e, g): Measurement {
        multiplyPlayers(im, e, g, squares, residuals);
        return { dist2: highest(squares), residual2: highest(residuals) };
      },
    });
  }
  const real = im.every((part) => part === 0);
  return {
    start: new Float64Array(real ? points : 2 * points).fill(1, 0, points),
    evaluate(e, g, operator): Measurement {
      if (real) multiplyReal(re, e, g, squares, residuals, weight);
      else multiplyComplex(re, im, e, g, squares, residuals, weight);
      if (mode === "mixed" && operator === "H") for (let k = 0; k < e.length; k++) g[k] = weight[k % points] * e[k];
      return { dist2: highest(squares), residual2: highest(residuals) };
    },
  };
}

type Samples = Float64Array;

function multiplyReal(
  re: Samples,
  e: Samples,
  g: Samples,
  squares: Samples,
  residuals: Samples,
  weight: Samples,
): void {
  for (let k = 0, count = re.length; k < count; k++) {
    const x = e[k];
    g[k] = re[k] * x;
    squares[k] = x * x;
    residuals[k] = weight[k] * (x * x);
  }
}

function multiplyComplex(
  re: Samples,
  im: Samples,
  e: Samples,
  g: Samples,
  squares: Samples,
  residuals: Samples,
  weight: Samples,
): void {
  for (let k = 0, count = re.length; k < count; k++) {
    const x = e[k];
    const y = e[count + k];
    g[k] = re[k] * x - im[k] * y;
    g[count + k] = re[k] * y + im[k] * x;
    squares[k] = x * x + y * y;
    residuals[k] = weight[k] * squares[k];
  }
}

/** At a singular value σ the method is a 2 × 2 matrix, kept as P₁₁, P₂₂, P₂₁ and P₁₂. The worst start gives its norm. */
function multiplyPlayers(sigma: Samples, e: Samples, g: Samples, squares: Samples, residuals: Samples): void {
  for (let k = 0, count = sigma.length; k < count; k++) {
    const [a, d, c, b] = [e[k], e[count + k], e[2 * count + k], e[3 * count + k]];
    g[k] = sigma[k] * c;
    g[count + k] = -sigma[k] * b;
    g[2 * count + k] = -sigma[k] * a;
    g[3 * count + k] = sigma[k] * d;
    squares[k] = (Math.sqrt((a + d) ** 2 + (b - c) ** 2) + Math.sqrt((a - d) ** 2 + (b + c) ** 2)) ** 2 / 4;
    residuals[k] = sigma[k] ** 2 * squares[k];
  }
}

/** The edge of the spectrum that the method runs on, in the problem's units. */
function edgeOf(problem: Problem, mode: Mode): Edge | undefined {
  const { edge } = lawOf(problem.law);
  if (!edge) return undefined;
  const { min, max } = assume({}, problem).hamiltonian;
  const hamiltonian = intervalEdge({ min: min / problem.unit ** 2, max: max / problem.unit ** 2 });
  if (mode === "hamiltonian") return hamiltonian;
  if (problem.spectrum === "imaginary") return (angle) => [0, Math.sqrt(hamiltonian(angle)[0])];
  return (angle) => edge(angle).map((part) => part / problem.unit) as Point;
}

/** The same for the atoms of a discrete law, or the one that lies beside an edge. */
function isolatedPoints({ law, spectrum, unit }: Problem, mode: Mode): { length: number; at(k: number): Point } {
  const { atoms, atom } = lawOf(law);
  const given = atoms ?? { re: atom ? [atom] : [], im: [0] };
  function at(k: number): Point {
    const re = spectrum === "imaginary" ? 0 : given.re[k] / unit;
    const im = (spectrum === "imaginary" ? Math.sqrt(given.re[k]) : given.im[k]) / unit;
    return mode === "hamiltonian" ? [re * re + im * im, 0] : [re, im];
  }
  return { length: given.re.length, at };
}

/** Refines every local maximum: among peaks of nearly equal height, the highest sample may belong to a lower one. */
function peak(samples: Float64Array): number {
  const last = samples.length - 1;
  let highest = Math.max(samples[0], samples[last]);
  for (let k = 1; k < last; k++) {
    // A parabola rises at most an eighth above the highest of its three samples.
    if (1.125 * samples[k] <= highest || samples[k] <= samples[k - 1] || samples[k] < samples[k + 1]) continue;
    const left = samples[k - 1] / samples[k];
    const right = samples[k + 1] / samples[k];
    highest = Math.max(highest, samples[k] * (1 + ((left - right) * (left - right)) / (8 * (2 - left - right) || 1)));
  }
  return highest;
}
