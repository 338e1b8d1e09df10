import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { estimate, fit as fitTo, replay } from "../../src/index.js";
import { Draws } from "../../src/math/random/generator.js";
import reference from "../fixtures/reference.json" with { type: "json" };
import { avgcase, scratchDirectory } from "../support/cli.js";
import { expectCurve, theory } from "../support/theory.js";

const iid = { kind: "iid", dim: 64, center: 1, radius: 0.9 };
const game = { kind: "bilinear", rows: 64, cols: 64 };
const gaussian = (index, rows, cols) =>
  Array.from({ length: rows }, (_, i) => [...new Draws(7, index).row(0, i, cols)]);

test("on independent entries it is five times better than the disk method at step 30", async () => {
  const { method } = await fitTo({ problem: iid, steps: 30 });
  const disk = { name: "average-case", law: { kind: "disk", center: 1, radius: 0.9 } };
  const { methods } = await estimate({ problem: iid, methods: [method, disk], steps: 30, instances: 16_384 });
  expect(method.name).toBe("fitted");
  expect(5 * methods[0].dist2.mean[30]).toBeLessThan(methods[1].dist2.mean[30]);
});

test("on Gaussian games its exact mean is within 10 % of the optimum through step 20", async () => {
  const { method, warnings } = await fitTo({ problem: game, steps: 20 });
  const [fitted, best] = [await theory(game, method, 20), await theory(game, "finite-size", 20)];
  expect([method.name, warnings]).toEqual(["momentum", []]);
  expect(best.dist2.exact[20]).toBeCloseTo(reference.bilinear[0].finiteOptimum[5], 8);
  expectCurve(fitted.dist2.exact, (t) => best.dist2.exact[t], 0.1);
});

test("with no margin, it finds a law's own optimum", async () => {
  const problem = { kind: "uniform", dim: 64, min: 0, max: 1 };
  const { method } = await fitTo({ problem, steps: 8, margin: 0 });
  // Fitting t coefficients to n eigenvalues costs about t³/n of the optimum, most of it at the edge.
  expectCurve((await theory(problem, method, 8)).dist2.exact, (t) => 1 / (t + 1) ** 2, (4 * 8 ** 3) / (64 * 4096));
});

test("fitted to 150 of 200 matrices, it does not blow up on the other 50", async () => {
  const matrices = Array.from({ length: 200 }, (_, index) => gaussian(index, 32, 32));
  const { validation, heldOut, warnings } = await fitTo({
    problem: { kind: "matrix", matrices, as: "bilinear" },
    steps: 40,
  });
  expect(validation.spec.problem.matrices).toEqual(heldOut.map((index) => matrices[index]));
  expect([heldOut.length, warnings]).toEqual([50, []]);
  expect(validation.methods[0].dist2.max[40]).toBeLessThan(1);
  expect(validation.methods[0].dist2.mean[40]).toBeLessThan(0.1);
});

test("too few matrices get a warning", async () => {
  const problem = { kind: "matrix", matrices: [0, 1, 2, 3].map((index) => gaussian(index, 5, 3)), as: "least-squares" };
  expect((await fitTo({ problem, steps: 3, instances: 40 })).warnings.join()).toMatch(
    /too few matrices: 3 to fit to and 1/,
  );
});

test("a function of the user's can be fitted to", async () => {
  const sample = (random) => [
    [2 + random(), 1],
    [0, 3],
  ];
  const { validation } = await fitTo({ problem: { kind: "custom", sample }, steps: 6, instances: 200 });
  expect(validation.methods[0].dist2.mean[6]).toBeLessThan(1e-6);
});

test("the back ends find the same method, and threads change no bit", async () => {
  const spec = { problem: { ...iid, dim: 12, radius: 0.5 }, steps: 5, instances: 300 };
  const stepsOn = async (options) => (await fitTo(spec, options)).method.step;
  const [exact, cpu] = [await stepsOn({ backend: "reference" }), await stepsOn({ backend: "cpu", threads: 1 })];
  expect(await stepsOn({ backend: "cpu", threads: 3 })).toEqual(cpu);
  for (const found of [cpu, await stepsOn({ backend: "webgpu" })])
    expectCurve(found, (k) => exact[k], 16 * 2 ** -24 * 7 ** 2);
});

/** The recurrence as `docs/tune.md` prints it. */
function plainLoop({ on, step, momentum, momenta }, A, start) {
  const F = (x) => A.map((row) => row.reduce((sum, entry, j) => sum + entry * x[j], 0));
  const transposed = (y) => y.map((_, j) => A.reduce((sum, row, i) => sum + row[j] * y[i], 0));
  const points = [start];
  for (let t = 1; t <= step.length; t++) {
    const x = points[t - 1];
    const g = on === "operator" ? F(x) : transposed(F(x));
    const next = x.map((value, i) => value - step[t - 1] * g[i]);
    for (let j = 1; j < t; j++) {
      const weight = momenta ? momenta[t - 1][j - 1] : j === t - 1 ? momentum[t - 1] : 0;
      for (const i of next.keys()) next[i] += weight * (points[j][i] - points[j - 1][i]);
    }
    points.push(next);
  }
  return points.map((x) => x.reduce((sum, value) => sum + value * value, 0));
}

test.each([
  [{ ...iid, dim: 10, center: 3, radius: 2 }, "auto"],
  [{ ...iid, dim: 10, center: 3, radius: 2 }, "momentum"],
  [{ kind: "eigenvalues", dim: 10, values: [-3, -1, 2, 5, 6, 7, 9, 11] }, "auto"],
])("its coefficients for %j, in the form %s, run in a plain loop", async (problem, form) => {
  const { method } = await fitTo({ problem, form, steps: 6, instances: 100 });
  const { matrix, start, methods } = await replay({ problem, methods: [method], steps: 6 }, 3, {
    backend: "reference",
  });
  expectCurve(plainLoop(JSON.parse(JSON.stringify(method)), matrix, start), (t) => methods[0].dist2[t]);
});

test("the command saves a method that --methods takes, and its coefficients", async () => {
  const cwd = scratchDirectory();
  const problem = "least-squares --samples 12 --features 6 --steps 3 --instances 100";
  expect((await avgcase(`fit ${problem} --out fit.json --out fit.csv`, { cwd })).stdout).toMatch(
    /^momentum +0\.\d+ ± .*The sample means are/ms,
  );
  const { method } = JSON.parse(readFileSync(join(cwd, "fit.json"), "utf8"));
  const { spec } = JSON.parse((await avgcase(`estimate ${problem} --methods @fit.json,polyak --json`, { cwd })).stdout);
  expect(spec.methods[0]).toMatchObject(method);
  expect(readFileSync(join(cwd, "fit.csv"), "utf8")).toContain(`t,step,momentum,on\n1,${method.step[0]},0,operator\n`);
});
