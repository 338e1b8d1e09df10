import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openReference } from "../../../src/backends/reference/index.js";
import { findAdapter } from "../../../src/backends/webgpu/adapter.node.js";
import { Batch, budgetOf } from "../../../src/backends/webgpu/batch.js";
import { borrowDevice, type DeviceLease, leaseDevice } from "../../../src/backends/webgpu/device.js";
import { openWebGpu } from "../../../src/backends/webgpu/index.js";
import { linearProgram } from "../../../src/backends/webgpu/linear/program.js";
import { readValues, VALUE_BYTES } from "../../../src/backends/webgpu/reducer.js";
import { dispose, estimate } from "../../../src/index.js";
import { cellsPerMethod } from "../../../src/math/linear/job.js";
import { planEstimate } from "../../../src/tasks/estimate/plan.js";
import { assertClose, curveTolerance, roundoff } from "../../conformance/check.js";

const GPU = { backend: "webgpu" } as const;
const game = (rows, cols) => ({ kind: "bilinear", rows, cols });
const iid = (dim, radius = 0.7) => ({ kind: "iid", dim, center: 1, radius });
const disk = (dim, radius = 0.7) => ({ kind: "disk", dim, center: 1, radius });
const uniform = (min) => ({ kind: "uniform", dim: 40, min, max: 1 });
const RANGE = { first: 5, count: 3 };
const { signal } = new AbortController();

/** Default limits and no subgroups; and avgcase's own device, which has them. Dawn hangs if `found` is collected. */
let found: Awaited<ReturnType<typeof findAdapter>>;
let plain: GPUDevice;
let shared: DeviceLease;
beforeAll(async () => {
  found = await findAdapter({ software: true });
  plain = await found.adapter.requestDevice();
  shared = await leaseDevice({ software: true });
});
afterAll(() => {
  plain.destroy();
  shared.release();
  dispose();
});

async function gpuValues(job, device = shared.device, range = RANGE) {
  return (await openWebGpu(job, borrowDevice(device))).runner.values(range, signal);
}

/** Each instance's cells, on the GPU and in f64. */
async function bothValues(job, device = shared.device) {
  const [ours, exact] = [await gpuValues(job, device), await openReference(job).runner.values(RANGE, signal)];
  expect(ours).toHaveLength(RANGE.count * job.cells);
  return Array.from({ length: RANGE.count }, (_, i) =>
    [ours, exact].map((values) => values.subarray(i * job.cells, (i + 1) * job.cells)),
  );
}

/** A long table in which every weight counts. */
function fitted(steps, on, step = 0.3) {
  const momenta = Array.from({ length: steps }, (_, t) =>
    Array.from({ length: t }, (_, j) => 0.2 * (-0.7) ** (t - 1 - j)),
  );
  return { name: "fitted", label: `fitted on ${on}`, on, step: momenta.map(() => step), momenta };
}

const jobOf = async (spec) => (await planEstimate({ instances: 1, ...spec })).job;

async function expectCurvesAsReference(job, device) {
  const each = cellsPerMethod(job.steps);
  for (const [ours, exact] of await bothValues(job, device)) {
    for (const [cell, expected] of exact.entries()) {
      const step = Math.floor((cell % each) / 2);
      assertClose(ours[cell], expected, curveTolerance(GPU, step), `method ${Math.floor(cell / each)} at step ${step}`);
    }
  }
}

describe("long tables and adaptive methods", () => {
  const steps = 7;
  const methods = ["conjugate-gradient", "gmres", fitted(steps, "operator"), fitted(steps, "hamiltonian")];

  test("match the reference without subgroups, at the default limits", async () => {
    await expectCurvesAsReference(await jobOf({ problem: disk(150), steps, methods }), plain);
  });

  test("conjugate gradients match the reference where the Hamiltonian's norm is 1e12", async () => {
    const problem = { kind: "ellipse", dim: 150, center: 1, a: 0.5, b: 1e6 };
    await expectCurvesAsReference(await jobOf({ problem, steps, methods: ["conjugate-gradient"] }), shared.device);
  });

  test("give the same bits when each step is a dispatch, in any batch", async () => {
    const job = await jobOf({ problem: disk(150), steps, methods });
    const batch = new Batch(shared.device, { ...budgetOf(shared), work: 1 });
    const values = batch.storage(VALUE_BYTES * job.cells * RANGE.count);
    await (await linearProgram(shared.device, job)).compute(batch, RANGE, values);
    const whole = await gpuValues(job, shared.device, { first: 0, count: 40 });
    expect(await readValues(batch, values, job.cells, RANGE)).toEqual(
      whole.slice(RANGE.first * job.cells, (RANGE.first + RANGE.count) * job.cells),
    );
    batch.destroy();
  });

  test.each([
    [iid(37, 0), 1],
    [uniform(1), 1],
    [disk(2), 2],
    [game(3, 5), 6],
  ])("go on shrinking the error on %j, whose space is used up at step %i", async (problem, last) => {
    const spec = { problem, engine: "dense", methods: ["conjugate-gradient", "gmres"], steps: 60, instances: 50 };
    for (const { label, dist2 } of (await estimate(spec, GPU)).methods) {
      expect(dist2.mean[last], label).toBeLessThan(curveTolerance(GPU, last) ** 2);
      // Null is below the range of f64.
      expect(dist2.mean[60] ?? 0, label).toBeLessThan(roundoff(GPU) ** 4);
    }
  });
});

test.each([
  ["reduced", game(500, 900)],
  ["dense", game(70, 130)],
  ["reduced", iid(60)],
])("a method that reaches further leaves the others' bits alone, with the %s engine on %j", async (engine, problem) => {
  const spec = { problem, engine, steps: 18 };
  const short = { name: "momentum", on: "operator", step: 0.1, momentum: 0.2 };
  const alone = await jobOf({ ...spec, methods: [short] });
  const beside = await jobOf({ ...spec, methods: [short, "hamiltonian"] });
  const range = { first: 0, count: 1 };
  const values = await gpuValues(beside, shared.device, range);
  expect(values.slice(0, alone.cells)).toEqual(await gpuValues(alone, shared.device, range));
  await expectCurvesAsReference(beside, shared.device);
});

describe("pairs", () => {
  test("hold log₂ of the ratio of the GPU's own values, and exactly 0 for a tie", async () => {
    const methods = ["gradient", "gmres", { name: "gradient", label: "again" }];
    const compare = [
      ["gradient", "gmres"],
      ["gmres", "gradient"],
      ["gradient", "again"],
    ];
    const job = await jobOf({ problem: disk(150), steps: 20, methods, compare });
    for (const [ours] of await bothValues(job)) {
      for (const [index, [a, b]] of job.pairs.entries()) {
        const ratio = ours[job.cells - job.pairs.length + index];
        // Division may be 2.5 units in the last place out, and five more operations round.
        assertClose(ratio, Math.log2(ours[a] / ours[b]), 10 * roundoff(GPU), `pair ${index}`);
      }
    }
  });
});
