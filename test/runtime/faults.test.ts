import { afterEach, expect, test, vi } from "vitest";
import { dispose, estimate, regret } from "../../src/index.js";
import { assertClose, curveTolerance } from "../conformance/check.js";
import { destroyOwnDevices, ownDevice } from "../support/own-device.js";
import { expectSameResult } from "../support/same.js";

const SPEC = {
  problem: { kind: "disk", dim: 8, center: 2, radius: 1 },
  methods: ["gradient"],
  steps: 3,
  instances: 80_000,
};

afterEach(() => {
  destroyOwnDevices();
  process.removeAllListeners("worker");
  dispose();
});

test("after a lost device, the run goes on with a new one", async () => {
  const device = await ownDevice();
  const result = await estimate(SPEC, { backend: "webgpu", device, onProgress: () => device.destroy() });
  expect(result.warnings).toEqual([expect.stringMatching(/were redone, since WebGPU failed: the device was lost/)]);
  expectSameResult(result, await estimate(SPEC, { backend: "webgpu" }));
});

test("under auto it goes on with whatever auto finds, and says so if that is the CPU", async () => {
  const device = await ownDevice();
  const { run, methods, warnings } = await estimate(SPEC, { device, onProgress: () => device.destroy() });
  const plain = await estimate(SPEC);
  expect(run.instances).toBe(SPEC.instances);
  expect(warnings.includes("The GPU stayed away, so the rest ran on the CPU.")).toBe(plain.run.backend === "cpu");
  assertClose(methods[0].dist2.mean[3], plain.methods[0].dist2.mean[3], 2 * curveTolerance({}, 3), "the mean");
});

/** No adapter runs out of memory on request, so its error scopes are made to say that it did. */
function limitMemory(device, bytes) {
  const scopes = [];
  const [push, pop, create] = ["pushErrorScope", "popErrorScope", "createBuffer"].map((name) =>
    device[name].bind(device),
  );
  vi.spyOn(device, "pushErrorScope").mockImplementation((filter) => scopes.push({ filter }) && push(filter));
  vi.spyOn(device, "popErrorScope").mockImplementation(() => {
    const { error } = scopes.pop();
    return pop().then((real) => error ?? real);
  });
  const refused = vi.fn();
  vi.spyOn(device, "createBuffer").mockImplementation((descriptor) => {
    if (descriptor.size <= bytes) return create(descriptor);
    refused();
    scopes.findLast(({ filter }) => filter === "out-of-memory").error = { message: "no room" };
    return create({ ...descriptor, usage: 0 });
  });
  return refused;
}

test("out of memory means smaller batches, and an error only if one instance does not fit", async () => {
  const spec = { ...SPEC, instances: 20_000 };
  const device = await ownDevice();
  const plain = await estimate(spec, { backend: "webgpu", device });
  const refused = limitMemory(device, 2 ** 18);
  expectSameResult(await estimate(spec, { backend: "webgpu", device }), plain);
  expect(refused).toHaveBeenCalled();
  const tiny = await ownDevice();
  limitMemory(tiny, 64);
  await expect(estimate(spec, { backend: "webgpu", device: tiny })).rejects.toThrow(/out of memory \(no room\)/);
});

test("a crashed thread costs only the ranges in flight", async () => {
  // More than one range for each thread, so that work is left after the first report.
  const spec = { ...SPEC, instances: 6e6 };
  const workers = [];
  process.on("worker", (worker) => workers.push(worker));
  const onProgress = vi.fn().mockImplementationOnce(() => workers.map((worker) => worker.terminate()));
  const result = await estimate(spec, { backend: "cpu", threads: 2, onProgress });
  expect(result.warnings).toEqual([expect.stringMatching(/were redone, since a CPU worker ended/)]);
  expectSameResult(result, await estimate(spec, { backend: "cpu" }));
});

test("threads that always crash give an error, not a loop", async () => {
  process.on("worker", (worker) => worker.terminate());
  await expect(estimate(SPEC, { backend: "cpu" })).rejects.toMatchObject({ name: "BackendError" });
});

test.each(["cpu", "webgpu"])("calls on %s at the same time do not disturb each other", async (backend) => {
  const jobs = [
    () => estimate({ ...SPEC, instances: 500 }, { backend }),
    () => estimate({ ...SPEC, instances: 700, seed: 1 }, { backend }),
    () => regret({ losses: "z*x", domain: [[-1, 1]], learners: ["ftpl"], rounds: 16, runs: 40 }, { backend }),
  ];
  const stop = new AbortController();
  const doomed = estimate(
    { ...SPEC, instances: 1e12 },
    { backend, signal: stop.signal, onProgress: () => stop.abort() },
  );
  const [ended, ...together] = await Promise.all([doomed.catch(({ name }) => name), ...jobs.map((job) => job())]);
  expect(ended).toBe("AbortError");
  for (const [k, job] of jobs.entries()) expectSameResult(together[k], await job());
});
