/** The host's own time while a GPU runs the default job. It needs no GPU, and leaves out a driver's time. */
import { budgetOf, type Load } from "../../src/backends/webgpu/budget.js";
import { borrowDevice, destroyDevice, WANTED_BUFFER_BYTES } from "../../src/backends/webgpu/device.js";
import { openRunner } from "../../src/backends/webgpu/index.js";
import { BIN_WORDS, OFFSET_UNIT, sortedBins } from "../../src/backends/webgpu/reduce/sorter.js";
import { plantedRange } from "../../src/math/linear/job.js";
import { binCount, CellBins, type Summary, SummaryTotal } from "../../src/math/statistics/summary.js";
import { MAX_KEY } from "../../src/math/statistics/wide.js";
import { execute } from "../../src/runtime/run-ranges.js";
import { planEstimate } from "../../src/tasks/estimate/plan.js";
import { formatCount, formatFigure, median, printTable, type Settings } from "../suite.js";

const TARGET_NANOSECONDS = 50;
const PROBLEM = { kind: "bilinear", rows: 64, cols: 64 } as const;

/** The median after a warm-up. The clock would also count the host's sleep while it waits. */
async function processorSeconds(repeats: number, work: () => Promise<unknown>): Promise<number> {
  const seconds: number[] = [];
  for (let turn = 0; turn <= repeats; turn++) {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    seconds.push((user + system) / 1e6);
  }
  return median(seconds.slice(1));
}

/** On Dawn's null device, which checks commands and runs none, with a large card's buffers and budget. */
async function batchSeconds(count: number, tails: "auto" | "off", repeats: number): Promise<number> {
  const { job } = await planEstimate({ problem: PROBLEM, instances: count, tails });
  const gpu = (await import("webgpu")).create(["backend=null"]);
  const device = await ((await gpu.requestAdapter()) as GPUAdapter).requestDevice();
  // Its buffers are smaller than a GPU's, and hold whatever was in memory, which could pass for a failure.
  const create = device.createBuffer.bind(device);
  device.createBuffer = ({ size, usage }): GPUBuffer =>
    Object.defineProperties(create({ size: Math.min(size, device.limits.maxStorageBufferBindingSize), usage }), {
      size: { value: size },
      getMappedRange: { value: (): ArrayBuffer => new ArrayBuffer(size) },
    });
  const lease = { ...borrowDevice(device), software: false };
  const budget = budgetOf(lease);
  const runner = await openRunner(job, lease, { ...(budget.most as Load), bufferBytes: WANTED_BUFFER_BYTES });
  const [range, { signal }] = [{ first: 0, count }, new AbortController()];
  const seconds = await processorSeconds(repeats, async () => {
    if (job.tails)
      for (const index of job.tails.jobs.keys()) await runner.weigh(index, plantedRange(job.tails, range), signal);
    await runner.run(range, signal, () => {});
  });
  runner.close();
  await destroyDevice({ gpu, device });
  return seconds;
}

/** A summary's bins as the device hands them over. */
function recordsOf(summary: Summary): [records: Uint32Array, starts: Uint32Array] {
  const [records, starts] = [new Uint32Array(BIN_WORDS * binCount(summary)), new Uint32Array(summary.starts.length)];
  const words = (units: number): number[] => [units % 2 ** 32, Math.floor(units / 2 ** 32)];
  for (let cell = 0; cell < starts.length - 1; cell++) {
    const { keys, sums, length } = new CellBins().read(summary, cell);
    starts[cell + 1] = starts[cell] + length;
    for (let bin = 0; bin < length; bin++) {
      const [count, sum, squares] = sums.subarray(3 * bin, 3 * bin + 3);
      const record = [keys[bin] + MAX_KEY, count, ...words(sum / OFFSET_UNIT), ...words(squares / OFFSET_UNIT ** 2)];
      records.set(record, BIN_WORDS * (starts[cell] + bin));
    }
  }
  return [records, starts];
}

/** To sort the bins that the CPU finds for so many instances, and merge them into as many. */
async function readBackSeconds(count: number, repeats: number): Promise<number> {
  const { job } = await planEstimate({ problem: PROBLEM, tails: "off" });
  const { summary } = await execute(job, { first: 0, count }, { backend: "cpu", audit: false });
  const [records, starts] = recordsOf(summary);
  const total = new SummaryTotal(job.cells);
  total.add(summary);
  return processorSeconds(repeats, async () =>
    total.add({ ...sortedBins(records, BIN_WORDS, starts), instances: count }),
  );
}

export async function hostSuite({ quick, repeats }: Settings): Promise<void> {
  const [count, binned] = quick ? [2 ** 12, 2 ** 8] : [2 ** 22, 2 ** 20];
  const readBack = await readBackSeconds(binned, repeats);
  const rows: string[][] = [];
  for (const tails of ["off", "auto"] as const) {
    const each = (1e9 * (await batchSeconds(count, tails, repeats))) / count;
    const enough = each < TARGET_NANOSECONDS ? formatCount((1e9 * readBack) / (TARGET_NANOSECONDS - each)) : "none";
    rows.push([tails, formatFigure(each), formatFigure(1000 * readBack), enough]);
  }
  printTable(
    `host: its time while a GPU runs the default 64 × 64 job; median of ${repeats} runs`,
    ["tails", "batches, ns an instance", "a read-back, ms", `instances to a read-back for ${TARGET_NANOSECONDS} ns`],
    rows,
  );
}
