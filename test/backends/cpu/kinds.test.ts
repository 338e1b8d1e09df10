import { afterAll, describe, expect, test } from "vitest";
import { openCpu } from "../../../src/backends/cpu/index.js";
import { openReference } from "../../../src/backends/reference/index.js";
import { dispose } from "../../../src/index.js";
import { cellsPerMethod, krylovJob, linearJob } from "../../../src/math/linear/job.js";
import { tabulate } from "../../../src/math/linear/table.js";
import { Draws, STREAM } from "../../../src/math/random/generator.js";
import { assertClose, curveTolerance, roundoff } from "../../conformance/check.js";

const CPU = { backend: "cpu" } as const;
const BOTH = ["operator", "hamiltonian"];
const seed = 2 ** 40 + 7;
/** It crosses 2³², where the instance's number carries into its second word, and leaves SIMD lanes empty. */
const RANGE = { first: 2 ** 32 - 2, count: 5 };
const { signal } = new AbortController();
afterAll(dispose);

/** Each instance's cells. */
async function valuesOf(open, job, range = RANGE) {
  const { runner } = open(job);
  const values = await runner.values(range, signal).finally(runner.close);
  expect(values).toHaveLength(range.count * job.cells);
  return Array.from({ length: range.count }, (_, i) => values.subarray(i * job.cells, (i + 1) * job.cells));
}

async function bothValues(job) {
  const exact = await valuesOf(openReference, job);
  return (await valuesOf(openCpu, job)).map((ours, i) => [ours, exact[i]]);
}

const jobOf = (ensemble, methods, steps, pairs = []) =>
  linearJob({ seed, ensemble, steps, tolerance: 0.5, methods, pairs });
const short = (on, steps, step = 0.1) => tabulate(on, steps, () => ({ step, momentum: 0.3, lag: step / 5 }));
const long = (on, steps, step = 0.1, weight = (t, j) => 0.2 * (-0.7) ** (t - j)) =>
  tabulate(on, steps, (t) => ({ step, momenta: Array.from({ length: t - 1 }, (_, j) => weight(t - 2, j)) }));
const adaptive = (on, minimise, keepsAll, period = 1) => ({ kind: "adaptive", on, minimise, keepsAll, period });

const isGame = ({ form, game }) => form === "game" || form === "banded" || game === true;
const isSymmetric = (ensemble) =>
  !isGame(ensemble) && ["squares", "bidiagonal", "diagonal", "spectra"].includes(ensemble.form);
/** Conjugate gradients and GMRES. */
const baselines = (ensemble) => [
  adaptive(isSymmetric(ensemble) ? "operator" : "hamiltonian", "energy", false),
  isGame(ensemble) ? adaptive("hamiltonian", "energy", true, 2) : adaptive("operator", "residual", true),
];
const tables = (steps, step) => BOTH.flatMap((on) => [short(on, steps, step), long(on, steps, step)]);

async function expectAsReference(job) {
  const each = cellsPerMethod(job.steps);
  for (const [ours, exact] of await bothValues(job)) {
    for (const [cell, expected] of exact.entries()) {
      const step = Math.floor((cell % each) / 2);
      assertClose(ours[cell], expected, curveTolerance(CPU, step), `method ${Math.floor(cell / each)} at step ${step}`);
    }
  }
}

const game = (size, samples, entries = "gaussian") => ({ form: "game", size, samples, entries });
const squares = (size, samples, ridge, flat, entries = "gaussian") => ({
  form: "squares",
  size,
  samples,
  entries,
  ridge,
  flat,
});
const square = (size, radius, entries = "gaussian") => ({ form: "square", size, radius, entries });
const diagonal = (line, size = 61) => ({ form: "diagonal", size, line });
const normal = (cloud, size = 39) => ({ form: "normal", size, cloud });
const disk = (radius, size) => normal({ kind: "ellipse", a: radius, b: radius, filled: true }, size);
const list = Float64Array.from({ length: 23 }, (_, k) => 0.05 + k / 20);

const SIZE = 30;
const ranks = Uint32Array.of(30, 17, 25);
const noise = new Draws(1, 0).row(STREAM.matrix, 0, ranks.length * SIZE * SIZE, "uniform");
const listed = { size: SIZE, first: 3, ranks };
const spectra = noise
  .slice(0, ranks.length * SIZE)
  .map((value, at) => (at % SIZE < ranks[Math.floor(at / SIZE)] ? 0.6 + 0.3 * value : 0));
const matrices = noise.map((value, at) => {
  const [row, column] = [Math.floor(at / SIZE) % SIZE, at % SIZE];
  return column < ranks[Math.floor(at / SIZE ** 2)] ? 0.07 * value + (row === column ? 0.6 : 0) : 0;
});

const ROUTES = Object.entries({
  "a game by Householder": game(21, 45),
  "a game by Lanczos": game(70, 130),
  "a reduced game": { form: "banded", size: 40, fullSize: 500, samples: 900 },
  "a reduced game on its bands": { form: "banded", size: 11, fullSize: 11, samples: 40 },
  "least squares by Householder": squares(23, 30, 0.25, 7),
  "least squares by Lanczos": squares(67, 80, 0.25, 1),
  "least squares without a ridge": squares(67, 80, 0, 0),
  "reduced least squares": { form: "bidiagonal", size: 41, fullSize: 1e6, samples: 2e6, ridge: 0.25, flat: 1e6 },
  "a square matrix": square(37, 0.7),
  "a Hessenberg matrix": { form: "hessenberg", size: 30, fullSize: 30, radius: 0.7 },
  "an ellipse": normal({ kind: "ellipse", a: 0.8, b: 0.3, filled: true }),
  "a uniform law": diagonal({ kind: "uniform", min: 0.1, max: 1 }),
  "symmetric spectra": { form: "spectra", game: false, ...listed, values: spectra },
  "the spectra of games": { form: "spectra", game: true, ...listed, values: spectra },
  "singular matrices": { form: "matrices", ...listed, values: matrices },
});

describe.each(ROUTES)("on %s", (_, ensemble) => {
  const steps = 6;
  const methods = [...tables(steps), ...baselines(ensemble)];

  test("every kind of method matches the reference", () => expectAsReference(jobOf(ensemble, methods, steps)));

  // With steps this long, the last one depends on the farthest entries that it reaches.
  test("the operator is sampled far enough for each table alone", async () => {
    for (const method of tables(3, 5)) await expectAsReference(jobOf(ensemble, [method], 3));
  });

  test("an instance's values depend on neither its batch nor the other methods", async () => {
    const each = cellsPerMethod(steps);
    const together = await valuesOf(openCpu, jobOf(ensemble, methods, steps), { first: 3, count: 70 });
    for (const [index, method] of methods.entries()) {
      const alone = await valuesOf(openCpu, jobOf(ensemble, [method], steps), { first: 66, count: 3 });
      expect(alone).toEqual(together.slice(63, 66).map((cells) => cells.slice(index * each, (index + 1) * each)));
    }
  });

  test.each(isGame(ensemble) ? ["hamiltonian"] : BOTH)(
    "the Krylov columns of the %s match the reference",
    async (on) => {
      const job = krylovJob({ seed, ensemble, on, steps, symmetric: on === "hamiltonian" || isSymmetric(ensemble) });
      for (const [ours, exact] of await bothValues(job)) {
        // Rounding errors scale with the operator's norm, not with each entry.
        const tolerance = curveTolerance(CPU, steps) * Math.max(...exact);
        for (const [cell, expected] of exact.entries()) expect(Math.abs(ours[cell] - expected)).toBeLessThan(tolerance);
      }
    },
  );
});

describe("laws", () => {
  const expectLaw = (ensemble) => expectAsReference(jobOf(ensemble, [short("hamiltonian", 5)], 5));

  test.each([
    { kind: "sparse", density: 0.2 },
    { kind: "sparse", density: 1 },
    { kind: "student", degrees: 2.5 },
    { kind: "student", degrees: 1e12 },
  ])("of entries: %j", async (entries) => {
    for (const ensemble of [square(30, 0.5, entries), game(7, 90, entries), squares(261, 262, 0, 0, entries)])
      await expectLaw(ensemble);
  });

  test.each([
    diagonal({ kind: "exponential" }),
    diagonal({ kind: "beta", min: 0.1, max: 1, a: 0.5, b: 2.75 }),
    diagonal({ kind: "beta", min: 0.1, max: 1, a: 0.01, b: 0.002 }),
    diagonal({ kind: "beta", min: 0, max: 1, a: 3e5, b: 1e6 }),
    diagonal({ kind: "list", values: list }),
    normal({ kind: "ellipse", a: 0.2, b: 0.9, filled: false }),
    normal({ kind: "list", re: list, im: list.map(Math.sin) }),
  ])("of eigenvalues: case %#", expectLaw);
});

describe("hard cases", () => {
  test("a long run on a small reduced game, which stays on its bands", async () => {
    const ensemble = { form: "banded", size: 12, fullSize: 12, samples: 20 };
    await expectAsReference(jobOf(ensemble, tables(25), 25));
  });

  test("GMRES matches the reference where it stalls", () =>
    expectAsReference(jobOf(square(37, 1.5), [adaptive("operator", "residual", true)], 7)));

  // Plain Lanczos in f32 has lost its orthogonality by then, and GMRES on its tridiagonal falls behind.
  test("GMRES keeps pace with the reference on least squares by Lanczos", () =>
    expectAsReference(jobOf(squares(200, 240, 0, 0), [adaptive("operator", "residual", true)], 70)));

  test("Krylov columns are zero once the space is exhausted", async () => {
    const job = krylovJob({ seed, ensemble: square(37, 0), on: "operator", steps: 4, symmetric: false });
    for (const [first, ...rest] of await valuesOf(openCpu, job)) {
      assertClose(first, 1, curveTolerance(CPU, 0), "the identity's one entry");
      expect(rest.map(Math.abs)).toEqual(rest.map(() => 0));
    }
  });

  test.each([
    [square(37, 0), 1],
    [disk(0.7, 1), 2],
    [game(3, 9), 6],
    [{ form: "banded", size: 3, fullSize: 3, samples: 9 }, 6],
    [squares(2, 9, 0.25, 5), 3],
  ])("adaptive methods go on shrinking the error on %j, whose space is used up at step %i", async (ensemble, last) => {
    for (const method of baselines(ensemble)) {
      const job = jobOf(ensemble, [method], 60);
      const all = await valuesOf(openCpu, job, { first: 0, count: 30 });
      for (const cells of all) {
        expect(cells[2 * last]).toBeLessThan(curveTolerance(CPU, last) ** 2);
        expect(cells[2 * 60]).toBeLessThan(roundoff(CPU) ** 4);
      }
      // Neighbours in the SIMD lanes start afresh at different moves.
      expect(await valuesOf(openCpu, job, { first: 1, count: 29 })).toEqual(all.slice(1));
    }
  });

  test.each([
    game(6, 6, { kind: "sparse", density: 0.1 }),
    game(3, 3, "rademacher"),
    squares(5, 5, 0, 0, "rademacher"),
  ])("adaptive methods leave alone the error in a kernel of %j", async (ensemble) => {
    for (const method of baselines(ensemble)) {
      const job = jobOf(ensemble, [method], 200);
      const range = { first: 0, count: 20 };
      const [ours, exact] = [await valuesOf(openCpu, job, range), await valuesOf(openReference, job, range)];
      // By step 24 the reference has removed all else, and has not yet met the rounding of f64.
      expect(exact.some((cells) => cells[2 * 24] > 0.1)).toBe(true);
      for (const [i, cells] of ours.entries()) {
        expect(Math.abs(cells[2 * 200] - exact[i][2 * 24]), `instance ${i}`).toBeLessThan(curveTolerance(CPU, 24));
      }
    }
  });

  test("conjugate gradients never end farther off than they began, though some games are nearly singular", async () => {
    for (const method of baselines(game(4, 4))) {
      const all = await valuesOf(openCpu, jobOf(game(4, 4), [method], 40), { first: 0, count: 10_000 });
      expect(all.filter((cells) => cells[2 * 40] > 1)).toEqual([]);
    }
  });

  test.each([
    squares(60, 60, 0, 0, { kind: "sparse", density: 0.01 }),
    square(2, Math.SQRT2, "rademacher"),
    square(9, 3, { kind: "student", degrees: 2.01 }),
    diagonal({ kind: "beta", min: 0, max: 1, a: 0.01, b: 1 }, 5),
    diagonal({ kind: "list", values: Float64Array.of(0, 1) }, 2),
  ])("adaptive methods stay finite on singular and nearly singular matrices: case %#", async (ensemble) => {
    const job = jobOf(ensemble, baselines(ensemble), 80);
    const { runner } = openCpu(job);
    // A value that is not finite fails the range.
    await runner
      .run({ first: 0, count: 400 }, signal, ({ instances }) => expect(instances).toBe(400))
      .finally(runner.close);
  });

  // A pair's cell holds a logarithm, so it can show values that f32 cannot hold.
  test.each([
    ["grows", 6, long("operator", 6, 1e20, (_, j) => (j === 0 ? 1e30 : 0))],
    ["shrinks", 40, long("operator", 40, 0.9, (t, j) => (j === 0 ? 0.15 ** (t + 1) : 0))],
    ["shrinks under GMRES", 40, adaptive("operator", "residual", true)],
  ])("a curve that %s past the range of f32 matches the reference", async (_, steps, method) => {
    const job = jobOf(disk(0.05, 150), [method], steps, [[2 * steps, 0]]);
    for (const [ours, exact] of await bothValues(job)) {
      const [octaves, expected] = [ours.at(-1), exact.at(-1)];
      expect(Math.abs(expected)).toBeGreaterThan(150);
      assertClose(
        2 ** (octaves - expected),
        1,
        curveTolerance(CPU, steps) + Math.abs(expected) * roundoff(CPU),
        "dist²",
      );
    }
  });
});

describe("pairs", () => {
  test("hold log₂ of the ratio of the CPU's own values, and exactly 0 for a tie", async () => {
    const each = cellsPerMethod(20);
    const pairs = Array.from({ length: each - 1 }, (_, cell) =>
      [1, 2].map((other) => [cell, other * each + cell]),
    ).flat();
    const job = jobOf(disk(0.7), [short("operator", 20), long("operator", 20), short("operator", 20)], 20, pairs);
    for (const cells of await valuesOf(openCpu, job)) {
      for (const [index, [a, b]] of pairs.entries()) {
        const [ours, exact] = [cells[3 * each + index], Math.log2(cells[a] / cells[b])];
        expect(Math.sign(ours)).toBe(Math.sign(exact));
        // The quotient, its logarithm, a product and a sum each round.
        expect(Math.abs(ours - exact)).toBeLessThan(8 * roundoff(CPU) * Math.max(1, Math.abs(exact)));
      }
    }
  });

  test("count an error of zero as the reference does", async () => {
    const methods = [1, 0.5].map((step) => tabulate("operator", 1, () => ({ step })));
    for (const [ours, exact] of await bothValues(jobOf(disk(0), methods, 1, [[2, cellsPerMethod(1) + 2]]))) {
      expect([ours.at(-1), exact.at(-1)]).toEqual([-4094, -4094]);
    }
  });
});
