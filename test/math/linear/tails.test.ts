/** True means at the sizes that users bring, on the cpu back end. `conformance/tails.ts` holds the others to it. */
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { estimate, fit as fitMethod, merge, runShard } from "../../../src/index.js";
import { plantedFault } from "../../../src/tasks/estimate/means.js";
import { assertWithinErrors } from "../../conformance/check.js";
import { scratchDirectory } from "../../support/cli.js";
import { expectSameResult } from "../../support/same.js";

vi.setConfig({ testTimeout: 400_000 });

const CPU = { backend: "cpu" };
const game = (rows, cols, entries = "gaussian") => ({ kind: "bilinear", rows, cols, entries });
const squares = (samples, features, entries = "gaussian") => ({ kind: "least-squares", samples, features, entries });
const iid = (dim) => ({ kind: "iid", dim, center: 1, radius: 0.9 });
const errors = ({ mean, stderr }) => mean.map((value, t) => stderr[t] / value);

test.each([
  [game(16, 16), 100],
  [game(64, 128), 50],
  [game(1024, 1024), 100],
  [squares(1024, 16), 100],
  [squares(300, 200), 100],
])("on %j for %d steps every mean is within a tenth, and is the exact one", async (problem, steps) => {
  for (const { label, dist2, dist } of (await estimate({ problem, steps }, CPU)).methods) {
    expect([dist2.reliableUntil, dist.reliableUntil], label).toEqual([steps, steps]);
    expect(Math.max(...errors(dist2), ...errors(dist)), label).toBeLessThanOrEqual(0.1);
    for (const t of [steps / 10, steps / 2, steps])
      assertWithinErrors(dist2.mean[t], dist2.stderr[t], dist2.theory.exact[t], `${label} at step ${t}`);
  }
});

test("a side of 4,096 is planted", async () => {
  const spec = { problem: game(4096, 5000), methods: ["average-case"], steps: 100 };
  const [{ dist2 }] = (await estimate(spec, CPU)).methods;
  expect(dist2.reliableUntil).toBe(100);
  assertWithinErrors(dist2.mean[100], dist2.stderr[100], dist2.theory.exact[100], "step 100");
});

test.each([game(32, 48, "rademacher"), squares(40, 40, "uniform"), iid(64)])(
  "on %j every mean is within a fifth",
  async (problem) => {
    for (const { label, dist2, dist } of (await estimate({ problem }, CPU)).methods) {
      expect([dist2.reliableUntil, dist.reliableUntil], label).toEqual([50, 50]);
      expect(Math.max(...errors(dist2), ...errors(dist)), label).toBeLessThanOrEqual(0.2);
    }
  },
);

// From an independent sampler in NumPy, as [mean, standard error] at step 50.
test.each([
  ["gaussian", { dist2: [1.477e23, 3.7e21], dist: [363300, 6700], divergence: [0.02622, 0.00057] }],
  ["rademacher", { dist2: [1.45e19, 1.1e18], dist: [3937, 180], divergence: [0.005235, 0.00026] }],
])("64 × 128 games with %s entries have the known means and chance of diverging", async (entries, known) => {
  const [method] = (await estimate({ problem: game(64, 128, entries), methods: ["average-case"] }, CPU)).methods;
  for (const [name, [value, error]] of Object.entries(known))
    assertWithinErrors(method[name].mean[50], Math.hypot(method[name].stderr[50], error), value, name);
});

test("over 200 seeds, intervals far in the tail cover the exact mean, and runs vouch for them", async () => {
  const curves = [];
  for (let seed = 0; seed < 200; seed++) {
    const spec = { problem: game(16, 32), methods: ["average-case", "finite-size"], steps: 30, seed };
    curves.push((await estimate(spec, CPU)).methods.map(({ dist2 }) => dist2));
  }
  for (const index of [0, 1]) {
    const share = (holds) => curves.filter((methods) => holds(methods[index])).length / 200;
    expect(share(({ reliableUntil }) => reliableUntil === 30)).toBeGreaterThanOrEqual(0.9);
    expect(
      share(({ mean, stderr, theory }) => Math.abs(mean[30] - theory.exact[30]) <= 1.96 * stderr[30]),
    ).toBeGreaterThanOrEqual(0.9);
  }
});

test.each([
  [iid(6), ["average-case", "hamiltonian", "gmres"], 3, 1e7],
  [game(6, 9, "uniform"), ["average-case", "conjugate-gradient"], 4, 4e6],
  [game(6, 9), ["conjugate-gradient"], 5, 2e6],
])("on %j planted instances agree with many plain ones", async (problem, methods, steps, instances) => {
  const plain = await estimate({ problem, methods, steps, instances, tails: "off" }, CPU);
  const planted = await estimate({ problem, methods, steps, instances: 2, tails: 2e5 }, CPU);
  for (const [index, method] of plain.methods.entries()) {
    for (const metric of ["dist2", "dist", "residual2", "residual"]) {
      const [a, b] = [method[metric], planted.methods[index][metric]];
      expect(a.reliableUntil).toBe(steps);
      const error = Math.hypot(a.stderr[steps], b.stderr[steps]);
      assertWithinErrors(b.mean[steps], error, a.mean[steps], `${metric} of ${method.label}`);
      expect(error).toBeLessThan(0.03 * a.mean[steps]);
    }
  }
});

test.each([
  game(64, 128),
  game(20, 30, "rademacher"),
  squares(30, 20, "uniform"),
  iid(32),
  { kind: "disk", dim: 4, center: 1, radius: 0.9 },
])("on %j the weights' mean is 1", async (problem) => {
  // A method that stays put has dist² = 1, so its planted mean is that of the weights.
  const methods = ["operator", "hamiltonian"].map((on) => ({ name: "momentum", label: on, step: 0, on }));
  for (const { label, dist2 } of (await estimate({ problem, methods, steps: 20, instances: 2, tails: 4e4 }, CPU))
    .methods) {
    expect(dist2.stderr[1]).toBeGreaterThan(0);
    expect(dist2.stderr[1]).toBeLessThan(0.02);
    assertWithinErrors(dist2.mean[1], dist2.stderr[1], 1, label);
  }
});

test("weights whose mean is not 1 are a fault", () => {
  const weights = (mean) => ({ mean: { value: mean, exponent: 0 }, stderr: { value: 0.01, exponent: 0 }, skew: 0 });
  expect(plantedFault(weights(1.03), 1000)).toBeUndefined();
  expect(plantedFault(weights(1.2), 1000)).toMatch(/is 1.20 ± 0.010, and should be 1/);
});

test.each([
  [game(1e6, 2e6), 50],
  [game(1024, 2048), 3],
  [{ kind: "disk", dim: 64, center: 2, radius: 1 }, 20],
])("on %j for %d steps the plain sample is enough, and nothing is planted", async (problem, steps) => {
  const { run, methods } = await estimate({ problem, steps, methods: ["average-case"], instances: 1024 }, CPU);
  expect([run.tails, methods[0].dist2.reliableUntil]).toEqual([0, steps]);
});

test.each([
  [{ problem: game(16, 24, { kind: "sparse", density: 0.5 }) }, /A few slow instances.*run more instances/],
  [{ problem: game(16, 24, { kind: "sparse", density: 0.5 }), tails: 500 }, /tails has no effect/],
  [{ problem: game(16, 24), tails: "off" }, /leave tails on auto/],
  [{ problem: game(16, 24), tails: 8 }, /left out of the means: it takes 32/],
  [{ problem: game(16, 24), tails: 40 }, /The planted instances did not measure it either/],
])("where the mean of %j is not measured, the result says so", async (spec, warning) => {
  const { methods, warnings } = await estimate({ ...spec, methods: ["average-case"] }, CPU);
  expect(methods[0].dist2.reliableUntil).toBeLessThan(50);
  expect(methods[0].meanReliableUntil).toBe(methods[0].dist2.reliableUntil);
  expect(warnings.join("\n")).toMatch(warning);
});

test("each metric has its own limit", async () => {
  const [{ dist2, dist }] = (await estimate({ problem: game(64, 128), methods: ["nesterov"], tails: "off" }, CPU))
    .methods;
  expect(dist2.reliableUntil).toBeLessThan(dist.reliableUntil);
});

// E distᵖ is infinite once p·degree ≥ 9, or 2p·degree ≥ 9 on least squares. A residual is one degree higher.
test.each([
  [game, "hamiltonian", [3, 5, 2, 4]],
  [game, "optimistic", [5, 9, 4, 8]],
  [squares, "gradient", [3, 5, 2, 4]],
])("case %#: Student entries say from which step each mean is infinite", async (kind, name, steps) => {
  const spec = { problem: kind(12, 8, { kind: "student", degrees: 9 }), methods: [name], steps: 10, instances: 200 };
  const { methods, warnings } = await estimate(spec, CPU);
  for (const [k, metric] of ["dist2", "dist", "residual2", "residual"].entries()) {
    const { mean, sampleMean, infiniteFrom, reliableUntil } = methods[0][metric];
    expect([infiniteFrom, mean.indexOf(null), mean[10], reliableUntil < steps[k]]).toEqual([
      steps[k],
      steps[k],
      null,
      true,
    ]);
    expect(sampleMean).not.toContain(null);
  }
  expect(warnings.join()).toContain(`E dist² is infinite from step ${steps[0]}`);
  expect(warnings.join()).not.toMatch(/range of f64/);
});

const SPEC = { problem: game(12, 20), methods: ["average-case", "gmres"], steps: 12, instances: 701 };

test("shards and checkpoints carry the planted instances", async () => {
  const options = { backend: "reference" };
  const whole = await estimate(SPEC, options);
  expect(whole.run.tails).toBeGreaterThan(500);
  const shards = await Promise.all([2, 3, 1].map((index) => runShard(SPEC, { index, count: 3 }, options)));
  expectSameResult(await merge(JSON.parse(JSON.stringify(shards))), whole);
  const [checkpoint, stop] = [join(scratchDirectory(), "saved"), new AbortController()];
  const stopped = estimate(SPEC, { ...options, checkpoint, signal: stop.signal, onProgress: () => stop.abort() });
  await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
  expectSameResult(await estimate(SPEC, { ...options, checkpoint }), whole);
});

test("precision is reached on a mean that rare instances carry", async () => {
  const { run, methods } = await estimate({ ...SPEC, methods: ["average-case"], instances: 1e9, precision: 0.02 }, CPU);
  const [{ dist2 }] = methods;
  expect(run.instances).toBeLessThan(1e6);
  expect(errors(dist2)[12]).toBeLessThanOrEqual(0.02);
  assertWithinErrors(dist2.mean[12], dist2.stderr[12], dist2.theory.exact[12], "step 12");
});

test("a fit is validated by its true mean", async () => {
  const { validation } = await fitMethod({ problem: game(12, 20), steps: 12 }, CPU);
  const [{ dist2 }] = validation.methods;
  expect([validation.run.tails > 0, dist2.reliableUntil]).toEqual([true, 12]);
  assertWithinErrors(dist2.mean[12], dist2.stderr[12], dist2.theory.exact[12], "the fitted method");
});
