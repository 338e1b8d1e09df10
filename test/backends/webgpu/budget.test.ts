import { afterEach, expect, test, vi } from "vitest";
import { adaptBudget, budgetOf } from "../../../src/backends/webgpu/budget.js";
import { borrowDevice } from "../../../src/backends/webgpu/device.js";
import { openRunner } from "../../../src/backends/webgpu/index.js";
import { trafficWork } from "../../../src/backends/webgpu/work.js";
import { planEstimate } from "../../../src/tasks/estimate/plan.js";
import { destroyOwnDevices, ownDevice } from "../../support/own-device.js";

// Dawn's devices, with the help that a browser's get.
vi.mock("#adapter", async (original) => ({
  ...(await original()),
  whileWaiting: (await import("../../../src/backends/webgpu/adapter.browser.js")).whileWaiting,
}));

afterEach(destroyOwnDevices);

const asGpu = (device) => ({ ...borrowDevice(device), software: false });

/** The seconds of each of a row of full submissions. */
function submissions(budget, count, secondsOf) {
  return Array.from({ length: count }, () => {
    const seconds = secondsOf(budget.work);
    adaptBudget(budget, { work: budget.work, depth: 2 ** 20 }, seconds);
    return seconds;
  });
}

test.each([
  ["an integrated GPU that reads 30 GB a second", trafficWork(30e9)],
  ["a GPU that is a hundred times slower than that", trafficWork(0.3e9)],
  ["a large card", 1e13],
])("on %s, submissions settle near 50 ms and never come near the watchdog", async (_, speed) => {
  const times = submissions(budgetOf(asGpu(await ownDevice())), 10, (work) => 0.001 + work / speed);
  expect(Math.max(...times)).toBeLessThan(0.1);
  expect(times.at(-1)).toBeGreaterThan(0.04);
});

test("a slow submission shrinks the budget, even below its start; a nearly empty quick one leaves it", async () => {
  const budget = budgetOf(asGpu(await ownDevice()));
  const { work, depth } = budget;
  adaptBudget(budget, { work: 1, depth: 1 }, 1e-6);
  expect(budget).toMatchObject({ work, depth });
  adaptBudget(budget, { work, depth: 1 }, 0.4);
  expect(budget).toMatchObject({ work: work / 8, depth: depth / 8 });
});

test("a browser that reports only every 100 ms does not wear the budget down", async () => {
  const budget = budgetOf(asGpu(await ownDevice()));
  const { work } = budget;
  submissions(budget, 20, () => 0.102);
  expect(budget.work).toBe(work);
});

test("after a lost device, that job stays below an eighth of the budget it had", async () => {
  const { job } = await planEstimate({
    problem: { kind: "disk", dim: 2, center: 1, radius: 0.5 },
    steps: 1,
    tails: "off",
  });
  const [lost, next] = [await ownDevice(), await ownDevice()];
  const first = budgetOf(asGpu(next)).work;
  const runner = await openRunner(job, asGpu(lost));
  lost.destroy();
  await expect(runner.values({ first: 0, count: 1 }, new AbortController().signal)).rejects.toThrow("was lost");

  const [again, other] = [budgetOf(asGpu(next), job), budgetOf(asGpu(next), { ...job })];
  expect([again.work, other.work]).toEqual([first / 8, first]);
  submissions(again, 5, () => 0.001);
  expect(again.work).toBe(first / 8);
});

test("a device that answers only when something is submitted still finishes", async () => {
  const device = await ownDevice();
  const { job } = await planEstimate({
    problem: { kind: "disk", dim: 2, center: 1, radius: 0.5 },
    steps: 1,
    tails: "off",
  });
  const runner = await openRunner(job, borrowDevice(device));
  const submit = vi.spyOn(device.queue, "submit");
  const create = device.createBuffer.bind(device);
  device.createBuffer = (descriptor) => {
    const buffer = create(descriptor);
    const map = buffer.mapAsync.bind(buffer);
    buffer.mapAsync = async (mode) => {
      const before = submit.mock.calls.length;
      await map(mode);
      await vi.waitUntil(() => submit.mock.calls.length > before);
    };
    return buffer;
  };
  expect(await runner.values({ first: 0, count: 1 }, new AbortController().signal)).toHaveLength(job.cells);
});
