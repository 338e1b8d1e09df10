/** On the CPU, conjugate gradients and GMRES behave as in f64, on problems where f32 does not. */
import { afterAll, expect, test } from "vitest";
import { dispose, estimate, replay } from "../../../src/index.js";
import { assertClose, curveTolerance, roundoff } from "../../conformance/check.js";

const CPU = { backend: "cpu", threads: 1 } as const;
const REFERENCE = { backend: "reference" } as const;
afterAll(dispose);

const diagonal = (values) => values.map((value, i) => values.map((_, j) => (i === j ? value : 0)));
const own = (matrix, as = "operator") => ({ kind: "matrix", matrices: [matrix], as });
const graded = (size, condition) => Array.from({ length: size }, (_, i) => condition ** (-i / (size - 1)));
/** With these singular values, and neither symmetric nor sparse: a reflection times a diagonal. */
const mixed = (values) => values.map((_, i) => values.map((value, j) => value * (Number(i === j) - 2 / values.length)));

test("conjugate gradients beat average-case on eigenvalues that fall as 1/k²", async () => {
  const problem = own(diagonal(Array.from({ length: 200 }, (_, k) => (k + 1) ** -2)));
  const spec = { problem, methods: ["conjugate-gradient", "average-case"], steps: 100, instances: 48 };
  const { methods, comparisons } = await estimate({ ...spec, compare: [spec.methods] }, CPU);
  const [plain] = (await estimate({ ...spec, methods: ["conjugate-gradient"], steps: 104 }, REFERENCE)).methods;
  const [ours, exact] = [methods[0].dist2, plain.dist2];
  // Lost orthogonality delays the method by an amount that goes with the bits of precision. Sums in four parts gain
  // up to 2 bits in 53, which is 4 steps in 100.
  expect(ours.mean[100]).toBeLessThan(exact.mean[96]);
  expect(ours.mean[100]).toBeGreaterThan(exact.mean[104]);
  expect(ours.mean[100]).toBeLessThan(1e-6);
  expect(comparisons[0].wins[100]).toBeGreaterThan(0.9);
  expect(methods[0].roundingFrom).toBeUndefined();
});

// GMRES keeps its directions orthogonal, so it follows the reference instance by instance.
test.each([
  ["a spectrum of condition 1e10", own(diagonal(graded(12, 1e10))), 11],
  ["a matrix of condition 1e8 that is not symmetric", own(mixed(graded(12, 1e8))), 11],
  ["eigenvalues that f32 would merge", { kind: "uniform", dim: 40, min: 1, max: 1 + 1e-8 }, 6],
  ["a disk that f32 would make a point", { kind: "disk", dim: 40, center: 1, radius: 1e-8 }, 6],
  ["noise that f32 would lose beside the identity", { kind: "iid", dim: 12, center: 1, radius: 1e-8 }, 6],
  ["the same in Hessenberg form", { kind: "iid", dim: 40, center: 1, radius: 1e-8 }, 6],
  ["a Gram matrix beside a large ridge", { kind: "least-squares", samples: 9, features: 12, ridge: 1e6 }, 6],
  ["the same in bidiagonal form", { kind: "least-squares", samples: 40, features: 30, ridge: 1e6 }, 6],
])("GMRES follows the reference on %s", async (_, problem, steps) => {
  const spec = { problem, methods: ["gmres"], steps };
  const [ours, exact] = [await replay(spec, 2, CPU), await replay(spec, 2, REFERENCE)];
  // The random variates are still f32.
  for (const [t, expected] of exact.methods[0].dist2.entries())
    assertClose(ours.methods[0].dist2[t], expected, curveTolerance(CPU, t), `step ${t}`);
});

// Among so many instances, some Gram matrices have an eigenvalue that f32 cannot tell from zero.
test.each([
  [{ kind: "bilinear", rows: 3, cols: 3 }, "dense"],
  [{ kind: "bilinear", rows: 3, cols: 3 }, "reduced"],
  [{ kind: "least-squares", samples: 3, features: 3 }, "reduced"],
])("conjugate gradients solve every instance of %j with the %s engine", async (problem, engine) => {
  const spec = { problem, engine, methods: ["conjugate-gradient"], steps: 24, instances: 20_000, tails: "off" };
  const [{ dist2 }] = (await estimate(spec, CPU)).methods;
  expect(dist2.max[24]).toBeLessThan(1e-12);
});

test("a game leaves nothing behind for the worker's next job", async () => {
  const run = async (problem) => (await replay({ problem, methods: ["conjugate-gradient"], steps: 3 }, 0, CPU)).methods;
  const problem = own(mixed(graded(5, 10)));
  const before = await run(problem);
  await run({ kind: "bilinear", rows: 4, cols: 6 });
  expect(await run(problem)).toEqual(before);
});

test.each([
  { kind: "bilinear", rows: 9, cols: 13, entries: "rademacher" },
  { kind: "least-squares", samples: 9, features: 14, ridge: 0.1 },
  { kind: "iid", dim: 11, center: 2, radius: 1.5 },
  { kind: "exponential", dim: 9, mean: 2 },
  { kind: "disk", dim: 12, center: 1, radius: 0.9 },
])("planted instances of %j give the reference's means", async (problem) => {
  // Two plain instances are never believed, so the means are the planted sample's.
  const spec = { problem, methods: ["conjugate-gradient", "gmres"], steps: 4, instances: 2, tails: 48 };
  const [ours, exact] = [await estimate(spec, CPU), await estimate(spec, REFERENCE)];
  for (const [index, { label, dist2 }] of exact.methods.entries()) {
    expect(dist2.mean[4]).not.toBe(dist2.sampleMean[4]);
    // The weights are f32, with a few roundings for each row.
    assertClose(ours.methods[index].dist2.mean[4], dist2.mean[4], 256 * roundoff(CPU) + curveTolerance(CPU, 4), label);
  }
});
