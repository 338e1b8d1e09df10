import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { Batch } from "../../../src/backends/webgpu/batch.js";
import { budgetOf } from "../../../src/backends/webgpu/budget.js";
import { type DeviceLease, leaseDevice } from "../../../src/backends/webgpu/device.js";
import { dispatchLoop } from "../../../src/backends/webgpu/linear/kernel.js";
import { linearProgram } from "../../../src/backends/webgpu/linear/program.js";
import { SHARE_REGISTERS, shareOf } from "../../../src/backends/webgpu/linear/share.js";
import { plantedProgram } from "../../../src/backends/webgpu/tails/program.js";
import { VALUE_BYTES } from "../../../src/backends/webgpu/values.js";
import { dispose } from "../../../src/index.js";
import { planEstimate } from "../../../src/tasks/estimate/plan.js";
import { assertAsReference, baselines, jobOf, particular, short, square } from "../../conformance/ensembles.js";

/** What to change in every demand on a lane. */
const forced = vi.hoisted(() => ({ demand: {} }));
vi.mock("../../../src/backends/webgpu/linear/share.js", async (original) => {
  const real = await original();
  return { ...real, shareOf: (device, demand) => real.shareOf(device, { ...demand, ...forced.demand }) };
});

const RANGE = { first: 5, count: 2 };

let lease: DeviceLease;
beforeAll(async () => {
  lease = await leaseDevice({ software: true });
});
afterEach(() => {
  forced.demand = {};
  vi.restoreAllMocks();
});
afterAll(() => {
  lease.release();
  dispose();
});

/** The bits are the same if every loop stops after each turn, which takes more dispatches. */
async function expectSameInTurns(program, cells) {
  async function computed(limits) {
    const batch = new Batch(lease.device, { ...budgetOf(lease), most: undefined, ...limits });
    const dispatch = vi.spyOn(batch, "dispatch");
    const values = batch.storage(VALUE_BYTES * cells * RANGE.count);
    await program.compute(batch, RANGE, values);
    const words = [...new Uint32Array(await batch.read(values))];
    batch.destroy();
    return { words, dispatches: dispatch.mock.calls.length };
  }
  const [whole, cut] = [await computed({}), await computed({ work: 1 })];
  program.close?.();
  expect(cut.words).toEqual(whole.words);
  return cut.dispatches - whole.dispatches;
}

test.each([1, 4, 16, 32, 64, 128])("with subgroups of %i, a lane's share is bounded whatever the size", (size) => {
  const device = { features: new Set(size > 1 ? ["subgroups"] : []), adapterInfo: { subgroupMinSize: size } };
  const wrong = [];
  for (const [blockRegisters, mostLanes] of [16, 24, 36, 84, 100].flatMap((each) => [128, 256].map((n) => [each, n]))) {
    for (let blocks = 1; blocks < 40_000; blocks = Math.ceil(1.02 * blocks)) {
      const demand = { blocks, lanes: Math.ceil(blocks / 8), mostLanes, blockRegisters, otherRegisters: 8 };
      const { team, owned, inRegisters } = shareOf(device, demand);
      const { LANES, GROUP } = team.constants;
      const fits = (lanes) => 8 + Math.ceil(blocks / lanes) * blockRegisters <= SHARE_REGISTERS;
      // Storage is the last resort, and its kernels need every thread to be live.
      const isPlaced = inRegisters ? fits(LANES) : !fits(mostLanes) && GROUP === 1;
      if (!(isPlaced && LANES <= mostLanes && owned === Math.ceil(blocks / LANES))) wrong.push(demand);
    }
  }
  expect(wrong).toEqual([]);
});

describe("with its blocks in storage, a lane gives the reference's values, whole or resumed", () => {
  const size = 290;
  const values = Float64Array.from({ length: size }, (_, k) => 0.3 + k / 500);
  const spectra = { form: "spectra", game: true, size, first: 0, ranks: Uint32Array.of(size), values };
  const banded = { form: "banded", size: 140, fullSize: 140, samples: 300 };
  const stored = square(size, 0.7);

  test.each([
    ["a table on bands", jobOf(banded, [short("hamiltonian", 70, 0.02)], 70)],
    ["a table and players on spectra", jobOf(spectra, [short("operator", 4), ...particular(spectra, 4)], 4)],
    ["GMRES on a stored matrix", jobOf(stored, [baselines(stored)[1]], 3)],
  ])("%s", async (_, job) => {
    forced.demand = { mostLanes: 64, otherRegisters: SHARE_REGISTERS };
    const compile = vi.spyOn(lease.device, "createComputePipelineAsync");
    await assertAsReference({ backend: "webgpu" }, job, RANGE);
    expect(compile.mock.calls.filter(([{ label }]) => label.endsWith("-in-storage"))).toHaveLength(job.methods.length);
    expect(await expectSameInTurns(await linearProgram(lease.device, job), job.cells)).toBeGreaterThan(2);
  });
});

test.each([
  ["the eigenvalues of a law", { kind: "uniform", dim: 9, min: 0.1, max: 1 }, 8],
  ["the Gram matrix of 600 rows", { kind: "bilinear", rows: 3, cols: 600, entries: "rademacher" }, 2],
])("planted instances have the same bits when the loop over %s is cut", async (_, problem, cuts) => {
  const { job } = await planEstimate({ problem, methods: ["hamiltonian"], steps: 4, tails: 10 });
  const [planted] = job.tails.jobs;
  // The six turns of the steps make five more cuts.
  expect(await expectSameInTurns(await plantedProgram(lease.device, planted), planted.cells)).toBe(cuts + 5);
});

test("a loop follows the budget as it changes", async () => {
  const [ends, budget] = [[], { work: 16, depth: 1e9 }];
  const dispatch = async ({ end, work }) => {
    expect(work).toBeLessThanOrEqual(budget.work);
    ends.push(end);
    budget.work = ends.length === 1 ? 46 : 26;
  };
  const loop = { turns: 8, turnWork: 5, setupWork: 3, copies: 2 };
  await dispatchLoop({ budget, dispatch }, loop, (_, end) => ({ end }));
  expect(ends).toEqual([1, 5, 7, 8]);
});
