/**
 * How much likelier a spike's levels made a Gram matrix G, in f64. A level multiplies the density by E exp(pull·uᵀGu)
 * over unit vectors u, and that is Γ(m/2)·pull^(1 − m/2)·(1/2πi) ∮ exp(pull·z)·det(z − G)^(−½) dz. So one contour, and
 * one determinant at each of its nodes, serves all the levels of a side. A downward side is an upward one of −G.
 */
import type { SymmetricTridiagonal } from "../ensembles/tridiagonal.js";
import type { Level, Spike } from "./planting.js";
import { logSum } from "./special.js";

/** The contour is the hyperbola z = saddle + width·(i·sinh t − LEAN·(cosh t − 1)). */
const LEAN = 0.5;
const STEP = 0.1;
const NEGLIGIBLE = 1e-13;

export function logLikelihoodRatio({ levels, centre }: Spike, { diagonal, couplings }: SymmetricTridiagonal): number {
  const sides = [1, -1].flatMap((sign) => {
    const side = levels.filter(({ pull }) => sign * pull > 0);
    const matrix = { diagonal: diagonal.map((entry) => sign * (entry - centre)), couplings };
    return side.length > 0 ? logContour(side, matrix) : [];
  });
  return logSum([levels[0].logCoefficient, ...sides]);
}

/** Σ 1/(z − λ) and Σ 1/(z − λ)², from the pivots of z − G. Undefined unless z is above every eigenvalue. */
function traces({ diagonal, couplings }: SymmetricTridiagonal, z: number): [number, number] | undefined {
  let [pivot, slope, bend, first, second] = [1, 0, 0, 0, 0];
  for (const [k, entry] of diagonal.entries()) {
    const carried = k > 0 ? couplings[k - 1] ** 2 / pivot : 0;
    pivot = z - entry - carried;
    if (pivot <= 0) return undefined;
    // The pivot's first derivative, and minus its second, each over the pivot.
    [slope, bend] = [(1 + carried * slope) / pivot, (carried * (bend + 2 * slope * slope)) / pivot];
    first += slope;
    second += bend + slope * slope;
  }
  return [first, second];
}

/** Every pivot lies in the upper half-plane, so their principal logarithms add up to the right branch. */
function logDeterminant({ diagonal, couplings }: SymmetricTridiagonal, x: number, y: number): [number, number] {
  let [re, im, logModulus, angle] = [1, 0, 0, 0];
  for (const [k, entry] of diagonal.entries()) {
    const carried = k > 0 ? couplings[k - 1] ** 2 / (re * re + im * im) : 0;
    [re, im] = [x - entry - carried * re, y + carried * im];
    logModulus += Math.log(re * re + im * im) / 2;
    angle += Math.atan2(im, re);
  }
  return [logModulus, angle];
}

function logContour(levels: Level[], matrix: SymmetricTridiagonal): number {
  const pulls = levels.map(({ pull }) => Math.abs(pull));
  const exponents = (x: number): number[] => levels.map(({ logCoefficient }, j) => logCoefficient + pulls[j] * x);
  function meanPull(x: number, power: number): number {
    const terms = exponents(x);
    const total = logSum(terms);
    return terms.reduce((sum, term, j) => sum + Math.exp(term - total) * pulls[j] ** power, 0);
  }
  let low = Math.max(...matrix.diagonal);
  let saddle = low + 2 * Math.max(...matrix.couplings.map(Math.abs)) + matrix.diagonal.length / pulls[0];
  for (let turn = 0; turn < 44; turn++) {
    const middle = (low + saddle) / 2;
    if ((traces(matrix, middle)?.[0] ?? Infinity) > 2 * meanPull(middle, 1)) low = middle;
    else saddle = middle;
  }
  const [, second] = traces(matrix, saddle) as [number, number];
  const width = 1 / Math.sqrt(second / 2 + meanPull(saddle, 2) - meanPull(saddle, 1) ** 2);
  const peak = logSum(exponents(saddle)) - logDeterminant(matrix, saddle, 0)[0] / 2;

  let sum = 0.5;
  for (let t = STEP, size = 1; size > NEGLIGIBLE; t += STEP) {
    const [x, y] = [saddle - width * LEAN * (Math.cosh(t) - 1), width * Math.sinh(t)];
    const [logModulus, angle] = logDeterminant(matrix, x, y);
    size = 0;
    for (const [j, exponent] of exponents(x).entries()) {
      const [modulus, phase] = [Math.exp(exponent - logModulus / 2 - peak), pulls[j] * y - angle / 2];
      sum += modulus * (Math.cos(phase) * Math.cosh(t) - Math.sin(phase) * LEAN * Math.sinh(t));
      size += modulus * Math.cosh(t);
    }
  }
  return peak + Math.log((sum * STEP * width) / Math.PI);
}
