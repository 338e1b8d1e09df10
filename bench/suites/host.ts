/** The host's own time while WebGPU runs the default job, in a large card's batches. The adapter's speed does not enter. */
import { budgetOf } from "../../src/backends/webgpu/budget.js";
import { leaseDevice } from "../../src/backends/webgpu/device.js";
import { openRunner } from "../../src/backends/webgpu/index.js";
import { plantedRange } from "../../src/math/linear/job.js";
import { type Summary, SummaryTotal } from "../../src/math/statistics/summary.js";
import { planEstimate } from "../../src/tasks/estimate/plan.js";
import { formatCount, formatFigure, printTable, type Settings } from "../suite.js";

const TARGET_NANOSECONDS = 50;

/** A clock that stands while the device works, and its reading at the latest submission. */
function hostClock({ queue }: GPUDevice): { now(): number; submitted: number; stop(): void } {
  const { submit } = queue;
  let waited = 0;
  const clock = {
    now: (): number => performance.now() - waited,
    submitted: 0,
    stop: (): unknown => Object.assign(queue, { submit }),
  };
  queue.submit = (commands): undefined => {
    submit.call(queue, commands);
    clock.submitted = clock.now();
    queue.onSubmittedWorkDone().then(() => {
      waited = performance.now() - clock.submitted;
    });
  };
  return clock;
}

export async function hostSuite({ quick, scale, targets }: Settings): Promise<void> {
  const target = targets.find(({ backend }) => backend === "webgpu");
  if (!target) return console.log("\nhost: there is no GPU; --software takes a software adapter.");
  const range = { first: 0, count: quick ? 64 : 2 ** 17 * scale };
  const { job } = await planEstimate({ problem: { kind: "bilinear", rows: 64, cols: 64 }, instances: range.count });
  const lease = { ...(await leaseDevice({ software: true })), software: false };
  const runner = await openRunner(job, lease, { ...budgetOf(lease), work: 2 ** 39, most: undefined });
  const { signal } = new AbortController();

  async function runRange(count: number, use: (summary: Summary) => void): Promise<void> {
    const planted = job.tails ? plantedRange(job.tails, { first: 0, count }) : undefined;
    if (planted) for (const index of job.tails?.jobs.keys() ?? []) await runner.weigh(index, planted, signal);
    await runner.run({ first: 0, count }, signal, use);
  }
  /** A run merges a range into a total that has at least as many bins. */
  function mergeIntoTotal(summary: Summary): void {
    const total = new SummaryTotal(job.cells);
    total.add(summary);
    total.add(summary);
  }
  await runRange(Math.ceil(range.count / 32), mergeIntoTotal);

  const clock = hostClock(lease.device);
  const began = clock.now();
  await runRange(range.count, mergeIntoTotal);
  // The last submission gathers the table.
  const [batches, readBack] = [clock.submitted - began, clock.now() - clock.submitted];
  clock.stop();
  runner.close();

  const each = (1e6 * batches) / range.count;
  const enough = each < TARGET_NANOSECONDS ? formatCount((1e6 * readBack) / (TARGET_NANOSECONDS - each)) : "none";
  printTable(
    `host: the default 64 × 64 job with its planted instances, on ${target.label}`,
    [
      "instances",
      "batches, ns an instance",
      "a read-back, ms",
      `instances to a read-back for ${TARGET_NANOSECONDS} ns`,
    ],
    [[formatCount(range.count), formatFigure(each), formatFigure(readBack), enough]],
  );
}
