import { expect, test } from "vitest";
import { estimate } from "../../../src/index.js";
import { upperHull } from "../../../src/math/linear/user-matrices/hull.js";
import { Draws, STREAM } from "../../../src/math/random/generator.js";

const ON_CPU = { backend: "cpu", threads: 1 } as const;
const square = (side, entry) =>
  Array.from({ length: side }, (_, i) => Array.from({ length: side }, (_, j) => entry(i, j)));

/** [[ridge, M], [−Mᵀ, ridge]] */
function ridgeGame(side, ridge, normal) {
  const M = square(side, () => normal() / Math.sqrt(side));
  const coupling = (i, j) => (i < side && j >= side ? M[i][j - side] : 0);
  return square(2 * side, (i, j) => (i === j ? ridge : coupling(i, j) - coupling(j, i)));
}
function ridgeGames(length, side, ridge) {
  return Array.from({ length }, (_, k) => {
    const entries = new Draws(1, k).row(STREAM.start, 0, side * side).values();
    return ridgeGame(side, ridge, () => entries.next().value);
  });
}
const withEigenvalues = (...pairs) =>
  square(2 * pairs.length, (i, j) => (i >> 1 !== j >> 1 ? 0 : i === j ? pairs[i >> 1][0] : (j - i) * pairs[i >> 1][1]));
const banded = (side, bands) => square(side, (i, j) => bands[j - i] ?? 0);

const run = (matrices, methods, steps, instances = 16) =>
  estimate({ problem: { kind: "matrix", matrices }, methods, steps, instances }, ON_CPU);
const lastMeans = ({ methods }) => methods.map(({ dist2 }) => dist2.sampleMean.at(-1));

test("extragradient on a rotation takes the step that its norm allows", async () => {
  const result = await run([withEigenvalues([0.1, 2])], ["extragradient"], 25);
  const step = Math.SQRT1_2 / Math.hypot(0.1, 2);
  expect(result.spec.methods[0].step).toBeCloseTo(step, 12);
  // |1 − hλ + h²λ²|², with 50 products in f32.
  const factor = (1 - 0.1 * step + (0.01 - 4) * step ** 2) ** 2 + (0.4 * step ** 2 - 2 * step) ** 2;
  expect(Math.abs(lastMeans(result)[0] / factor ** 25 - 1)).toBeLessThan(200 * 2 ** -24);
  expect(factor ** 25).toBeLessThan(2.5e-5);
});

test.each([
  ["100 games with a ridge", ridgeGames(100, 16, 0.1), { center: 0.1, a: 0.01, b: 2.3 }],
  ["a flat spectrum", [withEigenvalues([0.02, 0], [1, 0.02], [2, 0.02], [4, 0])], { center: 2.05, a: 2.035, b: 0.1 }],
  ["two clusters", [withEigenvalues([1, 0.1], [1.1, 0.2], [100, 1], [90, 3])], { center: 51, a: 50.2, b: 6 }],
])("average-case on %s matches an ellipse by hand, and its spec runs again", async (_, matrices, ellipse) => {
  const byHand = { name: "average-case", label: "by hand", law: { kind: "ellipse", ...ellipse } };
  const result = await run(matrices, ["average-case", byHand], 100, 100);
  const [ours, theirs] = lastMeans(result);
  // The search for an ellipse moves in tenths, and so may lose a tenth of the digits.
  expect(ours).toBeLessThan(theirs ** 0.9);
  expect(ours).toBeLessThan(4e-5);
  expect((await estimate(JSON.parse(JSON.stringify(result.spec)), ON_CPU)).methods).toEqual(result.methods);
});

const TUNED = ["average-case", "asymptotic", "worst-case", "extragradient", "gradient"];

test.each([
  ["convection and diffusion", banded(40, { [-1]: -1.5, 0: 2, 1: -0.5 })],
  ["the same, too large for all its eigenvalues", banded(100, { [-1]: -1.3, 0: 2, 1: -0.7 })],
  ["Grcar's matrix", banded(50, { [-1]: -1, 0: 1, 1: 1, 2: 1, 3: 1 })],
  ["a cross", withEigenvalues([0.1, 2], [4, 0], [0.1, 0], [0.1, 1])],
])("no method diverges on %s", async (_, matrix) => {
  const { methods } = await run([matrix], TUNED, 50);
  expect(methods.map(({ worseThanStart }) => worseThanStart[50])).toEqual(TUNED.map(() => 0));
});

test("the region of a sample holds the later matrices", async () => {
  const problem = { kind: "custom", sample: (random) => ridgeGame(4, 0.2, random.normal) };
  const { methods } = await estimate({ problem, methods: TUNED.slice(0, 4), steps: 100, instances: 1000 }, ON_CPU);
  for (const { dist2 } of methods) expect(dist2.max[100]).toBeLessThan(0.01);
});

test("a law that is given to a sampler comes before the region", async () => {
  const law = { kind: "uniform", min: 0.04, max: 20 };
  const problem = { kind: "custom", sample: (random) => ridgeGame(2, 0.2, random.normal), law };
  const { spec } = await estimate({ problem, methods: ["average-case"], steps: 1, instances: 4 }, ON_CPU);
  expect(spec.methods[0].law).toEqual(law);
});

test("a long run keeps the ellipse", async () => {
  const lawsAt = async (steps) =>
    (await run(ridgeGames(2, 4, 0.1), TUNED.slice(0, 2), steps, 2)).spec.methods.map(({ law }) => law.kind);
  expect(await lawsAt(1001)).toEqual(await lawsAt(10));
  expect(await lawsAt(10)).toContain("ellipse");
});

test("the hull keeps the corners, upright sides included", () => {
  const corners = upperHull([
    [1, 1],
    [1, -3],
    [1, 2],
    [2, 1],
    [3, 2],
    [3, 0],
    [2, 2.5],
  ]);
  expect(corners).toEqual([
    [1, 1],
    [1, 3],
    [3, 2],
  ]);
});
