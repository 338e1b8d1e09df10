import { expect, test } from "vitest";
import { withPauses } from "../../../src/base/pause.js";
import { estimate } from "../../../src/index.js";
import { wishartCoefficients } from "../../../src/math/linear/theory/exact/wishart.js";
import reference from "../../fixtures/reference.json" with { type: "json" };
import { expectCurve, expectListed, theory } from "../../support/theory.js";

test.each(reference.bilinear)("a $problem.rows × $problem.cols game has the tabulated exact means", async (row) => {
  const { rows, cols } = row.problem;
  // Least squares on Mᵀ has the spectrum of the game's Hamiltonian.
  for (const problem of [row.problem, { kind: "least-squares", samples: cols, features: rows, sigma: 3 }]) {
    expectListed((await theory(problem, "average-case")).dist2.exact, row.steps, row.exact, 1e-6);
    expectListed((await theory(problem, "finite-size")).dist2.exact, row.steps, row.finiteOptimum, 1e-6);
  }
});

test("with one feature, A is χ²/n plus the ridge", async () => {
  const [n, ridge, step] = [5, 0.5, 0.3];
  const problem = { kind: "least-squares", samples: n, features: 1, ridge };
  const { dist2, residual2 } = await theory(problem, { name: "gradient", step }, 1);
  const [mean, square] = [1 + ridge, 2 / n + (1 + ridge) ** 2];
  expectCurve(dist2.exact, (t) => [1, 1 - 2 * step * mean + step ** 2 * square][t]);
  expect(residual2.exact[0]).toBeCloseTo(square, 12);
});

test("directions that X does not see shrink by the ridge alone", async () => {
  const problem = { kind: "least-squares", samples: 1, features: 4, ridge: 0.5 };
  const { exact } = (await theory(problem, { name: "gradient", step: 0.1 }, 1)).dist2;
  // The one other eigenvalue is 0.5 + χ²₄, of mean 4.5 and variance 8.
  expect(exact[1]).toBeCloseTo(0.75 * 0.95 ** 2 + 0.25 * (0.55 ** 2 + 0.08), 12);
});

test.each([
  { kind: "bilinear", rows: 7, cols: 3 },
  { kind: "least-squares", samples: 20, features: 50, ridge: 0.1 },
])("no rival has a lower exact mean than finite-size on $kind", async (problem) => {
  const best = (await theory(problem, "finite-size")).dist2.exact;
  for (const rival of ["average-case", "nesterov", "chebyshev", { name: "average-case", margin: 0.5 }]) {
    const { exact } = (await theory(problem, rival)).dist2;
    for (let t = 1; t <= 40; t++) expect(exact[t]).toBeGreaterThan(best[t]);
  }
});

test("at a size of a billion, the exact curve is the limit", async () => {
  const { exact, limit } = (await theory({ kind: "bilinear", rows: 5e8, cols: 1e9 }, "average-case")).dist2;
  // The law differs from its limit by 1/size, which a polynomial of degree t magnifies by t³.
  expectCurve(exact, (t) => limit[t], 40 ** 3 / 5e8);
});

test.each([
  [1, 1],
  [64, 64],
  [3, 1e9],
  [1e9, 1e9],
])("twice the precision changes no coefficient at %d × %d", async (size, samples) => {
  const [usual, finer] = await Promise.all(
    [undefined, 900].map(async (bits) => (await withPauses(wishartCoefficients(size, samples, 150, bits))).flat()),
  );
  expectCurve(usual, (k) => finer[k], 2 ** -50);
});

test("it joins the default comparison, and the warning recommends it", async () => {
  const spec = { problem: { kind: "bilinear", rows: 16, cols: 16 }, instances: 200, steps: 30 };
  const { methods, warnings } = await estimate(spec);
  expect(methods[1].label).toBe("finite-size");
  expect(warnings[0]).toMatch(/^average-case diverges.*finite-size/);
  const signs = { ...spec, problem: { ...spec.problem, entries: "rademacher" } };
  await expect(estimate({ ...signs, methods: ["finite-size"] })).rejects.toThrow(/Gaussian entries; fit finds/);
});

test("past degree 250 the exact curve is asked for, as the warning says", async () => {
  const problem = { kind: "bilinear", rows: 16, cols: 16 };
  const spec = { problem, methods: [{ name: "hamiltonian", step: 0.01 }], steps: 251, instances: 4 };
  const [cheap, plain, asked] = await Promise.all(
    [{ steps: 250 }, {}, { theory: "exact" }].map((change) => estimate({ ...spec, ...change })),
  );
  expect(plain.methods[0].dist2.theory).not.toHaveProperty("exact");
  expect(plain.warnings.join()).toMatch(/exact curve of hamiltonian.*set theory to exact/);
  expect([...cheap.warnings, ...asked.warnings].join()).not.toMatch(/exact curve/);
  expectCurve(cheap.methods[0].dist2.theory.exact, (t) => asked.methods[0].dist2.theory.exact[t]);
  const beside = await estimate({ ...spec, methods: [...spec.methods, "finite-size"] });
  expect(beside.methods[0].dist2.theory).toEqual(asked.methods[0].dist2.theory);
});
