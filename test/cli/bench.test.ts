import { afterAll, expect, test } from "vitest";
import { leaseDevice } from "../../src/backends/webgpu/device.js";
import { dispose } from "../../src/index.js";
import { measure } from "../../src/tasks/bench/measure.js";
import { benchTable, failuresOf } from "../../src/tasks/bench/report.js";
import { avgcase } from "../support/cli.js";

afterAll(dispose);

const { signal } = new AbortController();

test("bench checks and times the CPU on every job, and names it", async () => {
  const bench = await measure({ backend: "cpu", signal }, { limit: 100, run: 0.02 }, () => {});
  const [{ device, checks, jobs }] = bench.backends;
  expect(failuresOf(bench)).toEqual([]);
  for (const { name, difference, tolerance } of checks) expect(difference, name).toBeLessThanOrEqual(tolerance);
  expect(jobs.map(({ instances, seconds }) => instances > 0 && seconds > 0)).toEqual(Array(8).fill(true));
  const table = benchTable(bench, "Node", 90);
  expect(table).toContain(`cpu: ${device}`);
  expect(table).toMatch(/^dense, d = 1,024, 4 methods +[\d,.]+ +\d+\.\d\d$/m);
});

test("an adapter that gives wrong numbers, or none, fails with its reason", async () => {
  const { device, release } = await leaseDevice({ software: true });
  const create = device.createShaderModule.bind(device);
  let spoil = (code) => code.replaceAll("sqrt(", "1.01 * sqrt(");
  device.createShaderModule = ({ code }) => create({ code: spoil(code) });
  const bench = await measure({ backend: "webgpu", signal }, { limit: 100, run: 0.02 }, () => {
    spoil = () => "const broken = undeclared;";
  }).finally(release);

  const [wrong, broken] = failuresOf(bench);
  expect(wrong).toBe("webgpu, reduced game: it differs from the reference by more than rounding");
  expect(broken).toMatch(/^webgpu, small dense game: WebGPU failed: .*undeclared/s);
  expect(benchTable(bench, "Node", 90)).toMatch(/^reduced game .* FAILED$.*^Failed: webgpu, reduced game/ms);
  const onSoftware = {
    ...bench,
    backends: bench.backends.map((each) => ({ ...each, device: "An adapter (software)" })),
  };
  expect(benchTable(onSoftware, "Node", 200)).toMatch(
    /failed, so do not rely .* A software adapter's speed is no GPU's/,
  );
});

test("the command stops at its limit, and shows what it did not reach", async () => {
  const { status, stdout } = await avgcase("bench --seconds 1");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^avgcase \d.* on Node .*\ncpu: .* threads?.*\nwebgpu: \w/);
  expect(stdout).toMatch(/^dense, d = 1,024, 4 methods .*no time$.*a\s+larger\s+--seconds/ms);
});

test("the command refuses a back end that it cannot time", async () => {
  const { status, stderr } = await avgcase("bench --backend reference");
  expect([status, stderr]).toEqual([2, expect.stringMatching(/backend.*cpu.*webgpu/)]);
});
