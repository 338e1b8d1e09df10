/**
 * The eigenvalue of largest modulus, planted in a Gaussian square matrix N, in f64. The kernels mirror this file.
 *
 * Up to a rotation N = [[B, V], [0, N′]], where B is the real eigenvalue λ, or a 2 × 2 block with the pair λ and λ̄. V and
 * N′ are Gaussian, but for a factor |det(λ − N′)| for each eigenvalue of B (Edelman, 1997). An instance counts only if N′
 * has no eigenvalue beyond |λ|, and a plain one only if it has none beyond a threshold, so every matrix is counted once.
 */

import type { Pausable } from "../../../base/pause.js";
import { chi } from "../../random/chi.js";
import { type Draws, STREAM } from "../../random/generator.js";
import type { HessenbergEnsemble } from "../ensembles/ensemble.js";
import { sampleHessenberg } from "../ensembles/reduced.js";
import type { Degrees } from "./ladder.js";
import { choicesOf, type Outlier, type Planned } from "./planting.js";
import { logWeightAt, type Proposal, proposalOf, propose } from "./proposal.js";
import { logGamma } from "./special.js";

/** Beyond the edge √d, and beyond the farthest eigenvalue that can carry a mean. */
const ROOM = { threshold: 0.9, end: 3 };
const SHARE = { plain: 5 / 16, pair: 1 / 4 };
const CELLS = 64;
/** A large matrix costs more, and has less of a tail. */
const rateFor = (dim: number): number => 3 * Math.min(1, Math.sqrt(128 / dim));

export function outlierFor(dim: number, { most }: Degrees): Planned<Outlier> {
  const threshold = Math.fround(Math.sqrt(dim) + ROOM.threshold);
  const pairShare = dim > 1 ? SHARE.pair : 0;
  const endFor = (count: number): number => Math.sqrt(dim + (4 * most) / count) + ROOM.end / count;
  // Only the methods of the highest degree need the far end.
  const proposalFor = (count: number, logDensity: (modulus: number) => number): Proposal =>
    proposalOf(CELLS, (share) => threshold + ((endFor(count) - threshold) * share * (1 + share ** 3)) / 2, logDensity);
  // The densities of |λ| if det(I − N′/λ) were 1, over the share of the instances that each kind gets.
  const forReal = (1 - dim / 2) * Math.LN2 - logGamma(dim / 2) - Math.log(1 - SHARE.plain - pairShare);
  const forPair = -logGamma(Math.max(1, dim - 1)) - Math.log(SHARE.pair);
  const planting: Outlier = {
    kind: "outlier",
    plainUntil: SHARE.plain,
    realUntil: 1 - pairShare,
    threshold,
    real: proposalFor(1, (r) => forReal + (dim - 1) * Math.log(r) - (r * r) / 2),
    pair: proposalFor(2, (r) => forPair + (2 * dim - 3) * Math.log(r) - r * r),
    // Beyond the threshold, the later terms are below 1e-4.
    terms: Math.min(dim, Math.ceil(4 * Math.sqrt(dim)) + 4),
  };
  return { planting, reach: most, farthest: 1 + endFor(1) / Math.sqrt(dim), rate: rateFor(dim) };
}

/** What is drawn before the matrix. */
export interface Corner {
  /** B, which is empty in a plain instance. */
  block: number[][];
  /** |λ| or the threshold, and the cosine of λ's angle. */
  modulus: number;
  cosine: number;
  /** On the diagonal of N′. The determinant favours it, so drawing with it steadies the weight. */
  shift: number;
  /** Of the weight, apart from what depends on N′. It is −∞ for a block whose eigenvalues came out real. */
  logFactor: number;
}

export function cornerOf({ plainUntil, realUntil, threshold, real, pair }: Outlier, draws: Draws): Corner {
  const [choice, radial, angular] = choicesOf(draws);
  if (choice < plainUntil)
    return { block: [], modulus: threshold, cosine: 1, shift: 0, logFactor: -Math.log(plainUntil) };
  const proposal = choice < realUntil ? real : pair;
  const modulus = propose(proposal, radial);
  const logFactor = logWeightAt(proposal, modulus);
  if (choice < realUntil) {
    const cosine = angular < 0.5 ? 1 : -1;
    return { block: [[cosine * modulus]], modulus, cosine, shift: -cosine / modulus, logFactor };
  }
  // B is a multiple of a rotation, plus a symmetric matrix with no trace.
  const [along, across] = draws.block(STREAM.direction, 0, 0).map((normal) => normal / 2);
  const length = Math.hypot(modulus, along, across);
  const [re, turn] = [length * Math.cos(Math.PI * angular), length * Math.sin(Math.PI * angular)];
  const block = [
    [re + along, across + turn],
    [across - turn, re - along],
  ];
  const cosine = Math.max(-1, Math.min(1, re / modulus));
  return {
    block,
    modulus,
    cosine,
    shift: (-2 * cosine) / modulus,
    logFactor: Math.abs(cosine) < 1 ? logFactor : -Infinity,
  };
}

/** The leading coefficients of det(I − y·N′/modulus), by Hyman's recurrence. They need only a band of the Hessenberg N′. */
function characteristicOf({ block, modulus, shift }: Corner, dim: number, terms: number, draws: Draws): Float64Array {
  const below = Float64Array.from({ length: dim }, (_, i) => chi(draws, i, 0, dim - i));
  const minor = new Float64Array(terms + 1).fill(1, 0, 1);
  const columns = Array.from({ length: dim }, () => new Float64Array(terms + 1));
  for (let i = block.length; i < dim; i++) {
    const row = draws.row(STREAM.matrix, i, Math.min(dim, i + terms));
    row[i] += shift;
    for (let j = i, factor = 1 / modulus; j < row.length; factor *= below[++j] / modulus) {
      for (let power = j - i + 1; power <= terms; power++)
        columns[j][power] += factor * row[j] * minor[power - (j - i + 1)];
    }
    for (let power = 1; power <= terms; power++) minor[power] -= columns[i][power];
  }
  return minor;
}

/** Schur and Cohn's test. */
function hasRootInDisk(coefficients: Float64Array): boolean {
  const rest = coefficients.slice();
  for (let degree = rest.length - 1; degree > 0; degree--) {
    const reflection = rest[degree] / rest[0];
    if (Math.abs(reflection) >= 1) return true;
    for (let low = 0, high = degree; low <= high; low++, high--) {
      const [a, b] = [rest[low], rest[high]];
      rest[low] = a - reflection * b;
      rest[high] = b - reflection * a;
    }
  }
  return false;
}

export function logWeightOf(
  { block, modulus, cosine, shift, logFactor }: Corner,
  dim: number,
  characteristic: Float64Array,
): number {
  if (hasRootInDisk(characteristic)) return -Infinity;
  const sine = Math.sqrt(1 - cosine * cosine);
  const [re, im] = characteristic.reduceRight(
    ([x, y], term) => [term + x * cosine - y * sine, x * sine + y * cosine],
    [0, 0],
  );
  const trace = -modulus * characteristic[1];
  const unshifted = shift * (((dim - block.length) * shift) / 2 - trace);
  return logFactor + unshifted + (block.length > 0 ? block.length * Math.log(Math.hypot(re, im)) : 0);
}

/** Writes the corner into a plain Hessenberg matrix I + scale·N, and gives the first entries of the start. */
export function plantCorner(
  { block, shift }: Corner,
  { size, fullSize, radius }: HessenbergEnsemble,
  draws: Draws,
  rows: (Float32Array | Float64Array)[],
): number[] {
  const count = block.length;
  if (count === 0) return [1];
  const scale = radius / Math.sqrt(fullSize);
  for (const [i, row] of block.entries())
    for (const [j, entry] of row.entries()) rows[i][j] = scale * entry + (i === j ? 1 : 0);
  for (let i = count; i < size; i++) rows[i][i] += scale * shift;
  const start = draws.block(STREAM.start, 0, 0).slice(0, count);
  if (count === size) return start;
  // N′ is in Hessenberg form from its part of the start, whose length has the law of the entry that B cuts off.
  rows[count][count - 1] = 0;
  return [...start, chi(draws, count, 0, fullSize - count)];
}

export function* outlierInstance(
  outlier: Outlier,
  ensemble: HessenbergEnsemble,
  draws: Draws,
): Pausable<{ rows: Float64Array[]; start: Float64Array; logWeight: number }> {
  const corner = cornerOf(outlier, draws);
  const rows = yield* sampleHessenberg(ensemble, draws);
  const start = new Float64Array(ensemble.size);
  start.set(plantCorner(corner, ensemble, draws, rows));
  const characteristic = characteristicOf(corner, ensemble.fullSize, outlier.terms, draws);
  return { rows, start, logWeight: logWeightOf(corner, ensemble.fullSize, characteristic) };
}
