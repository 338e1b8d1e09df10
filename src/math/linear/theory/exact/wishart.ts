/**
 * The recurrence of the law in `moments.ts`, by Chebyshev's algorithm. That loses a few bits with every degree, so it
 * runs in BigInt fixed point. Its result is well conditioned, and all that follows is in f64.
 */
import type { Pausable } from "../../../../base/pause.js";
import { wishartMoments } from "./moments.js";

/** For each degree: the recurrence matrix's diagonal entry, and the square of the entry below it. */
export type Coefficients = [diagonal: number, belowSquared: number][];

/** On a centred law of variance 1 to 4, fewer than two bits a degree are lost. The rest are for f64 and to spare. */
function bitsFor(degrees: number): number {
  return 2 * degrees + 128;
}

export function* wishartCoefficients(
  size: number,
  samples: number,
  degrees: number,
  precision = bitsFor(degrees),
): Pausable<Coefficients> {
  const bits = BigInt(precision);
  const octaves = Math.max(0, Math.ceil(Math.log2(samples / (size + 1)) / 2));
  const toNumber = (fixed: bigint): number => Number(fixed >> (bits - 80n)) * 2 ** -80;
  // Row k holds ∫ π_k(z) z^l dμ / ∫ π_k² dμ at l ≥ k, for the monic orthogonal polynomials π_k.
  let row = yield* centredMoments(size, samples, 2 * degrees, octaves, bits);
  let before = row.map(() => 0n);
  const coefficients: Coefficients = [];
  for (let k = 0; k < degrees; k++) {
    const diagonal = row[k + 1] - before[k];
    const raised = (l: number): bigint => row[l + 1] - ((diagonal * row[l]) >> bits) - before[l];
    const belowSquared = raised(k + 1);
    const inverse = (1n << (2n * bits)) / belowSquared;
    for (let l = k + 1; l < 2 * degrees - k; l++) before[l] = (raised(l) * inverse) >> bits;
    [row, before] = [before, row];
    coefficients.push([1 + toNumber(diagonal) * 2 ** -octaves, toNumber(belowSquared) * 4 ** -octaves]);
    yield;
  }
  return coefficients;
}

/** The moments of z = (λ − 1)·2^octaves, which are the forward differences of those of λ. */
function* centredMoments(
  size: number,
  samples: number,
  last: number,
  octaves: number,
  bits: bigint,
): Pausable<bigint[]> {
  const cancelled = BigInt((octaves + 1) * last);
  const moments = wishartMoments(size, samples, last, bits + cancelled);
  for (let order = 1; order <= last; order++) {
    for (let l = last; l >= order; l--) moments[l] -= moments[l - 1];
    yield;
  }
  return moments.map((moment, l) => moment >> (cancelled - BigInt(octaves * l)));
}
