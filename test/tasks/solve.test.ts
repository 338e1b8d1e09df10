import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { Matrix, pseudoInverse } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { toDense } from "../../src/base/matrix.js";
import { fit as fitTo, parseMatrices, solve } from "../../src/index.js";
import { Draws } from "../../src/math/random/generator.js";
import { avgcase, ROOT, scratchDirectory } from "../support/cli.js";

const normals = (length, row = 0, seed = 0) => [...new Draws(seed, 0).row(0, row, length)];
const build = (rows, cols, entry) =>
  Array.from({ length: rows }, (_, i) => Array.from({ length: cols }, (_, j) => entry(i, j)));
const gaussian = (rows, cols, seed = 0) => Array.from({ length: rows }, (_, i) => normals(cols, i + 1, seed));
const diagonal = (values) => build(values.length, values.length, (i, j) => (i === j ? values[i] : 0));
/** Diffusion with a drift, on a line. */
const tridiagonal = (size, drift = 0) =>
  build(size, size, (i, j) => ({ 0: 2, 1: -1 - drift, [-1]: -1 + drift })[i - j] ?? 0);
const times = (A, x) => new Matrix(A).mmul(Matrix.columnVector([...x])).to1DArray();
const residualOf = (A, x, b) => Math.hypot(...times(A, x).map((value, i) => value - b[i])) / Math.hypot(...b);
const scaled = (A, factor) => new Matrix(A).mul(factor).to2DArray();

async function expectSolved(matrix, more = {}) {
  const rhs = more.rhs ?? normals(matrix.length);
  const result = await solve({ matrix, rhs, ...more });
  expect(result).toMatchObject({ converged: true, stopped: "tolerance" });
  expect(residualOf(matrix, result.x, rhs)).toBeLessThanOrEqual(1e-6);
  expect(result.residual).toBeCloseTo(residualOf(matrix, result.x, rhs), 12);
  return result;
}

const SYSTEMS = {
  positive: tridiagonal(60),
  negative: scaled(tridiagonal(60), -1),
  indefinite: diagonal(normals(40).map((value) => value + Math.sign(value))),
  "far from normal": tridiagonal(60, 0.9),
  "with eigenvalues all round 0": gaussian(30, 30),
  "on a disk": new Matrix(gaussian(64, 64)).mul(0.1).add(Matrix.eye(64)).to2DArray(),
  identity: diagonal([1, 1, 1]),
  "1 × 1": [[-3]],
};

describe.each(Object.entries(SYSTEMS))("a system that is %s", (_, matrix) => {
  test.each(["average-case", "chebyshev", "conjugate-gradient", "gmres"])("is solved by %s", (method) =>
    expectSolved(matrix, { method }),
  );
  test("is solved as an operator", async () => {
    const b = normals(matrix.length);
    const operator = (x) => times(matrix, x).map((value, i) => value - b[i]);
    const { x, converged } = await solve({ operator, start: b.map(() => 0) });
    expect(converged).toBe(true);
    expect(residualOf(matrix, x, b)).toBeLessThanOrEqual(1e-6);
  });
});

test.each([1e-18, 1e18])("a factor of %d on the matrix or on b changes no step", async (factor) => {
  const [matrix, rhs] = [tridiagonal(30, 0.2), normals(30)];
  const { steps } = await solve({ matrix, rhs });
  expect((await solve({ matrix: scaled(matrix, factor), rhs })).steps).toBe(steps);
  expect((await solve({ matrix, rhs: rhs.map((value) => value * factor) })).steps).toBe(steps);
});

test("b = 0, and a start at the solution, take no step", async () => {
  const done = { converged: true, steps: 0, residual: 0 };
  expect(await solve({ matrix: tridiagonal(3), rhs: [0, 0, 0] })).toMatchObject({ ...done, x: [0, 0, 0] });
  expect(await solve({ matrix: tridiagonal(3), rhs: [1, 0, 1], start: [1, 1, 1] })).toMatchObject(done);
});

test("an eigenvalue that the first estimate misses is noticed, and the solve recovers", async () => {
  const values = Array.from({ length: 200 }, (_, k) => (k === 0 ? 120 : k / 2));
  const { phases } = await expectSolved(diagonal(values), { rhs: values.map((_, k) => (k === 0 ? 1e-12 : 1)) });
  const farEdge = ({ law }) => law.variance * (1 + law.ratio ** 0.5) ** 2;
  expect(farEdge(phases[0])).toBeLessThan(120);
  expect(farEdge(phases.at(-1))).toBeGreaterThan(120);
});

test("a wrong law is replaced, with a warning", async () => {
  const method = { name: "average-case", law: { kind: "uniform", min: 0.1, max: 1 } };
  expect((await expectSolved(tridiagonal(20), { method })).warnings.join()).toMatch(/diverged under the law/);
});

test("a game gives both players' points", async () => {
  const [game, linearX, linearY] = [gaussian(6, 6), normals(6), normals(6, 9)];
  const { players, converged } = await solve({ game, linearX, linearY, tolerance: 1e-10 });
  expect(converged).toBe(true);
  for (const [i, value] of times(game, players.y).entries()) expect(value).toBeCloseTo(-linearX[i], 8);
  for (const [i, value] of times(new Matrix(game).transpose(), players.x).entries())
    expect(value).toBeCloseTo(-linearY[i], 8);
});

test("a sparse matrix stays sparse", async () => {
  const size = 200_000;
  const indices = Uint32Array.from({ length: size }, (_, i) => i);
  const data = Float64Array.from(indices, (i) => 1 + (i % 7));
  const matrix = { shape: [size, size], indptr: [...indices, size], indices, data };
  const { x } = await solve({ matrix, rhs: data, tolerance: 1e-12 });
  expect(x.reduce((worst, value) => Math.max(worst, Math.abs(value - 1)), 0)).toBeLessThan(1e-8);
});

test("a sparse rectangular matrix gives what the dense one does", async () => {
  const sparse = { shape: [3, 2], indptr: [0, 2, 2, 4], indices: [0, 1, 1, 1], data: [2, 1, 1, 2] };
  const [a, b] = await Promise.all(
    [
      sparse,
      [
        [2, 1],
        [0, 0],
        [0, 3],
      ],
    ].map((matrix) => solve({ matrix, rhs: [3, 1, 3] })),
  );
  expect([a.stopped, a.steps]).toEqual(["least-squares", b.steps]);
  for (const value of a.x) expect(value).toBeCloseTo(1, 8);
});

test("a fitted method runs for as many steps as it has", async () => {
  const { method } = await fitTo({
    problem: { kind: "iid", dim: 64, center: 1, radius: 0.8 },
    steps: 12,
    instances: 256,
  });
  const { steps, residual } = await solve({ matrix: SYSTEMS["on a disk"], rhs: normals(64), method });
  expect(steps).toBe(12);
  expect(residual).toBeLessThan(0.2);
});

describe("it says why it stopped", () => {
  test.each([
    ["steps", { matrix: tridiagonal(60), steps: 5 }],
    ["least-squares", { matrix: diagonal([2, 1, 0]) }],
    ["least-squares", { matrix: diagonal([0, 0]) }],
    ["stalled", { matrix: diagonal([2, 1, 0]), method: "gmres" }],
    ["rounding", { matrix: tridiagonal(20), tolerance: 1e-30 }],
    ["diverged", { matrix: tridiagonal(20), method: { name: "gradient", step: 9 } }],
  ])("%s", async (stopped, spec) => {
    const rhs = normals(spec.matrix.length);
    const result = await solve({ ...spec, rhs });
    expect(result).toMatchObject({ converged: false, stopped, warnings: [`Not converged. ${result.reason}`] });
    expect(result.residual).toBeCloseTo(residualOf(spec.matrix, result.x, rhs), 12);
    expect(result.residual).toBeLessThanOrEqual(1);
  });

  test("any small system of any rank ends at its least residual, and converged is the truth", () =>
    fc.assert(
      fc.asyncProperty(...Array(3).fill(fc.integer({ min: 1, max: 7 })), fc.nat(), async (rows, cols, rank, seed) => {
        const A = new Matrix(gaussian(rows, rank, seed)).mmul(new Matrix(gaussian(rank, cols, seed + 1)));
        const rhs = normals(rows, 0, seed);
        const { x, converged, stopped } = await solve({ matrix: A.to2DArray(), rhs });
        const least = residualOf(A, times(pseudoInverse(A, 1e-12), rhs), rhs);
        expect(converged).toBe(residualOf(A, x, rhs) <= 1e-6);
        if (stopped !== "steps") expect(residualOf(A, x, rhs)).toBeLessThan(least + 2e-6);
      }),
      { seed: 1, numRuns: 200 },
    ));
});

test.each([
  [{ matrix: [[1, 2]], rhs: [1, 2] }, /rhs: has 2 numbers, but the matrix is 1 × 2/],
  [{ matrix: [[1]] }, /rhs: missing/],
  [{ matrix: [[Number.NaN]], rhs: [1] }, /matrix\[0\]\[0\]: expected a finite number/],
  [{ matrix: [[1, 2]], rhs: [1], method: "gmres" }, /needs a square matrix/],
  [{ operator: () => [1], start: [0, 0] }, /operator: must return 2 numbers/],
  [{ matrix: [[1]], game: [[1]] }, /does not go with matrix/],
])("%j is refused", (spec, message) => expect(solve(spec)).rejects.toThrow(message));

test("a signal stops it", async () => {
  const solving = solve(
    { matrix: diagonal([1, 1e-14]), rhs: [1, 1], method: "gradient", steps: 1e9 },
    { signal: AbortSignal.timeout(50) },
  );
  await expect(solving).rejects.toMatchObject({ name: "TimeoutError" });
});

test("the command reads files beside its spec, and writes x", async () => {
  const directory = scratchDirectory();
  const files = {
    "A.csv": "4;1\n1;3\n",
    "b.csv": "b\n5\n4\n",
    "spec.json": '{"task":"solve","matrix":"A.csv","rhs":"b.csv"}',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  const { stdout } = await avgcase(["run", join(directory, "spec.json"), "--out", join(directory, "x.csv")]);
  expect(stdout).toMatch(/^Solved: average-case/m);
  const [header, ...x] = readFileSync(join(directory, "x.csv"), "utf8").trim().split("\n");
  expect([header, ...x.map((value) => Number(value).toFixed(4))]).toEqual(["x", "1.0000", "1.0000"]);
});

test("the public matrices in ../shared/matrices", async ({ skip }) => {
  const folder = join(ROOT, "../shared/matrices");
  if (!existsSync(folder)) skip("../shared/matrices is not here");
  const unsolved = { "LFAT5.mtx": "steps", "karate.mtx": "least-squares", "ash219.mtx": "least-squares" };
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".mtx"))) {
    const { rows, cols, values } = toDense((await parseMatrices(readFileSync(join(folder, name)), name)).matrices[0]);
    const rhs = normals(rows);
    const { x, stopped, residual } = await solve({ matrix: join(folder, name), rhs, steps: 20_000 });
    expect(stopped, name).toBe(unsolved[name] ?? "tolerance");
    expect(residual).toBeCloseTo(residualOf(Matrix.from1DArray(rows, cols, values), x, rhs), 10);
  }
});
