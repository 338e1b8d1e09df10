/** The user's own matrices, the adaptive and long methods, and comparisons, against plain loops on a replayed instance. */
import assert from "node:assert/strict";
import { Matrix, pseudoInverse, solve } from "ml-matrix";
import { estimate, replay } from "../../src/index.js";
import { assertClose, type Check, curveTolerance } from "./check.js";

const STEPS = 3;
const waves = (rows, cols, shift = 0) =>
  Array.from({ length: rows }, (_, i) =>
    Array.from({ length: cols }, (_, j) => Math.sin(1 + i * i + 3 * j * (i + j)) + (i === j ? shift : 0)),
  );
/** Its last column repeats its first, so it has a kernel that is not the one of its transpose. */
const singular = (matrix) => matrix.map((row) => [...row.slice(0, -1), row[0]]);
const own = (as, matrix) => ({ kind: "matrix", as, matrices: [[[1]], matrix] });

function operatorOf({ spec, matrix }) {
  const M = new Matrix(matrix);
  if (![spec.problem.kind, spec.problem.as].includes("bilinear")) return M;
  const size = M.rows + M.columns;
  return Matrix.zeros(size, size).setSubMatrix(M, 0, M.rows).setSubMatrix(M.transpose().mul(-1), M.rows, 0);
}

/** e + Σ c_k T^k e for k from 1 to t, with the least eᵀWe. */
function bestIn(T, W, e, t) {
  const basis = Matrix.zeros(e.rows, t);
  for (let k = 0, v = e; k < t; k++) {
    v = T.mmul(v);
    basis.setColumn(k, v.to1DArray());
  }
  const weighted = basis.transpose().mmul(W);
  return Matrix.sub(e, basis.mmul(solve(weighted.mmul(basis), weighted.mmul(e))));
}

const FITTED = { name: "fitted", step: [0.1, 0.2, 0.05], momenta: [[], [0.3], [-0.2, 0.4]] };

function expectedErrors({ name, step, momenta }, A, e) {
  const H = A.transpose().mmul(A);
  const steps = Array.from({ length: STEPS }, (_, t) => t + 1);
  if (name === "gmres") return steps.map((t) => bestIn(A, H, e, t));
  if (name === "conjugate-gradient")
    return steps.map((t) => (A.isSymmetric() ? bestIn(A, A, e, t) : bestIn(H, H, e, t)));
  const points = [e];
  for (const t of steps) {
    const x = points[t - 1];
    if (name === "hamiltonian") points.push(Matrix.sub(x, H.mmul(x).mul(step)));
    else {
      const next = Matrix.sub(x, A.mmul(x).mul(step[t - 1]));
      for (const [j, weight] of momenta[t - 1].entries()) next.add(Matrix.sub(points[j + 1], points[j]).mul(weight));
      points.push(next);
    }
  }
  return points.slice(1);
}

const ALL = ["hamiltonian", FITTED, "conjugate-gradient", "gmres"];

const replays: Check[] = [
  ["a singular operator", own("operator", singular(waves(9, 9, 3))), ALL.slice(0, 3)],
  ["an operator", own("operator", waves(9, 9, 3)), ALL],
  ["a rectangular game of low rank", own("bilinear", singular(waves(9, 7, 2))), ALL],
  ["wide least squares", own("least-squares", waves(7, 9, 2)), ALL],
  ["a reduced game", { kind: "bilinear", rows: 30, cols: 50 }, ALL],
].map(([name, problem, methods]) => ({
  name: `long and adaptive methods measure the distance to the solution set of ${name}`,
  async run(options) {
    const result = await replay({ problem, methods, steps: STEPS }, 3, options);
    const A = operatorOf(result);
    const onRowSpace = pseudoInverse(A, 1e-9).mmul(A);
    const start = Matrix.columnVector(result.start);
    assertClose(onRowSpace.mmul(start).norm(), 1, 1e-12, "the start");
    for (const [index, method] of result.spec.methods.entries()) {
      for (const [t, error] of expectedErrors(method, A, start).entries()) {
        const expected = onRowSpace.mmul(error).norm() ** 2;
        // The plain solution squares the condition of its power basis, which leaves it about as exact as f32.
        const tolerance = curveTolerance({ backend: "cpu" }, t + 1) / Math.min(1, Math.sqrt(expected));
        assertClose(result.methods[index].dist2[t + 1], expected, tolerance, `${method.label} at step ${t + 1}`);
      }
    }
  },
}));

export const userMatrixChecks: Check[] = [
  ...replays,
  {
    name: "adaptive methods have no rounding floor, and go on once the space is used up",
    async run(options) {
      const problem = own("operator", waves(9, 9, 3));
      const { methods } = await replay({ problem, methods: ALL.slice(2), steps: 80 }, 1, options);
      for (const { label, dist2 } of methods) assert.ok((dist2[80] ?? 0) < 1e-35, `${label}: ${dist2[80]}`);
    },
  },
  {
    name: "a comparison is that of the replayed instances, at equal evaluations",
    async run(options) {
      const problem = { kind: "bilinear", rows: 6, cols: 9 };
      const compare = [
        ["extragradient", "optimistic"],
        ["optimistic", "optimistic"],
      ];
      const spec = { problem, methods: compare[0], compare, instances: 9, steps: 5 };
      const [pair, self] = (await estimate(spec, options)).comparisons;
      const logs = [];
      for (let i = 0; i < 9; i++) {
        const [a, b] = (await replay(spec, i, options)).methods;
        logs.push(Math.log10(a.dist2[2] / b.dist2[4]) / 2);
      }
      assert.deepEqual(pair.evaluations, [0, 2, 4]);
      assert.equal(pair.wins[2], logs.filter((log) => log < 0).length / 9);
      assertClose(pair.logRatio.mean[2], logs.reduce((sum, log) => sum + log) / 9, curveTolerance(options, 4), "mean");
      assert.deepEqual([self.wins[5], self.logRatio.mean[5], self.logRatio.stderr[5]], [0, 0, 0]);
    },
  },
];
