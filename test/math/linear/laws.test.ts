import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Matrix, QrDecomposition } from "ml-matrix";
import { expect, test } from "vitest";
import { estimate } from "../../../src/index.js";
import { scratchDirectory } from "../../support/cli.js";
import { expectCurve, theory } from "../../support/theory.js";

const dim = 8;
const curve = async (law, method = "average-case", steps = 30) => (await theory({ ...law, dim }, method, steps)).dist2;
const midpoints = (count) => Array.from({ length: count }, (_, k) => (k + 0.5) / count);

/** The least Σ w·|P(λ)|² with P(0) = 1, by least squares on the powers of λ. */
function leastMean(points: [re: number, im: number, weight: number][], degree: number) {
  if (degree === 0) return 1;
  const total = points.reduce((sum, [, , weight]) => sum + weight, 0);
  const rows = points.flatMap(([re, im, weight]) =>
    [Math.cos, Math.sin].map((part) =>
      Array.from({ length: degree + 1 }, (_, k) => {
        const power = (k + 1) % (degree + 1);
        return Math.sqrt(weight / total) * Math.hypot(re, im) ** power * part(power * Math.atan2(im, re));
      }),
    ),
  );
  return new QrDecomposition(new Matrix(rows)).upperTriangularMatrix.get(degree, degree) ** 2;
}

test("the closed forms", async () => {
  expectCurve((await curve({ kind: "exponential", mean: 3 })).exact, (t) => 1 / (t + 1));
  expectCurve((await curve({ kind: "uniform", min: 0, max: 7 })).exact, (t) => 1 / (t + 1) ** 2);
  // The arcsine law has Chebyshev's polynomials, each of which is ±√2 at the edge.
  expectCurve((await curve({ kind: "beta", min: 0, max: 2, a: 0.5, b: 0.5 })).exact, (t) => 1 / (2 * t + 1));
  const q = 0.75 ** 2;
  expectCurve(
    (await curve({ kind: "circle", center: 2, radius: 1.5 })).exact,
    (t) => (1 / q - 1) / (q ** -(t + 1) - 1),
  );
});

const onEllipse = (a, b) =>
  midpoints(300).flatMap((s) =>
    midpoints(16).map((u) => [2 + a * s ** 0.5 * Math.cos(Math.PI * u), b * s ** 0.5 * Math.sin(Math.PI * u), 1]),
  );
const LIST = [0.5, 1, 1, 1.7, 2, 2.5, 3, 4];
const PAIRS = [1, [2, 1], [2, -1], [0.5, 0.5], [3, 0.2], [1.5, 2]];

// The midpoint rule on 300 points is off by (degree / 300)² at most.
test.each([
  [{ kind: "beta", min: 1, max: 5, a: 3, b: 4 }, midpoints(300).map((u) => [1 + 4 * u, 0, u ** 2 * (1 - u) ** 3])],
  [{ kind: "ellipse", center: 2, a: 1.5, b: 0.5 }, onEllipse(1.5, 0.5)],
  [{ kind: "ellipse", center: 2, a: 0.5, b: 3 }, onEllipse(0.5, 3)],
  [{ kind: "eigenvalues", values: LIST }, LIST.map((value) => [value, 0, 1])],
  [{ kind: "eigenvalues", values: PAIRS }, PAIRS.map((value) => [...(value.length ? value : [value, 0]), 1])],
])("average-case has the least mean of any polynomial under %j", async (law, points) => {
  expectCurve((await curve(law, "average-case", 5)).exact, (t) => leastMean(points, t), (5 / 300) ** 2);
});

test.each([
  { kind: "uniform", min: 1, max: 9 },
  { kind: "disk", center: 2, radius: 1 },
  { kind: "circle", center: 2, radius: 1 },
])("on $kind, each optimum wins by its own measure", async (law) => {
  const [average, worst] = [await curve(law), await curve(law, "worst-case")];
  expect(average.exact[30]).toBeLessThan(worst.exact[30]);
  expect(worst.worstCase[30]).toBeLessThan(average.worstCase[30]);
});

test("the worst case on an ellipse falls at the published rate", async () => {
  const [center, a, b] = [2, 1.5, 0.5];
  const { worstCase } = await curve({ kind: "ellipse", center, a, b }, "worst-case", 60);
  const rate = (a + b) / (center + Math.sqrt(center ** 2 + b ** 2 - a ** 2));
  expect(worstCase[60] / worstCase[59]).toBeCloseTo(rate ** 2, 6);
});

test("an unbounded law has no worst case", async () => {
  expect(await curve({ kind: "exponential", mean: 1 })).not.toHaveProperty("worstCase");
});

test("a list that surrounds 0 is solved on the Hamiltonian, and its zeros are solutions", async () => {
  const problem = { kind: "eigenvalues", dim, values: [-2, 0, 1, 2] };
  const { methods } = await estimate({ problem, instances: 20, steps: 3 }, { backend: "reference" });
  expect(methods[0].evaluations).toEqual([0, 2, 4, 6]);
  expect(methods[0].dist2.max[2]).toBeLessThan(1e-20);
});

test("a list in a file is the same list, for a problem and for a method", async () => {
  const file = join(scratchDirectory(), "spectrum.csv");
  writeFileSync(file, `\ufeffeigenvalue\r\n${LIST.join("\r\n")}\r\n`);
  const curves = [{ file }, { values: LIST }].map(async (source) => {
    const law = { kind: "eigenvalues", ...source };
    return (await estimate({ problem: { ...law, dim }, methods: [{ name: "average-case", law }], instances: 9 }))
      .methods;
  });
  expect(await curves[0]).toEqual(await curves[1]);
});

test.each([
  [{ kind: "uniform", dim, min: 2, max: 1 }, /problem.min: must be at most max/],
  [{ kind: "ellipse", dim, center: 1, a: 1, b: 1 }, /problem.a: must be below center/],
  [{ kind: "circle", dim: 7, center: 2, radius: 1 }, /problem.dim: must be even/],
  [{ kind: "eigenvalues", dim }, /either values or file/],
  [{ kind: "eigenvalues", dim, values: [0] }, /every eigenvalue is 0/],
  [{ kind: "bilinear", rows: 2, cols: 2, entries: { kind: "student", degrees: 2 } }, /degrees: must be above 2/],
  [{ kind: "bilinear", rows: 2, cols: 2, entries: { kind: "sparse" } }, /density: missing/],
])("%j is refused", (problem, message) => expect(estimate({ problem })).rejects.toThrow(message));

test("sparse matrices that may be singular get a warning", async () => {
  const problem = { kind: "bilinear", rows: 8, cols: 8, entries: { kind: "sparse", density: 0.2 } };
  expect((await estimate({ problem, instances: 20, steps: 2 })).warnings.join()).toMatch(/can be singular/);
});
