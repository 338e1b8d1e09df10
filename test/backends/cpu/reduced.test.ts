import { expect, test } from "vitest";
import { estimate } from "../../../src/index.js";

const game = (rows, cols) => ({ kind: "bilinear", rows, cols });
const iid = (dim) => ({ kind: "iid", dim, center: 1, radius: 0.8 });
const METHODS = ["average-case", "nesterov", "extragradient"];

test.each([
  ["a tridiagonal", game(50, 70), 20, 7],
  ["a tridiagonal that is longer than the game is wide", game(20, 20), 40, 7],
  ["the bands themselves", game(12, 12), 30, 7],
  ["a game so wide that each Lanczos vector is far shorter than the last", game(30, 3000), 40, 7],
  ["one row", game(1, 3), 2, 7],
  // About one χ in twenty needs a second attempt at so few degrees.
  ["rejected χ attempts", game(3, 3), 3, 300],
  ["a cut Hessenberg matrix", iid(500), 10, 5, ["average-case", "extragradient"]],
  ["a whole Hessenberg matrix", iid(21), 30, 5],
])("the CPU follows the reference on %s", async (_, problem, steps, instances, methods = METHODS) => {
  const spec = { problem, methods, steps, instances, engine: "reduced" };
  const [cpu, reference] = [await estimate(spec, { backend: "cpu" }), await estimate(spec, { backend: "reference" })];
  // By Markov's inequality, a polynomial of degree t magnifies the f32 rounding of an eigenvalue at most t² times.
  const tolerance = 16 * (steps + 1) ** 2 * 2 ** -24;
  for (const [index, method] of cpu.methods.entries()) {
    for (const metric of ["dist2", "residual2"]) {
      for (const [t, exact] of reference.methods[index][metric].mean.entries()) {
        expect(Math.abs(method[metric].mean[t] - exact)).toBeLessThan(tolerance * exact + 2 ** -44);
      }
    }
  }
});

test("a worker that keeps its memory, and remembered theory, carry nothing from one call to the next", async () => {
  const run = async (problem) =>
    (await estimate({ problem, methods: METHODS, steps: 12, instances: 9 }, { backend: "cpu", threads: 1 })).methods;
  const first = await run(game(40, 40));
  const expected = structuredClone(first);
  first[0].dist2.theory.limit.fill(0);
  for (const other of [iid(30), game(40, 90), game(5, 5)]) {
    expect((await run(other))[0].dist2.mean).not.toEqual(expected[0].dist2.mean);
    expect(await run(game(40, 40))).toEqual(expected);
  }
});
