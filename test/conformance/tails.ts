import assert from "node:assert/strict";
import { estimate } from "../../src/index.js";
import { assertClose, assertWithinErrors, type Check, curveTolerance, roundoff } from "./check.js";

const game = (rows, cols, entries = "gaussian") => ({ kind: "bilinear", rows, cols, entries });
const squares = (samples, features, more = {}) => ({ kind: "least-squares", samples, features, ...more });
const METRICS = ["dist2", "dist", "residual2", "residual"];
/** Two plain instances are never believed, so every mean after the start is the planted sample's. */
const PLANTED_ONLY = { instances: 2 };

/** Between them, these take every route through the kernels that plant. */
const ROUTES = [
  [game(1, 1), ["hamiltonian"]],
  [game(12, 20), ["average-case", "extragradient", "conjugate-gradient"]],
  [game(300, 200), ["polyak"]],
  [squares(40, 24, { ridge: 0.1 }), ["average-case", "gmres"]],
  [game(3, 12, "rademacher"), ["hamiltonian"]],
  [game(17, 12, "rademacher"), ["polyak", "optimistic"]],
  [squares(70, 66, { entries: "uniform" }), ["nesterov"]],
  [{ kind: "iid", dim: 2, center: 1, radius: 0.5 }, ["gradient"]],
  [{ kind: "iid", dim: 37, center: 2, radius: 1.5 }, ["average-case", "hamiltonian", "gmres"]],
  [{ kind: "disk", dim: 6, center: 1, radius: 0.9 }, ["average-case"]],
  [{ kind: "exponential", dim: 5, mean: 2 }, ["average-case"]],
  [{ kind: "beta", dim: 70, min: 0.1, max: 1, a: 2, b: 3 }, ["gradient"]],
  [{ kind: "eigenvalues", dim: 2, values: Array.from({ length: 50 }, (_, k) => 1 + k / 10) }, ["gradient"]],
];

const routes: Check[] = ROUTES.map(([problem, methods]) => ({
  name: `planted instances of ${JSON.stringify(problem).slice(0, 90)} have the reference's curves and weights`,
  async run(options) {
    const spec = { ...PLANTED_ONLY, problem, methods, steps: 6, tails: 96 };
    const [ours, plain] = [await estimate(spec, options), await estimate(spec, { backend: "reference" })];
    assert.equal(ours.run.tails, 96);
    assert.doesNotMatch(ours.warnings.join(), /left out of the means/);
    // The logarithm of a weight is a sum of a term for each row, each of the order of 1 and rounded a few times.
    const weight = 16 * roundoff(options) * Math.max(16, ...Object.values(problem).filter(Number.isInteger));
    for (const [index, method] of plain.methods.entries()) {
      for (const metric of METRICS) {
        assert.notEqual(method[metric].mean[6], method[metric].sampleMean[6]);
        for (const [t, expected] of method[metric].mean.entries()) {
          const what = `${metric} of ${method.label} at ${t}`;
          assertClose(ours.methods[index][metric].mean[t], expected, weight + curveTolerance(options, t), what);
        }
      }
    }
  },
}));

const exactMeans: Check[] = [
  [game(12, 20), "reduced"],
  [squares(10, 10), "dense"],
  [{ kind: "exponential", dim: 4, mean: 1 }, undefined],
].map(([problem, engine]) => ({
  name: `the mean on ${JSON.stringify(problem)} is the exact one, where a plain sample misses it`,
  async run(options) {
    const spec = { problem, engine, methods: ["average-case"], instances: 1024, steps: 25 };
    const [{ dist2, dist }] = (await estimate(spec, options)).methods;
    assert.deepEqual([dist2.reliableUntil, dist.reliableUntil], [25, 25]);
    for (const t of [5, 15, 25]) assertWithinErrors(dist2.mean[t], dist2.stderr[t], dist2.theory.exact[t], `step ${t}`);
    assert.ok(dist2.stderr[25] < 0.2 * dist2.mean[25]);
  },
}));

/** E dist² of gradient descent with step 1 on 5 × 3 matrices of signs: the mean of ‖(I − XᵀX/5)ᵗ‖²/3 over all 2¹⁵. */
function enumerated(steps) {
  const means = Array(steps + 1).fill(0);
  const axes = [0, 1, 2];
  for (let signs = 0; signs < 2 ** 15; signs++) {
    const x = (i, j) => 1 - 2 * ((signs >> (3 * i + j)) & 1);
    const gram = (j, k) => [0, 1, 2, 3, 4].reduce((sum, i) => sum + x(i, j) * x(i, k), 0) / 5;
    const factor = axes.map((j) => axes.map((k) => Number(j === k) - gram(j, k)));
    let power = axes.map((j) => axes.map((k) => Number(j === k)));
    for (let t = 0; t <= steps; t++) {
      means[t] += power.flat().reduce((sum, entry) => sum + entry * entry, 0) / 3 / 2 ** 15;
      power = power.map((row) => axes.map((k) => row.reduce((sum, entry, j) => sum + entry * factor[j][k], 0)));
    }
  }
  return means;
}

export const tailChecks: Check[] = [
  ...routes,
  ...exactMeans,
  {
    name: "planted Rademacher instances give the mean over all matrices",
    async run(options) {
      const problem = squares(5, 3, { entries: "rademacher" });
      const spec = { ...PLANTED_ONLY, problem, methods: [{ name: "gradient", step: 1 }], steps: 8, tails: 8000 };
      const [{ dist2 }] = (await estimate(spec, options)).methods;
      const exact = enumerated(8);
      for (const t of [1, 4, 8]) assertWithinErrors(dist2.mean[t], dist2.stderr[t], exact[t], `step ${t}`);
      assert.ok(dist2.stderr[8] < 0.1 * exact[8]);
    },
  },
  {
    name: "planted instances change nothing that the plain sample gives, and do not depend on the methods",
    async run(options) {
      const methods = ["average-case", "conjugate-gradient"];
      const spec = { problem: game(8, 12), methods, compare: [methods], instances: 128, steps: 7 };
      const [on, off] = [await estimate(spec, options), await estimate({ ...spec, tails: "off" }, options)];
      assert.deepEqual([on.run.tails > 0, off.run.tails], [true, 0]);
      const plainPart = ({ comparisons, methods }) => [
        comparisons,
        methods.map((method) => [
          ["medianInterval", "worseThanStart", "halting", "worstInstance"].map((key) => method[key]),
          METRICS.map((metric) => ["q05", "median", "q95", "max"].map((key) => method[metric][key])),
        ]),
      ];
      assert.deepEqual(plainPart(on), plainPart(off));
      // Batches may be cut differently, and then sums round differently.
      assertClose(on.methods[0].dist2.sampleMean[7], off.methods[0].dist2.mean[7], 128 * 2 ** -52, "sampleMean");
      const alone = await estimate({ ...spec, methods: ["average-case"], compare: undefined }, options);
      assertClose(alone.methods[0].dist2.mean[7], on.methods[0].dist2.mean[7], curveTolerance(options, 7), "alone");
    },
  },
];
