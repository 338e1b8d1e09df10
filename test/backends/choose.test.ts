import { afterAll, expect, test, vi } from "vitest";
import { openBackend } from "../../src/backends/choose.js";
import { dispose, estimate } from "../../src/index.js";
import { planEstimate } from "../../src/tasks/estimate/plan.js";

// The adapter is real, but passes for a GPU.
vi.mock("../../src/backends/webgpu/describe.js", () => ({
  describeAdapter: () => ({ name: "card", software: false }),
}));
vi.mock("#adapter", async (original) => {
  const real = await original();
  return { ...real, findAdapter: () => real.findAdapter({ software: true }) };
});

afterAll(dispose);

const SPEC = {
  problem: { kind: "disk", dim: 2, center: 1, radius: 0.5 },
  methods: ["gradient"],
  steps: 1,
  tails: "off",
};

const backendOf = async (instances, options) => (await estimate({ ...SPEC, instances }, options)).run.backend;

test("with a GPU at hand, auto takes the CPU for a short job only, even once the GPU is open", async () => {
  expect(await backendOf(4096)).toBe("cpu");
  const { job } = await planEstimate(SPEC);
  const chosen = async (instances, threads) => {
    const { backend, runner } = await openBackend(job, { threads }, instances);
    runner.close();
    return backend;
  };
  // About a second of one thread.
  const instances = 2e10 / job.work;
  expect([await chosen(instances, 1), await chosen(instances, 16)]).toEqual(["webgpu", "cpu"]);
  expect(await backendOf(4096)).toBe("cpu");
  expect(await backendOf(8, { backend: "webgpu" })).toBe("webgpu");
});
