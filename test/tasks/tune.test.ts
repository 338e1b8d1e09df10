import { describe, expect, test } from "vitest";
import { estimate, InputError, run, tune } from "../../src/index.js";
import { minimise } from "../../src/math/algebra/minimise.js";
import { toSvg } from "../../src/plot/index.js";
import { taskReport } from "../../src/tasks/views.js";

const cpu = { backend: "cpu" };
const game = { kind: "bilinear", rows: 16, cols: 32 };
const uniform = { kind: "uniform", dim: 50, min: 1, max: 3 };
const polyak = { problem: game, method: "polyak", over: { step: [0, 2], momentum: [0, 1] }, steps: 20, instances: 512 };

test("the search finds the bottom of a curved valley, and the deeper of two hollows", async () => {
  const search = { cells: 12, starts: 3, tolerance: 1e-7, rounds: 400 };
  const valley = ([x, y]) => 100 * (y - x * x) ** 2 + (0.7 - x) ** 2;
  const hollows = ([x]) => Math.min((x - 0.2) ** 2, 50 * (x - 0.83) ** 2 - 0.01);
  for (const [height, bottom] of [
    [valley, [0.7, 0.49]],
    [hollows, [0.83]],
  ]) {
    const { best } = await minimise(async (points) => points.map(height), bottom.length, search, []);
    for (const [i, coordinate] of bottom.entries()) expect(best.point[i]).toBeCloseTo(coordinate, 5);
  }
});

describe("with an exact mean", () => {
  test.each([
    ["dist2", 2 / (13 / 3)],
    ["residual2", 10 / (121 / 5)],
  ])("one step of gradient descent has the closed form for %s", async (y, step) => {
    const { method, landscape } = await tune(
      { problem: uniform, method: "gradient", over: { step: [0, 1] }, steps: 1, y, instances: 64 },
      cpu,
    );
    expect(method.step).toBeCloseTo(step, 6);
    expect(landscape.exact).toBe(true);
  });

  test("three free steps of a rule reach the average-case method", async () => {
    const method = { name: "rule", update: ["x = x - a*F(x)", "x = x - b*F(x)", "x = x - c*F(x)"] };
    const { landscape } = await tune(
      { problem: uniform, method, over: { a: [0.2, 1], b: [0.2, 1], c: [0.2, 1] }, steps: 1, instances: 64 },
      cpu,
    );
    const optimal = await estimate({ problem: uniform, methods: ["average-case"], steps: 3, instances: 1 }, cpu);
    expect(landscape.optimum.log10).toBeCloseTo(Math.log10(optimal.methods[0].dist2.theory.exact[3]), 6);
    expect(landscape.log10).toHaveLength(landscape.axes[0].length ** 3);
  });

  test("polyak lies between its own tuning and the best of all methods, and the validation agrees", async () => {
    const result = await tune(polyak, cpu);
    const exact = Object.fromEntries(
      result.validation.methods.map(({ label, dist2 }) => [label, dist2.theory.exact[20]]),
    );
    expect(exact["tuned polyak"]).toBeLessThan(exact.polyak / 1000);
    expect(exact["tuned polyak"]).toBeGreaterThan(exact["finite-size"]);
    expect(result.landscape.optimum.log10).toBeCloseTo(Math.log10(exact["tuned polyak"]), 10);
    expect(Math.min(...result.landscape.log10)).toBeGreaterThan(result.landscape.optimum.log10);
    const { mean, stderr } = result.validation.methods[0].dist2;
    expect(Math.abs(mean[20] - exact["tuned polyak"])).toBeLessThan(4 * stderr[20]);
    expect(result.validation.spec.seed).not.toBe(result.spec.seed);

    const again = await run(JSON.parse(JSON.stringify(result.spec)), cpu);
    expect(again.method).toEqual(result.method);
    expect(toSvg(result)).toContain("optimum");
    expect(toSvg(result, { y: "validation" })).toContain("tuned polyak");
    expect(taskReport.table(result, 90)).toContain("polyak is best with step = ");
    expect([...taskReport.records(result)].flat().at(-1)).toEqual([
      result.method.step,
      result.method.momentum,
      result.landscape.optimum.log10,
      1,
    ]);
  });

  test("a scalar's first value can be tuned, on a logarithmic range", async () => {
    const method = { name: "rule", start: { h: 1 }, update: "x = x - h*F(x); h = h/2" };
    const result = await tune({ problem: uniform, method, over: { h: [1e-3, 10] }, steps: 1, instances: 64 }, cpu);
    expect(result.method.start.h).toBeCloseTo(6 / 13, 5);
    expect(toSvg(result)).toContain("<svg");
  });
});

describe("with a sample", () => {
  const spec = { problem: uniform, method: "gradient", over: { step: [0, 1] }, steps: 1, instances: 256 };

  test.each([
    ["cpu", { y: "dist" }],
    ["webgpu", { statistic: "median" }],
    ["reference", { y: "dist", statistic: "median", instances: 64 }],
  ])("on %s, %j comes close to the exact step", async (backend, more) => {
    const dones = [];
    const { method, landscape, warnings } = await tune(
      { ...spec, ...more },
      { backend, onProgress: ({ done }) => dones.push(done) },
    );
    // With 50 eigenvalues an instance's own best step strays by about 0.03, and a median of 64 by a sixth of that.
    expect(Math.abs(method.step - 6 / 13)).toBeLessThan(0.02);
    expect([landscape.exact, warnings]).toEqual([false, []]);
    expect(dones).toEqual(dones.toSorted((a, b) => a - b));
  });

  test("the user's matrices are split", async () => {
    const matrices = Array.from({ length: 8 }, (_, k) => [
      [2, k / 8],
      [0, 1],
    ]);
    const { heldOut, warnings } = await tune({ ...spec, problem: { kind: "matrix", matrices } }, cpu);
    expect(heldOut).toHaveLength(2);
    expect(warnings.join()).toContain("too few matrices");
  });
});

test("an optimum at the end of a range has a warning", async () => {
  const { method, warnings } = await tune(
    { problem: uniform, method: "gradient", over: { step: [0, 0.2] }, instances: 64 },
    cpu,
  );
  expect(method.step).toBe(0.2);
  expect(warnings).toEqual([expect.stringContaining("best step is at the high end")]);
});

test.each([
  [{ over: { stp: [0, 1] } }, /over\.stp: polyak has no such parameter; it has step, momentum and margin/],
  [{ over: { step: [1, 1] } }, /over\.step.*low below high/],
  [{ over: {} }, /over.*1 to 4/],
  [{ over: { step: [-2, -1] } }, /method\.step/],
  [{ method: "gmres" }, /gmres has no such parameter/],
  [{ method: { name: "rule", update: "x = x - step*F(x)" } }, /over\.momentum: the rule does not use momentum/],
  [{ method: { name: "rule", update: "x = momentum*x - step*F(x)" } }, /origin/],
  [{ problem: { ...game, entries: { kind: "student", degrees: 5 } } }, /infinite.*median/],
])("%j is refused", async (change, message) => {
  const error = await tune({ ...polyak, ...change }, cpu).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
