import assert from "node:assert/strict";
import type { Options } from "../../src/index.js";

/** One thing that every back end must get right. It uses no test runner, so that it can be bundled. */
export interface Check {
  name: string;
  /** Whether it compares with the reference, and so says nothing of that back end. */
  inF32?: true;
  run(options: Options): Promise<void>;
}

/** The unit roundoff of the back end's arithmetic. */
export function roundoff(options: Options) {
  return options.backend === "reference" ? 2 ** -53 : 2 ** -24;
}

export function assertClose(actual, expected, relative, what) {
  assert.ok(
    Math.abs(actual - expected) <= relative * Math.abs(expected),
    `${what}: ${actual} is not within ${relative.toExponential(1)} of ${expected}`,
  );
}

/** Four standard errors: a true value falls outside once in 16,000 comparisons. */
export function assertWithinErrors(mean, stderr, exact, what) {
  assert.ok(Math.abs(mean - exact) <= 4 * stderr, `${what}: ${mean} ± ${stderr} does not cover ${exact}`);
}

/**
 * Rounding moves eigenvalues and coefficients by a few units, and a polynomial of degree t changes by up to 2t² times
 * that (Markov's inequality); its square by twice as much again.
 */
export function curveTolerance(options: Options, step: number) {
  return 16 * roundoff(options) * (step + 2) ** 2;
}
