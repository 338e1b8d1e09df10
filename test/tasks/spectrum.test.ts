import { Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { replay, spectrum } from "../../src/index.js";

test.each([
  { kind: "bilinear", rows: 5, cols: 3, sigma: 2 },
  { kind: "least-squares", samples: 4, features: 7, sigma: 2, ridge: 0.5, entries: "uniform" },
  { kind: "iid", dim: 6, center: 3, radius: 2 },
  { kind: "ellipse", dim: 6, center: 3, a: 1, b: 2 },
  { kind: "beta", dim: 5, min: 1, max: 4, a: 2, b: 3 },
  {
    kind: "matrix",
    as: "bilinear",
    matrices: [
      [
        [1, 2, 3],
        [4, 5, 7],
      ],
    ],
  },
  {
    kind: "matrix",
    matrices: [
      [
        [1, 2, 1],
        [-3, 1, -3],
        [0, 5, 0],
      ],
    ],
  },
  {
    kind: "custom",
    sample: (random) => [
      [random(), 2],
      [-1, 3],
    ],
  },
])("the eigenvalues of case %# have the traces of the replayed matrix's powers", async (problem) => {
  const { eigenvalues, pinned } = await spectrum({ problem, instances: 1, seed: 3 });
  const M = new Matrix(
    (await replay({ problem, seed: 3, engine: "dense", methods: ["hamiltonian"], steps: 1 }, 0)).matrix,
  );
  const isGame = [problem.kind, problem.as].includes("bilinear");
  const size = isGame ? M.rows + M.columns : M.rows;
  const A = isGame
    ? Matrix.zeros(size, size).setSubMatrix(M, 0, M.rows).setSubMatrix(M.transpose().mul(-1), M.rows, 0)
    : M;
  for (let k = 1, power = A; k <= 4; k++, power = power.mmul(A)) {
    const sum = eigenvalues.reduce(
      (total, [re, im]) => total + Math.hypot(re, im) ** k * Math.cos(k * Math.atan2(im, re)),
      0,
    );
    expect(sum + (pinned ? pinned.share * size * pinned.value ** k : 0)).toBeCloseTo(power.trace(), 7);
  }
});

test.each([
  [{ kind: "bilinear", rows: 48, cols: 96, sigma: 2 }, "imaginary"],
  [{ kind: "bilinear", rows: 64, cols: 64 }, "imaginary"],
  [{ kind: "least-squares", samples: 48, features: 144, ridge: 1 }, "real"],
  [{ kind: "uniform", dim: 64, min: 1, max: 3 }, "real"],
  [{ kind: "beta", dim: 64, min: 1, max: 3, a: 2, b: 5 }, "real"],
  [{ kind: "exponential", dim: 64, mean: 2 }, "real"],
])("the histogram of %j follows the limit density", async (problem, axis) => {
  const { histogram, density } = await spectrum({ problem, instances: 128 });
  expect([histogram.axis, density.axis]).toEqual([axis, axis]);
  const { points, values } = density;
  const below = (edge) =>
    points.reduce(
      (sum, at, k) => sum + (k > 0 && at <= edge ? ((at - points[k - 1]) * (values[k] + values[k - 1])) / 2 : 0),
      0,
    );
  expect(below(Infinity)).toBeCloseTo(1, 2);
  let seen = 0;
  for (const [k, value] of histogram.density.entries()) {
    seen += value * (histogram.edges[k + 1] - histogram.edges[k]);
    // Kolmogorov's 1.95/√n at one in a thousand, and one node of the density.
    expect(Math.abs(seen - below(histogram.edges[k + 1]))).toBeLessThan(1.95 / Math.sqrt(128 * 48) + 0.01);
  }
  expect(seen).toBeCloseTo(1, 12);
});

test("a cloud has a closed boundary, and no histogram", async () => {
  const { boundary, histogram, eigenvalues } = await spectrum({
    problem: { kind: "disk", dim: 10, center: 2, radius: 1 },
  });
  expect([histogram, boundary.at(-1)]).toEqual([undefined, boundary[0]]);
  for (const [re, im] of boundary) expect(Math.hypot(re - 2, im)).toBeCloseTo(1, 12);
  expect(Math.max(...eigenvalues.map(([re, im]) => Math.hypot(re - 2, im)))).toBeCloseTo(1, 2);
});

test("one repeated eigenvalue gives no NaN", async () => {
  const { histogram, density } = await spectrum({ problem: { kind: "uniform", dim: 3, min: 2, max: 2 }, instances: 2 });
  expect([density, histogram.density.every(Number.isFinite)]).toEqual([undefined, true]);
});

test.each([
  [{ problem: { kind: "iid", dim: 1025, center: 2, radius: 1 } }, {}, /may be 1,024; got 1,025/],
  [{ problem: { kind: "bilinear", rows: 1e6, cols: 1e6 } }, {}, /may be 2,048/],
  [{ problem: { kind: "bilinear", rows: 8, cols: 8 }, instances: 1e6 }, {}, /at most 262,144 here/],
  [{ problem: { kind: "bilinear", rows: 8, cols: 8 } }, { backend: "webgpu" }, /works in f64/],
])("case %# is refused", (spec, options, message) => expect(spectrum(spec, options)).rejects.toThrow(message));
