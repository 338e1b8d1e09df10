import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { withPauses } from "../../../src/base/pause.js";
import { estimate, InputError, replay } from "../../../src/index.js";
import { singularValues } from "../../../src/math/linear/user-matrices/singular-values.js";
import { avgcase, scratchDirectory } from "../../support/cli.js";

const CPU = { backend: "cpu" };
const own = (as, ...matrices) => ({ kind: "matrix", as, matrices });
const scaled = (matrix, factor) => matrix.map((row) => row.map((entry) => entry * factor));
const SPD = [
  [4, 1, 0],
  [1, 3, 1],
  [0, 1, 2],
];
const SKEWED = [
  [2, 1, 0],
  [-1, 3, 2],
  [0, 0, 1],
];

test("singular values are the library's, for any shape and rank", () => {
  const matrix = fc.tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 9 })).chain(([rows, cols]) =>
    fc.array(fc.array(fc.integer({ min: -1, max: 1 }), { minLength: cols, maxLength: cols }), {
      minLength: rows,
      maxLength: rows,
    }),
  );
  return fc.assert(
    fc.asyncProperty(matrix, async (rows) => {
      const expected = new SingularValueDecomposition(new Matrix(rows), { autoTranspose: true }).diagonal;
      const values = await withPauses(singularValues(rows.map((row) => Float64Array.from(row))));
      expect(values).toHaveLength(Math.min(rows.length, rows[0].length));
      // Each of the two makes about nine reflections of nine entries.
      for (const [k, value] of values.entries())
        expect(Math.abs(value - expected[k])).toBeLessThanOrEqual(81 * 2 ** -53 * expected[0]);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("on symmetric matrices of one rank, the theory is exact", async () => {
  const spec = { problem: own("operator", SPD, scaled(SPD, 2)), methods: ["gradient"], steps: 3, instances: 4096 };
  const [{ dist2 }] = (await estimate(spec, CPU)).methods;
  for (const t of [1, 2, 3]) expect(Math.abs(dist2.mean[t] - dist2.theory.exact[t])).toBeLessThan(4 * dist2.stderr[t]);
});

test.each([
  ["operator", SPD],
  ["operator", SKEWED],
  [
    "operator",
    [
      [0, 1],
      [1, 0.5],
    ],
  ],
  [
    "bilinear",
    [
      [1, 2, 3],
      [0, 1, 1],
    ],
  ],
  [
    "least-squares",
    [
      [1, 2],
      [0, 1],
      [1, 1],
    ],
  ],
])("the default methods converge, and the units do not matter: %s %j", async (as, matrix) => {
  const medians = async (factor) => {
    const { methods } = await estimate(
      { problem: own(as, scaled(matrix, factor)), steps: 30, instances: 16 },
      { backend: "reference" },
    );
    return methods.map(({ dist2 }) => dist2.median);
  };
  const plain = await medians(1);
  for (const curve of plain) expect(curve[30] ?? 0).toBeLessThan(1);
  expect(plain[0][30] ?? 0).toBeLessThan(1e-6);
  for (const factor of [1e-18, 1e18]) {
    // Quantiles are known to 1 %.
    for (const [index, curve] of (await medians(factor)).entries())
      expect(Math.abs(curve[1] / plain[index][1] - 1)).toBeLessThan(0.02);
  }
});

test("A = I gives no NaN", async () => {
  const { methods } = await estimate(
    {
      problem: own("operator", [
        [1, 0],
        [0, 1],
      ]),
      steps: 4,
      instances: 8,
    },
    CPU,
  );
  for (const { dist2 } of methods) expect(dist2.max[4]).toBeLessThan(1e-12);
});

test("a condition number past f32 gets a warning that names the precision floor", async () => {
  const spec = {
    problem: own("operator", [
      [1.4e8, 0],
      [0, 1],
    ]),
    methods: ["polyak"],
    steps: 5,
    instances: 4,
  };
  expect((await estimate(spec, CPU)).warnings.join()).toMatch(/1\.4e8 .* precision floor/);
  expect((await estimate(spec, { backend: "reference" })).warnings.join()).not.toMatch(/precision floor/);
});

describe("custom", () => {
  const sample = (random) =>
    Array.from({ length: 4 }, () => Array.from({ length: 8 }, () => random.normal() / Math.sqrt(8)));
  const law = { kind: "marchenko-pastur", ratio: 0.5 };
  const spec = {
    problem: { kind: "custom", as: "bilinear", sample, law },
    methods: ["average-case"],
    steps: 2,
    instances: 1300,
  };

  test("Gaussian games from a function have the built-in kind's exact mean, over several chunks", async () => {
    const done = [];
    const [ours] = (await estimate(spec, { ...CPU, onProgress: (progress) => done.push(progress.done) })).methods;
    const [builtIn] = (await estimate({ ...spec, problem: { kind: "bilinear", rows: 4, cols: 8 }, instances: 4 }, CPU))
      .methods;
    expect(Math.abs(ours.dist2.mean[1] - builtIn.dist2.theory.exact[1])).toBeLessThan(4 * ours.dist2.stderr[1]);
    expect(done.at(-1)).toBe(1300);
    const worst = await replay(spec, ours.worstInstance, CPU);
    expect(worst.methods[0].dist2[2]).toBe(ours.dist2.max[2]);
  });

  test("with no law, it says what it assumed", async () => {
    const { warnings } = await estimate({ ...spec, problem: { ...spec.problem, law: undefined }, instances: 8 }, CPU);
    expect(warnings.join()).toMatch(/No law was given/);
  });
});

test.each([
  [
    own("operator", [
      [1, 2, 3],
      [4, 5, 6],
    ]),
    /^problem.matrices\[0\]: an operator must be square/,
  ],
  [own("bilinear", SPD, [[1, 2], [3]]), /^problem.matrices\[1\]\[1\]: has 1 numbers/],
  [own("bilinear", [[0, 0]]), /is zero/],
  [{ kind: "matrix" }, /either files or matrices/],
  [
    { kind: "custom", sample: (_, instance) => [[instance === 2 ? Number.NaN : 1]] },
    /^problem.sample\(random, 2\)\[0\]\[0\]/,
  ],
])("bad matrices are refused: %#", async (problem, message) => {
  await expect(estimate({ problem }, CPU)).rejects.toThrow(InputError);
  await expect(estimate({ problem }, CPU)).rejects.toThrow(message);
});

test("the command takes files, and shows a comparison", async () => {
  const cwd = scratchDirectory();
  writeFileSync(join(cwd, "a.csv"), "4,1\n1,3\n");
  writeFileSync(join(cwd, "b.mtx"), "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 2\n2 2 9\n");
  const flags = "estimate matrix --files a.csv,b.mtx --methods polyak,gradient --steps 9 --compare polyak:gradient";
  const { status, stdout } = await avgcase(flags, { cwd });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/polyak is closer than gradient on/)]);
});
