/** Conjugate gradients and GMRES on singular matrices, and where eigenvalues are tiny beside the unit. */
import assert from "node:assert/strict";
import { Matrix, pseudoInverse } from "ml-matrix";
import { estimate, replay } from "../../src/index.js";
import { LENGTHENED } from "../../src/math/linear/krylov/adaptive.js";
import { type Check, curveTolerance, roundoff } from "./check.js";

const methods = ["conjugate-gradient", "gmres"];

// Most of these eigenvalues are below 10⁻⁹ of the unit. With the second shape, their powers underflow even in f64.
const oneEigenvalue: Check[] = [0.05, 0.002].map((a) => ({
  name: `adaptive methods solve one eigenvalue of a beta law with a = ${a} in a step, however small it is`,
  async run(options) {
    const problem = { kind: "beta", dim: 1, min: 0, max: 1e6, a, b: 1000 };
    const result = await estimate({ problem, methods, instances: 17, seed: 291, steps: 3, tails: "off" }, options);
    for (const { label, dist2 } of result.methods) {
      // The move is the error itself, after at most eight roundings.
      for (const worst of dist2.max.slice(1)) assert.ok(worst <= (8 * roundoff(options)) ** 2, `${label}: ${worst}`);
    }
  },
}));

const graded: Check = {
  name: "conjugate gradients do not blow up on eigenvalues that lie hundreds of octaves apart",
  async run(options) {
    const problem = { kind: "beta", dim: 4, min: 0, max: 1, a: 0.01, b: 1 };
    const spec = { problem, methods: ["conjugate-gradient"], instances: 200, steps: 30, tails: "off" };
    const [{ dist2 }] = (await estimate(spec, options)).methods;
    assert.ok(Math.max(...dist2.max) <= LENGTHENED ** spec.steps, `${dist2.max}`);
  },
};

const tinyMatrix: Check = {
  name: "adaptive methods take two steps for two eigenvalues, in a matrix that is tiny beside another",
  async run(options) {
    const diagonal = (first, second) => [
      [first, 0],
      [0, second],
    ];
    const problem = { kind: "matrix", matrices: [diagonal(1, 0.5), diagonal(2e-20, 1e-20)] };
    const result = await estimate({ problem, methods, instances: 16, steps: 2 }, options);
    for (const { label, dist2 } of result.methods)
      assert.ok(dist2.max[2] < curveTolerance(options, 2) ** 2, `${label}: ${dist2.max[2]}`);
  },
};

const kernel: Check = {
  name: "adaptive methods leave the error in a kernel alone, long after the rest is gone",
  async run(options) {
    const problem = { kind: "bilinear", rows: 3, cols: 3, entries: "rademacher" };
    const left = [];
    for (let instance = 0; instance < 6; instance++) {
      const result = await replay({ problem, methods, steps: 120 }, instance, options);
      const M = new Matrix(result.matrix);
      const outside = (A, part) => {
        const start = Matrix.columnVector(part);
        return Matrix.sub(start, pseudoInverse(A, 1e-9).mmul(A).mmul(start)).norm() ** 2;
      };
      const expected = outside(M.transpose(), result.start.slice(0, 3)) + outside(M, result.start.slice(3));
      left.push(expected);
      for (const { label, dist2 } of result.methods)
        assert.ok(
          Math.abs(dist2[120] - expected) < curveTolerance(options, 6),
          `${label}: ${dist2[120]}, not ${expected}`,
        );
    }
    assert.ok(Math.max(...left) > 0.1);
  },
};

export const adaptiveChecks = [...oneEigenvalue, graded, tinyMatrix, kernel];
