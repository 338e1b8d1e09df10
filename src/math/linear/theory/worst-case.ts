/** The largest |P(λ)|² over the limit spectrum. By the maximum principle it lies on the edge of the support. */
import { lawOf } from "../laws/index.js";
import { type Edge, intervalEdge } from "../laws/law.js";
import { assume } from "../methods/method.js";
import type { Problem } from "../problems/problem.js";
import type { Measurement, Space } from "../space.js";
import { type LongTable, stagesOf, type Table } from "../table.js";

/** Enough that a parabola through three samples finds a peak of |P|² to about 0.1 %. */
const SAMPLES_PER_DEGREE = 8;

type Point = [re: number, im: number];

/** A space with one coordinate for each point of the support that matters, measured by the largest of them. */
export function worstCaseSpace(problem: Problem, table: Table | LongTable): Space | undefined {
  // On a game, |P|² is a polynomial in λ², so the two rows of a step add one degree.
  const degree = table.step.length / (problem.spectrum === "imaginary" ? stagesOf(table) : 1);
  const edge = edgeOf(problem, table);
  const count = edge ? SAMPLES_PER_DEGREE * Math.max(degree, 32) + 1 : 0;
  const apart = isolatedPoints(problem, table);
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
    weight[k] = table.on === "hamiltonian" ? re[k] : re[k] ** 2 + im[k] ** 2;
  }
  const real = im.every((part) => part === 0);
  return {
    start: new Float64Array(real ? points : 2 * points).fill(1, 0, points),
    evaluate(e, g): Measurement {
      if (real) multiplyReal(re, e, g, squares, residuals, weight);
      else multiplyComplex(re, im, e, g, squares, residuals, weight);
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

/** The edge of the spectrum that the table runs on, in the problem's units. */
function edgeOf(problem: Problem, { on }: Table | LongTable): Edge | undefined {
  const { edge } = lawOf(problem.law);
  if (!edge) return undefined;
  const { min, max } = assume({}, problem).hamiltonian;
  const hamiltonian = intervalEdge({ min: min / problem.unit ** 2, max: max / problem.unit ** 2 });
  if (on === "hamiltonian") return hamiltonian;
  if (problem.spectrum === "imaginary") return (angle) => [0, Math.sqrt(hamiltonian(angle)[0])];
  return (angle) => edge(angle).map((part) => part / problem.unit) as Point;
}

/** The same for the atoms of a discrete law, or the one that lies beside an edge. */
function isolatedPoints(
  { law, spectrum, unit }: Problem,
  { on }: Table | LongTable,
): { length: number; at(k: number): Point } {
  const { atoms, atom } = lawOf(law);
  const given = atoms ?? { re: atom ? [atom] : [], im: [0] };
  function at(k: number): Point {
    const re = spectrum === "imaginary" ? 0 : given.re[k] / unit;
    const im = (spectrum === "imaginary" ? Math.sqrt(given.re[k]) : given.im[k]) / unit;
    return on === "hamiltonian" ? [re * re + im * im, 0] : [re, im];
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
