import assert from "node:assert/strict";
import { estimate, replay } from "../../src/index.js";
import reference from "../fixtures/reference.json" with { type: "json" };
import { assertClose, assertWithinErrors, type Check, curveTolerance, roundoff } from "./check.js";
import { replayCheck } from "./replay.js";

const game = (rows, cols, more = {}) => ({ kind: "bilinear", rows, cols, ...more });
const SMALL = { problem: game(6, 9), methods: ["average-case"], instances: 108, steps: 12, engine: "dense" };
const ORDERED = ["q05", "median", "q95", "max"];

/** Shapes that between them take every route through the kernels. */
const SHAPES = [
  game(1, 1),
  game(3, 2, { sigma: 3 }),
  game(5, 70, { entries: "rademacher" }),
  game(64, 64),
  game(90, 67, { entries: "uniform" }),
  { kind: "disk", dim: 2, center: 1, radius: 0.9 },
  { kind: "disk", dim: 70, center: 2, radius: 1.5 },
  { kind: "iid", dim: 1, center: 1, radius: 0.5 },
  { kind: "iid", dim: 37, center: 2, radius: 1.5, entries: "rademacher" },
];

const replays = SHAPES.map((problem) => replayCheck(problem, "dense"));

const gameMeans: Check[] = reference.bilinear.map(({ problem, steps, exact }) => ({
  name: `the mean of a ${problem.rows} × ${problem.cols} game is the exact one`,
  async run(options) {
    const instances = problem.rows > 128 ? 48 : 256;
    const spec = { problem, methods: ["average-case"], instances, steps: 3, engine: "dense" };
    const [{ dist2 }] = (await estimate(spec, options)).methods;
    for (const t of [1, 2, 3]) assertWithinErrors(dist2.mean[t], dist2.stderr[t], exact[steps.indexOf(t)], `step ${t}`);
  },
}));

const diskMeans: Check[] = reference.disk.map((known) => ({
  name: `the means on the disk of radius ${known.problem.radius} are the exact ones`,
  async run(options) {
    const spec = { problem: { ...known.problem, dim: 64 }, methods: ["average-case", "gradient"], steps: 40 };
    for (const { label, dist2 } of (await estimate({ ...spec, instances: 1024 }, options)).methods) {
      for (const [i, t] of known.steps.entries()) {
        assertWithinErrors(dist2.mean[t], dist2.stderr[t], known[label][i], `${label} at step ${t}`);
      }
    }
  },
}));

export const estimateChecks: Check[] = [
  ...replays,
  ...gameMeans,
  ...diskMeans,
  {
    name: "the first step on an iid matrix has its exact mean, for every law of the entries",
    async run(options) {
      const [known] = reference.iid;
      for (const entries of ["gaussian", "rademacher", "uniform"]) {
        // One step sees only the entries' variance, so the limit is exact at every size.
        const problem = { ...known.problem, dim: 24, entries };
        const spec = { problem, methods: ["average-case", "gradient"], instances: 512, steps: 1, engine: "dense" };
        for (const { label, dist2 } of (await estimate(spec, options)).methods) {
          assertWithinErrors(dist2.mean[1], dist2.stderr[1], known[label][0], `${label}, ${entries}`);
        }
      }
    },
  },
  {
    name: "every statistic is that of the replayed instances",
    async run(options) {
      const spec = { ...SMALL, methods: ["polyak"], instances: 21, tolerance: 0.1 };
      const [method] = (await estimate(spec, options)).methods;
      const curves = [];
      for (let i = 0; i < 21; i++) curves.push((await replay(spec, i, options)).methods[0].dist2);
      const last = curves.map((curve) => curve[12]);
      const sorted = last.toSorted((a, b) => a - b);
      const mean = last.reduce((sum, value) => sum + value) / 21;
      const variance = last.reduce((sum, value) => sum + (value - mean) ** 2, 0) / 20;
      assertClose(method.dist2.mean[12], mean, 1e-12, "mean");
      assertClose(method.dist2.stderr[12], Math.sqrt(variance / 21), 1e-9, "stderr");
      for (const [name, rank] of Object.entries({ q05: 2, median: 11, q95: 20 })) {
        assertClose(method.dist2[name][12], sorted[rank - 1], 1 / 128, name);
      }
      assert.equal(method.dist2.max[12], sorted[20]);
      assert.equal(method.worstInstance, last.indexOf(sorted[20]));
      assert.equal(method.worseThanStart[12], last.filter((value) => value > 1).length / 21);
      const halts = curves.map((curve) => curve.findIndex((value) => value <= 0.01)).filter((t) => t >= 0);
      assert.ok(halts.length > 10 && halts.length < 21);
      assert.equal(method.halting.reached, halts.length / 21);
      assert.equal(method.halting.median, halts.toSorted((a, b) => a - b)[10]);
    },
  },
  {
    name: "residuals match the reference back end",
    async run(options) {
      for (const problem of [game(7, 5, { sigma: 2 }), SHAPES[6], SHAPES[8]]) {
        const spec = { problem, methods: ["hamiltonian", "optimistic"], instances: 5, steps: 6, engine: "dense" };
        const [ours, plain] = [await estimate(spec, options), await estimate(spec, { backend: "reference" })];
        for (const [index, { label, residual2 }] of plain.methods.entries()) {
          for (const [t, expected] of residual2.mean.entries()) {
            assertClose(
              ours.methods[index].residual2.mean[t],
              expected,
              curveTolerance(options, t),
              `${label} at ${t}`,
            );
          }
        }
      }
    },
  },
  {
    name: "the published method is shown to diverge at 64 × 64",
    async run(options) {
      const spec = { problem: game(64, 64), methods: ["average-case"], instances: 256, steps: 40, engine: "dense" };
      const { methods, warnings } = await estimate({ ...spec, tails: "off" }, options);
      // 12 to 14 % of the instances have an eigenvalue beyond the edge, and most of those have blown up by now.
      assertWithinErrors(methods[0].worseThanStart[40], Math.sqrt((0.1 * 0.9) / 256), 0.1, "share that diverged");
      assert.ok(methods[0].meanReliableUntil < 10);
      assert.ok(methods[0].dist2.median[40] < 0.05);
      assert.match(warnings.join(), /diverges.*margin/);
    },
  },
  {
    name: "curves carry on beyond the range of f32, and are null beyond that of f64",
    async run(options) {
      // A = I, so that gradient descent multiplies dist² by (1 − step)² exactly.
      const methods = [0.5, 3, 1 + 2 ** 20].map((step) => ({ name: "gradient", step }));
      const problem = { kind: "disk", dim: 4, center: 1, radius: 0 };
      const result = await estimate({ problem, methods, instances: 3, steps: 600, tolerance: 1e-100 }, options);
      const [shrinks, grows, leaps] = result.methods;
      assertClose(shrinks.dist2.mean[500], 2 ** -1000, 500 * 4 * roundoff(options), "shrinking");
      assertClose(grows.dist2.mean[500], 2 ** 1000, 500 * 4 * roundoff(options), "growing");
      assertClose(leaps.dist2.mean[25], 2 ** 1000, 25 * 4 * roundoff(options), "leaping");
      assert.deepEqual([shrinks.dist2.median[600], grows.dist2.mean[600]], [null, null]);
      assertClose(grows.dist.max[600], 2 ** 600, 600 * 4 * roundoff(options), "unsquared");
      assertClose(shrinks.halting.median, Math.ceil(100 / Math.log10(2)), 0.01, "halting");
      assert.match(result.warnings.join(), /beyond the range of f64/);
    },
  },
  {
    name: "a rectangular game has no rounding floor",
    async run(options) {
      const methods = [{ name: "average-case", margin: 0.5 }];
      const spec = { problem: game(4, 200), methods, instances: 4, steps: 100, engine: "dense" };
      const [ours, plain] = [await replay(spec, 3, options), await replay(spec, 3, { backend: "reference" })];
      assert.ok(plain.methods[0].dist2[100] < 1e-100);
      assertClose(ours.methods[0].dist2[100], plain.methods[0].dist2[100], curveTolerance(options, 100), "step 100");
    },
  },
  {
    name: "an exact solution gives zeros, not NaN",
    async run(options) {
      const problem = { kind: "iid", dim: 3, center: 1, radius: 0 };
      const result = await estimate({ problem, methods: ["gradient"], instances: 5, steps: 4 }, options);
      assert.deepEqual(result.methods[0].dist2.mean, [1, 0, 0, 0, 0]);
      assert.equal(result.methods[0].halting.median, 1);
    },
  },
  {
    name: "an instance does not depend on its batch, the threads or the other methods",
    async run(options) {
      const { methods } = await estimate(SMALL, { ...options, threads: 1 });
      const more = await estimate({ ...SMALL, methods: ["extragradient", "average-case"] }, { ...options, threads: 3 });
      for (const name of ORDERED) assert.deepEqual(more.methods[1].dist2[name], methods[0].dist2[name]);
      for (const instances of [1, 7, 100]) {
        const [{ worstInstance, dist2 }] = (await estimate({ ...SMALL, instances }, options)).methods;
        assert.equal((await replay(SMALL, worstInstance, options)).methods[0].dist2[12], dist2.max[12]);
      }
    },
  },
  {
    name: "seed 0 is a seed",
    async run(options) {
      const medians = async (seed) => (await estimate({ ...SMALL, seed }, options)).methods[0].dist2.median;
      assert.deepEqual(await medians(0), await medians(0));
      assert.notDeepEqual(await medians(0), await medians(1));
    },
  },
  {
    name: "progress is reported, and a signal stops a run without spoiling the next",
    async run(options) {
      const stop = new AbortController();
      const onProgress = ({ done, total }) => stop.abort(new Error(`stopped at ${done > 0} of ${total}`));
      const endless = estimate({ ...SMALL, instances: 1e12 }, { ...options, signal: stop.signal, onProgress });
      await assert.rejects(endless, /stopped at true of 1000000000000/);
      const { run } = await estimate(SMALL, options);
      assert.deepEqual([run.instances, run.backend], [108, options.backend]);
    },
  },
];
