import { afterAll, describe, expect, test } from "vitest";
import { dispose } from "../../../src/index.js";
import { cellsPerMethod } from "../../../src/math/linear/job.js";
import { curveTolerance, roundoff } from "../../conformance/check.js";
import {
  adaptive,
  assertAsReference,
  baselines,
  disk,
  game,
  jobOf,
  long,
  ROUTES,
  short,
  square,
  squares,
  tables,
  valuesOf,
} from "../../conformance/ensembles.js";

const CPU = { backend: "cpu" } as const;
afterAll(dispose);

describe.each(ROUTES)("on %s", (_, ensemble) => {
  const steps = 6;
  const methods = [...tables(steps), ...baselines(ensemble)];

  // With steps this long, the last one depends on the farthest entries that it reaches.
  test("the operator is sampled far enough for each table alone", async () => {
    for (const method of tables(3, 5)) await assertAsReference(CPU, jobOf(ensemble, [method], 3));
  });

  test("an instance's values depend on neither its batch nor the other methods", async () => {
    const each = cellsPerMethod(steps);
    const together = await valuesOf(CPU, jobOf(ensemble, methods, steps), { first: 3, count: 70 });
    for (const [index, method] of methods.entries()) {
      const alone = await valuesOf(CPU, jobOf(ensemble, [method], steps), { first: 66, count: 3 });
      expect(alone).toEqual(together.slice(63, 66).map((cells) => cells.slice(index * each, (index + 1) * each)));
    }
  });
});

describe("hard cases", () => {
  test.each([
    { kind: "sparse", density: 0.2 },
    { kind: "student", degrees: 2.5 },
  ])("entries %j by Lanczos", (entries) =>
    assertAsReference(CPU, jobOf(squares(261, 262, 0, 0, entries), [short("hamiltonian", 5)], 5)),
  );

  test("a long run on a small reduced game, which stays on its bands", async () => {
    const ensemble = { form: "banded", size: 12, fullSize: 12, samples: 20 };
    await assertAsReference(CPU, jobOf(ensemble, tables(25), 25));
  });

  // Plain Lanczos in f32 has lost its orthogonality by then, and GMRES on its tridiagonal falls behind.
  test("GMRES keeps pace with the reference on least squares by Lanczos", () =>
    assertAsReference(CPU, jobOf(squares(200, 240, 0, 0), [adaptive("operator", "residual", true)], 70)));

  test.each([
    [square(37, 0), 1],
    [disk(0.7, 1), 2],
    [game(3, 9), 6],
    [{ form: "banded", size: 3, fullSize: 3, samples: 9 }, 6],
    [squares(2, 9, 0.25, 5), 3],
  ])("adaptive methods go on shrinking the error on %j, whose space is used up at step %i", async (ensemble, last) => {
    for (const method of baselines(ensemble)) {
      const job = jobOf(ensemble, [method], 60);
      const all = await valuesOf(CPU, job, { first: 0, count: 30 });
      for (const cells of all) {
        expect(cells[2 * last]).toBeLessThan(curveTolerance(CPU, last) ** 2);
        expect(cells[2 * 60]).toBeLessThan(roundoff(CPU) ** 4);
      }
      // Neighbours in the SIMD lanes start afresh at different moves.
      expect(await valuesOf(CPU, job, { first: 1, count: 29 })).toEqual(all.slice(1));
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
    for (const cells of await valuesOf(CPU, job)) {
      for (const [index, [a, b]] of pairs.entries()) {
        const [ours, exact] = [cells[3 * each + index], Math.log2(cells[a] / cells[b])];
        expect(Math.sign(ours)).toBe(Math.sign(exact));
        // The quotient, its logarithm, a product and a sum each round.
        expect(Math.abs(ours - exact)).toBeLessThan(8 * roundoff(CPU) * Math.max(1, Math.abs(exact)));
      }
    }
  });
});
