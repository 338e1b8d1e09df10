import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Batch } from "../../../src/backends/webgpu/batch.js";
import { budgetOf } from "../../../src/backends/webgpu/budget.js";
import { type DeviceLease, leaseDevice } from "../../../src/backends/webgpu/device.js";
import { linearProgram } from "../../../src/backends/webgpu/linear/program.js";
import { readValues, VALUE_BYTES } from "../../../src/backends/webgpu/values.js";
import { dispose } from "../../../src/index.js";
import { planEstimate } from "../../../src/tasks/estimate/plan.js";
import { assertAsReference, valuesOf } from "../../conformance/ensembles.js";
import { destroyOwnDevices, ownDevice } from "../../support/own-device.js";

const GPU = { backend: "webgpu" } as const;
const game = (rows, cols) => ({ kind: "bilinear", rows, cols });
const iid = (dim, radius = 0.7) => ({ kind: "iid", dim, center: 1, radius });
const disk = (dim, radius = 0.7) => ({ kind: "disk", dim, center: 1, radius });
const RANGE = { first: 5, count: 3 };

/** Default limits and no subgroups; and avgcase's own device, which has them. */
let plain: GPUDevice;
let shared: DeviceLease;
beforeAll(async () => {
  plain = await ownDevice();
  shared = await leaseDevice({ software: true });
});
afterAll(() => {
  destroyOwnDevices();
  shared.release();
  dispose();
});

/** A method with full memory in which every weight counts. */
function fitted(steps, on, step = 0.3) {
  const momenta = Array.from({ length: steps }, (_, t) =>
    Array.from({ length: t }, (_, j) => 0.2 * (-0.7) ** (t - 1 - j)),
  );
  return { name: "fitted", label: `fitted on ${on}`, on, step: momenta.map(() => step), momenta };
}

const jobOf = async (spec) => (await planEstimate({ instances: 1, ...spec })).job;

describe("programs and adaptive methods", () => {
  const steps = 7;
  const methods = ["conjugate-gradient", "gmres", fitted(steps, "operator"), fitted(steps, "hamiltonian")];

  test("match the reference without subgroups, at the default limits", async () => {
    await assertAsReference({ ...GPU, device: plain }, await jobOf({ problem: disk(150), steps, methods }), RANGE);
  });

  test("conjugate gradients match the reference where the Hamiltonian's norm is 1e12", async () => {
    const problem = { kind: "ellipse", dim: 150, center: 1, a: 0.5, b: 1e6 };
    await assertAsReference(GPU, await jobOf({ problem, steps, methods: ["conjugate-gradient"] }), RANGE);
  });

  test("give the same bits when each step is a dispatch, in any batch", async () => {
    const job = await jobOf({ problem: disk(150), steps, methods });
    const batch = new Batch(shared.device, { ...budgetOf(shared), work: 1 });
    const values = batch.storage(VALUE_BYTES * job.cells * RANGE.count);
    await (await linearProgram(shared.device, job)).compute(batch, RANGE, values);
    const whole = await valuesOf(GPU, job, { first: 0, count: 40 });
    const ours = await readValues(batch, values, job.cells, RANGE);
    expect([...ours]).toEqual(whole.slice(RANGE.first, RANGE.first + RANGE.count).flatMap((cells) => [...cells]));
    batch.destroy();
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
  const [values] = await valuesOf(GPU, beside, range);
  expect([values.slice(0, alone.cells)]).toEqual(await valuesOf(GPU, alone, range));
  await assertAsReference(GPU, beside, RANGE);
});
