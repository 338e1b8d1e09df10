import { describe, expect, test } from "vitest";
import { linearCells } from "../../../src/backends/reference/linear.js";
import { estimate, replay } from "../../../src/index.js";
import { chi } from "../../../src/math/random/chi.js";
import { Draws } from "../../../src/math/random/generator.js";
import { planEstimate } from "../../../src/tasks/estimate/plan.js";
import { withoutPauses } from "../../support/pause.js";

const game = (rows, cols, more = {}) => ({ kind: "bilinear", rows, cols, ...more });
const iid = (dim) => ({ kind: "iid", dim, center: 1, radius: 0.8 });

/** The Kolmogorov–Smirnov distance between two samples of one size. */
function distance(first, second) {
  const steps = [...first.map((value) => [value, 1]), ...second.map((value) => [value, -1])].sort(
    (a, b) => a[0] - b[0],
  );
  let [gap, widest] = [0, 0];
  for (const [, side] of steps) {
    gap += side;
    widest = Math.max(widest, Math.abs(gap));
  }
  return widest / first.length;
}

/** Samples of one law are farther apart than this once in 10,000 times. */
const critical = (count) => Math.sqrt(-Math.log(1e-4 / 2) / count);
const COUNT = 4000;

test.each([1, 2, 3, 7, 40])("χ with %i degrees has the law of a normal vector's length", (degrees) => {
  const sample = (draw) => Array.from({ length: 20_000 }, (_, i) => draw(new Draws(0, i), i));
  const lengths = sample((draws) => Math.hypot(...draws.row(0, 0, degrees)));
  expect(
    distance(
      sample((draws, i) => chi(draws, 5, i % 2, degrees)),
      lengths,
    ),
  ).toBeLessThan(critical(20_000));
});

describe("the reduced engine has the dense engine's law", () => {
  const STEPS = 4;
  /** Every method's dist² and ‖F‖², at the first and the last step. */
  async function samples(problem, engine, seed) {
    const { job } = await planEstimate({
      problem,
      engine,
      seed,
      steps: STEPS,
      methods: ["average-case", "extragradient", "polyak"],
    });
    const instances = Array.from({ length: COUNT }, (_, i) =>
      withoutPauses(linearCells(job, i)).map(({ value, exponent }) => value * 2 ** exponent),
    );
    const cells = [0, 1, 2].flatMap((method) =>
      [2, 3, 2 * STEPS, 2 * STEPS + 1].map((cell) => method * (2 * STEPS + 3) + cell),
    );
    return cells.map((cell) => instances.map((values) => values[cell]));
  }

  test.each([
    ["square", game(14, 14)],
    ["wide", game(5, 13)],
    ["tall", game(17, 13)],
    ["iid", iid(12)],
  ])("%s", async (_, problem) => {
    const [dense, reduced] = [await samples(problem, "dense", 1), await samples(problem, "reduced", 2)];
    for (const [cell, values] of dense.entries()) expect(distance(values, reduced[cell])).toBeLessThan(critical(COUNT));
  });

  test("and the test tells a game of twice the size apart", async () => {
    const [dense, reduced] = [await samples(game(7, 7), "dense", 1), await samples(game(14, 14), "reduced", 2)];
    expect(distance(dense[0], reduced[0])).toBeGreaterThan(critical(COUNT));
  });
});

test.each([
  [game(64, 64), "reduced"],
  [game(16, 16), "dense"],
  [game(64, 64, { entries: "uniform" }), "dense"],
  [iid(4096), "reduced"],
  [{ kind: "disk", dim: 64, center: 1, radius: 0.5 }, "dense"],
])("auto picks from the problem alone, and refuses nothing that dense runs: %#", async (problem, engine) => {
  for (const more of [{}, { methods: ["polyak", "extragradient"], steps: 100_000 }]) {
    expect((await planEstimate({ problem, ...more })).spec.engine).toBe(engine);
  }
});

test("replay gives the rows that the steps reach", async () => {
  const { matrix, start } = await replay({ problem: game(1e6, 1e6), steps: 10 }, 0, { backend: "reference" });
  expect([matrix.length, matrix[0].length, start.length]).toEqual([24, 24, 48]);
});

test.each([
  [{ problem: game(64, 64, { entries: "uniform" }), engine: "reduced" }, /^engine: reduced is exact only/],
  [{ problem: game(1e6, 1e6), engine: "dense" }, /the dense engine takes a matrix of at most/],
  [{ problem: game(1e6, 1e6), methods: ["polyak"], steps: 16_383 }, /^steps: .* 16,382 steps/],
  [{ problem: iid(1e6), methods: ["polyak"] }, /^problem.dim: .*Hamiltonian/],
])("refuses what it cannot do: %#", async (spec, message) => {
  await expect(estimate(spec)).rejects.toThrow(message);
});
