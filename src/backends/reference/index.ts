/** The plain f64 back end: one instance at a time, on the calling thread. */
import type { Range, UseSummary } from "../../engine/backend.js";
import { EXTREME, emptySummary, type Summary, SummaryTotal } from "../../engine/summary.js";
import { addSums, emptyWeighted, isRare, SUM, SUMS_PER_CELL, type WeightedSums } from "../../engine/weighted.js";
import { binOf, logRatio, ONE, squareRoot, type Wide } from "../../engine/wide.js";
import { Pauses, pause } from "../../pause.js";
import { type AnyJob, type OpenBackend, plantedJobsOf } from "../backend.js";
import { krylovCells, linearCells, plantedCells } from "./linear.js";
import { equilibriumCells, regretCells } from "./online.js";

export const REFERENCE_NAME = "plain f64, one thread";
/** Values held at a time before they are binned. */
const BLOCK_VALUES = 2 ** 16;

export function openReference(job: AnyJob): OpenBackend {
  async function run({ first, count }: Range, signal: AbortSignal, use: UseSummary): Promise<void> {
    await pause(signal);
    const total = new SummaryTotal(job.cells);
    const block = Math.ceil(BLOCK_VALUES / job.cells);
    for (let at = first; at < first + count; at += block) {
      const length = Math.min(block, first + count - at);
      total.add(
        summarise(
          Array.from({ length }, (_, i) => cellsOf(job, at + i)),
          at,
        ),
      );
    }
    await use(total.current, []);
  }
  async function values({ first, count }: Range, signal: AbortSignal): Promise<Float64Array> {
    await pause(signal);
    const cells = Array.from({ length: count }, (_, i) => cellsOf(job, first + i)).flat();
    return Float64Array.from(cells, ({ value, exponent }) => value * 2 ** exponent);
  }
  async function weigh(planted: number, { first, count }: Range, signal: AbortSignal): Promise<WeightedSums> {
    const plantedJob = plantedJobsOf(job)[planted];
    const { sums } = emptyWeighted(plantedJob.weighed);
    const pauses = new Pauses(signal);
    for (let index = first; index < first + count; index++) {
      const { cells, weight } = plantedCells(plantedJob, index);
      addWeighted(sums, cells, weight, isRare(weight, plantedJob.rareWeight));
      if (pauses.due) await pauses.take();
    }
    return { instances: count, sums };
  }
  const runner = { slots: 1, grain: 1, speed: 2e7, run, values, weigh, close(): void {} };
  return { backend: "reference", device: REFERENCE_NAME, runner };
}

function cellsOf(job: AnyJob, index: number): Wide[] {
  if (job.task === "estimate") return linearCells(job, index);
  if (job.task === "krylov") return krylovCells(job, index);
  return job.task === "regret" ? regretCells(job, index) : equilibriumCells(job, index);
}

/** Bins the cells of consecutive instances. */
export function summarise(instances: Wide[][], first: number): Summary {
  const cells = instances[0].length;
  const summary = { ...emptySummary(cells, cells * instances.length), instances: instances.length };
  let bin = -1;
  for (let cell = 0; cell < cells; cell++) {
    const sorted = instances
      .map((values, i) => ({ bin: binOf(values[cell]), instance: first + i }))
      .sort((a, b) => a.bin.key - b.bin.key || a.bin.offset - b.bin.offset || b.instance - a.instance);
    for (const [rank, entry] of sorted.entries()) {
      const { key, offset } = entry.bin;
      if (rank === 0 || key !== summary.keys[bin]) summary.keys[++bin] = key;
      summary.sums[3 * bin] += 1;
      summary.sums[3 * bin + 1] += Math.abs(offset);
      summary.sums[3 * bin + 2] += offset * offset;
    }
    summary.starts[cell + 1] = bin + 1;
    const [low, high] = [sorted[0], sorted[sorted.length - 1]];
    summary.extremes.set(
      [low.bin.key, low.bin.offset, high.bin.key, high.bin.offset, high.instance],
      EXTREME.length * cell,
    );
  }
  return summary;
}

function addWeighted(sums: Float64Array, cells: Wide[], weight: Wide, rare: boolean): void {
  for (const [cell, value] of cells.entries()) {
    const quantities =
      value.value > 0 && weight.value > 0 ? [value, squareRoot(value), ...(logRatio(value, ONE) > 0 ? [ONE] : [])] : [];
    for (const [kind, quantity] of quantities.entries()) {
      const octaves = Math.floor(Math.log2(quantity.value));
      const term = (quantity.value / 2 ** octaves) * weight.value;
      const part = [quantity.exponent + octaves + weight.exponent, term, term ** 2, term ** 3, rare ? term : 0];
      addSums(sums, SUMS_PER_CELL * cell + SUM.length * kind, part);
    }
  }
}
