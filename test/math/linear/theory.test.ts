import { describe, expect, test } from "vitest";
import { Draws, STREAM } from "../../../src/math/random/generator.js";
import { planEstimate } from "../../../src/tasks/estimate/plan.js";
import reference from "../../fixtures/reference.json" with { type: "json" };
import { expectCurve, expectListed, theory } from "../../support/theory.js";

const game = { kind: "bilinear", rows: 16, cols: 64, sigma: 3 };
/** The Marchenko–Pastur edges of that game. */
const [min, max] = [9 * 0.5 ** 2, 9 * 1.5 ** 2];
const disk = { kind: "disk", dim: 8, center: 2, radius: 1.5 };
const q = (1.5 / 2) ** 2;

/** ∫ f dμ for that game, from the density. With λ a cosine, the midpoint rule is exact to rounding. */
function overGame(f: (lambda: number) => number) {
  let [sum, mass] = [0, 0];
  for (let k = 0; k < 400; k++) {
    const angle = (Math.PI * (k + 0.5)) / 400;
    const lambda = (max + min) / 2 + ((max - min) / 2) * Math.cos(angle);
    const weight = Math.sin(angle) ** 2 / lambda;
    sum += weight * f(lambda);
    mass += weight;
  }
  return sum / mass;
}

describe("limit and exact", () => {
  test.each(reference.bilinear)("a $problem.rows × $problem.cols game", async ({ problem, steps, limit }) => {
    expectListed((await theory(problem, "average-case")).dist2.limit, steps, limit);
  });

  test.each(reference.disk)("the disk of centre $problem.center, at every size", async (row) => {
    for (const method of ["average-case", "gradient"]) {
      const { limit, exact } = (await theory({ ...row.problem, dim: 8 }, method)).dist2;
      expectListed(limit, row.steps, row[method]);
      expectListed(exact, row.steps, row[method]);
    }
  });

  test.each(reference.iid)("independent entries follow the circle, and only in the limit", async (row) => {
    const problem = { ...row.problem, dim: 8 };
    const forDisk = { name: "average-case", law: { ...row.problem, kind: "disk" } };
    expectListed((await theory(problem, "average-case")).dist2.limit, row.steps, row["average-case"]);
    expectListed((await theory(problem, "gradient")).dist2.limit, row.steps, row.gradient);
    expectListed((await theory(problem, forDisk)).dist2.limit, row.steps, row["average-case for the disk law"]);
    expect((await theory(problem, "gradient")).dist2.exact).toBeUndefined();
  });

  test("Polyak's method gets s^t, and so stalls on a square game", async () => {
    for (const method of ["polyak", "asymptotic"]) {
      expectCurve((await theory(game, method)).dist2.limit, (t) => 0.25 ** t);
      expectCurve((await theory({ ...game, rows: 64, cols: 16 }, method)).dist2.limit, (t) => 0.25 ** t);
      expectCurve((await theory({ ...game, rows: 64 }, method)).dist2.limit, () => 1);
    }
  });

  test.each([
    ["hamiltonian", (lambda: number) => (1 - 0.05 * lambda) ** 2],
    ["gradient", (lambda: number) => 1 + 0.05 ** 2 * lambda],
    ["extragradient", (lambda: number) => 1 - 0.05 ** 2 * lambda + 0.05 ** 4 * lambda ** 2],
  ])("%s on a game agrees with integrals of the density", async (name, factor) => {
    const { dist2, residual2 } = await theory(game, { name, step: 0.05 });
    expectCurve(dist2.limit, (t) => overGame((lambda) => factor(lambda) ** t));
    expectCurve(residual2.limit, (t) => overGame((lambda) => lambda * factor(lambda) ** t));
  });

  test.each([0, 0.5, 1.9])("the Hamiltonian on a disk of radius %f has the moments of |λ|²", async (radius) => {
    // E|C + z|^2k = Σ binomial(k, j)² C^(2k − 2j) R^2j / (j + 1)
    const r2 = radius ** 2;
    const [m1, m2, m3] = [4 + r2 / 2, 16 + 8 * r2 + r2 ** 2 / 3, 64 + 72 * r2 + 12 * r2 ** 2 + r2 ** 3 / 4];
    const { dist2, residual2 } = await theory({ ...disk, radius }, { name: "hamiltonian", step: 0.1 }, 1);
    expectCurve(dist2.exact, (t) => [1, 1 - 0.2 * m1 + 0.01 * m2][t]);
    expectCurve(residual2.exact, (t) => [m1, m1 - 0.2 * m2 + 0.01 * m3][t]);
  });

  test.each([game, disk, { ...disk, kind: "iid" }])(
    "no rival beats average-case in the limit on $kind",
    async (problem) => {
      const best = (await theory(problem, "average-case")).dist2.limit;
      const rivals = problem === game ? ["hamiltonian", "polyak", "nesterov", "chebyshev"] : ["gradient", "optimistic"];
      for (const rival of [...rivals, "asymptotic", { name: "average-case", margin: 0.1 }]) {
        const { limit } = (await theory(problem, rival)).dist2;
        // On a game, the best first step is also that of gradient descent.
        for (let t = 2; t <= 40; t++) expect(limit[t] / best[t]).toBeGreaterThan(1);
      }
    },
  );

  test("a curve is true down to the end of f64, and null beyond", async () => {
    const { exact } = (await theory({ ...disk, radius: 0.002 }, "gradient", 60)).dist2;
    expectCurve(exact.slice(0, 51), (t) => 1e-6 ** t / (t + 1));
    expect(exact[60]).toBeNull();
  });
});

describe("worstCase", () => {
  test("Chebyshev iteration gets 1/T_t²", async () => {
    const growth = Math.acosh((max + min) / (max - min));
    expectCurve((await theory(game, "chebyshev")).dist2.worstCase, (t) => Math.cosh(t * growth) ** -2, 1e-3);
  });

  test("gradient descent on a disk gets q^t", async () => {
    const { dist2, residual2 } = await theory(disk, "gradient");
    expectCurve(dist2.worstCase, (t) => q ** t);
    expectCurve(residual2.worstCase, (t) => 3.5 ** 2 * q ** t);
  });

  test("steps on a game are worst at an end of the spectrum", async () => {
    expectCurve((await theory(game, "hamiltonian")).dist2.worstCase, (t) => ((max - min) / (max + min)) ** (2 * t));
    expectCurve((await theory(game, { name: "gradient", step: 0.1 })).dist2.worstCase, (t) => (1 + 0.01 * max) ** t);
  });

  test("a peak inside the spectrum is found to 0.1 %", async () => {
    // With this much momentum, every eigenvalue shrinks at one rate and the peaks are of nearly equal height.
    const [step, momentum] = [0.1, 0.8];
    const exact = new Array(61).fill(0);
    for (let k = 0; k <= 50_000; k++) {
      const lambda = min + ((max - min) * k) / 50_000;
      for (let t = 0, p = 1, move = 0; t <= 60; t++, move = momentum * move - step * lambda * p, p += move) {
        exact[t] = Math.max(exact[t], p * p);
      }
    }
    expectCurve((await theory(game, { name: "polyak", step, momentum }, 60)).dist2.worstCase, (t) => exact[t], 1e-3);
  });
});

test("the edges assumed for AᵀA are those of a large matrix with independent entries", async () => {
  const { Matrix, SingularValueDecomposition } = await import("ml-matrix");
  const [dim, center, radius] = [200, 2, 1];
  const rows = Array.from({ length: dim }, (_, i) =>
    Array.from(
      new Draws(0, 0).row(STREAM.matrix, i, dim),
      (g, j) => (radius * g) / dim ** 0.5 + (i === j ? center : 0),
    ),
  );
  const { diagonal } = new SingularValueDecomposition(new Matrix(rows));
  const [edges] = (await planEstimate({ problem: { kind: "iid", dim, center, radius }, methods: ["chebyshev"] })).spec
    .methods;
  // An extreme singular value strays from its edge by about radius·dim^(−2/3). A normal matrix would give 1 and 3.
  expect(Math.abs(diagonal[0] - Math.sqrt(edges.max))).toBeLessThan(3 * radius * dim ** (-2 / 3));
  expect(Math.abs(diagonal[dim - 1] - Math.sqrt(edges.min))).toBeLessThan(3 * radius * dim ** (-2 / 3));
});
