/** Adds up a range's values in a table on the device: the host's side of shaders/reduce/tally.wgsl. */
import gatherSource from "../../../../shaders/reduce/gather.wgsl?raw";
import placesSource from "../../../../shaders/reduce/places.wgsl?raw";
import tableSource from "../../../../shaders/reduce/table.wgsl?raw";
import tallySource from "../../../../shaders/reduce/tally.wgsl?raw";
import wideSource from "../../../../shaders/wide.wgsl?raw";
import type { Range } from "../../../math/job.js";
import { EXTREME, type Summary, SummaryTotal, wordCount } from "../../../math/statistics/summary.js";
import { MAX_KEY, OCTAVES } from "../../../math/statistics/wide.js";
import type { Batch } from "../batch.js";
import { pipelineOf } from "../pipelines.js";
import { type Collector, type OpenCollector, overflowIn, VALUE_BYTES } from "../values.js";
import { trafficWork } from "../work.js";
import { BIN_WORDS, OFFSET_UNIT, sortedBins } from "./sorter.js";

export interface Shape {
  THREADS: number;
  LINES: number;
  /** The instances that the table takes before it is emptied. A bin's sum of squares then fits in 64 bits. */
  held: number;
}

/** The lines fill the default 16 KiB of workgroup memory. */
export const HARDWARE_SHAPE: Shape = { THREADS: 256, LINES: 1020, held: 2 ** 29 };
/** SwiftShader runs four threads as one, and pays dearly for barriers between more. It gains nothing from lines. */
export const SOFTWARE_SHAPE: Shape = { ...HARDWARE_SHAPE, THREADS: 4, LINES: 4 };

const PART = 2 ** 14;
const GATHER_THREADS = 256;
/** A cell has room for 256 octaves of bins, unless the table would outgrow these bytes. */
const [MOST_SLOTS, TABLE_BYTES] = [2 ** 14, 2 ** 28];
/** The struct Survey, in 32-bit words. */
const SURVEY = {
  lowKey: 0,
  lowOffset: 1,
  highKey: 2,
  highOffset: 3,
  highInstance: 4,
  notFinite: 5,
  claimedSlots: 6,
  leftOver: 7,
  length: 8,
};
/** Rough costs in multiply-adds: of a value with its atomics, and of a thread's share of a workgroup's start and end. */
const [VALUE_WORK, THREAD_WORK] = [200 + trafficWork(VALUE_BYTES), 100];

interface Kernels {
  tally: GPUComputePipeline;
  gather: GPUComputePipeline;
  shape: Shape;
}

/** The sums are exact, so the shape of the workgroups does not show in a summary. */
export async function openReducer(device: GPUDevice, shape: Shape): Promise<OpenCollector<Summary>> {
  const { THREADS, LINES } = shape;
  const constants = { OCTAVES, MAX_KEY, THREADS, LINES, PART };
  const [tally, gather] = await Promise.all([
    pipelineOf(device, "tally", [wideSource, placesSource, tableSource, tallySource], constants),
    pipelineOf(device, "gather", [wideSource, gatherSource], { THREADS: GATHER_THREADS }),
  ]);
  return (batch, cells, { count }, fitting) =>
    new Reducer({ tally, gather, shape }, batch, cells, Math.min(count, fitting));
}

class Reducer implements Collector<Summary> {
  private readonly slots: number;
  private readonly table: GPUBuffer;
  /** Of the table, by cell. */
  private readonly occupied: Uint32Array;
  private readonly extremes: Float64Array;
  /** What has left the device: values that found no room in the table, and the table once it is emptied. */
  private readonly total: SummaryTotal;
  private instances = 0;
  private held = 0;

  /** @param distinct The bins that a cell should have room for. */
  constructor(
    private readonly kernels: Kernels,
    private readonly batch: Batch,
    private readonly cells: number,
    distinct: number,
  ) {
    const affordable = Math.floor(Math.min(batch.budget.bufferBytes, TABLE_BYTES) / (4 * BIN_WORDS * cells));
    this.slots = Math.max(1, Math.min(2 * distinct, MOST_SLOTS, affordable));
    this.table = batch.keep(4 * BIN_WORDS * cells * this.slots);
    this.occupied = new Uint32Array(cells);
    this.extremes = new Float64Array(EXTREME.length * cells);
    for (let at = 0; at < this.extremes.length; at += EXTREME.length) {
      this.extremes[at + EXTREME.lowKey] = Infinity;
      this.extremes[at + EXTREME.highKey] = -Infinity;
    }
    this.total = new SummaryTotal(cells);
  }

  async add(values: GPUBuffer, part: Range): Promise<void> {
    const { batch, cells, slots, kernels } = this;
    if (this.held + part.count > kernels.shape.held) {
      await this.takeIn(this.table, slots, this.occupied);
      batch.clear(this.table);
      this.occupied.fill(0);
      this.held = 0;
    }
    const groups = cells * Math.ceil(part.count / PART);
    const surveys = batch.storage(4 * SURVEY.length * groups);
    const work = VALUE_WORK * Math.min(PART, part.count) + THREAD_WORK * kernels.shape.THREADS;
    await batch.dispatchInSlices(groups, work, (first) => ({
      pipeline: kernels.tally,
      params: Uint32Array.of(part.count, cells, slots, first),
      buffers: { 1: values, 2: this.table, 3: surveys },
    }));
    const leftOver = this.note(new Int32Array(await batch.read(surveys)), part);
    this.instances += part.count;
    this.held += part.count;
    await this.takeIn(values, part.count, leftOver);
  }

  async finish(): Promise<Summary> {
    await this.takeIn(this.table, this.slots, this.occupied);
    const { current } = this.total;
    const { instances, extremes } = this;
    return { instances, extremes, starts: current.starts, words: current.words.subarray(0, wordCount(current)) };
  }

  /** Gives the number of each cell's values that are left over. */
  private note(surveys: Int32Array, part: Range): Uint32Array {
    const { cells, extremes } = this;
    const leftOver = new Uint32Array(cells);
    for (let from = 0, cell = 0; from < surveys.length; from += SURVEY.length, cell = (cell + 1) % cells) {
      if (surveys[from + SURVEY.notFinite]) throw overflowIn(part);
      this.occupied[cell] += surveys[from + SURVEY.claimedSlots];
      leftOver[cell] += surveys[from + SURVEY.leftOver];
      const at = EXTREME.length * cell;
      widen(extremes, at + EXTREME.lowKey, surveys, from + SURVEY.lowKey, -1);
      // Instances come in order, so of equal values the first is kept.
      if (widen(extremes, at + EXTREME.highKey, surveys, from + SURVEY.highKey, 1))
        extremes[at + EXTREME.highInstance] = part.first + surveys[from + SURVEY.highInstance];
    }
    return leftOver;
  }

  /** Adds a buffer's tagged records to the total. Each cell has `records` of any kind, and its count of tagged ones. */
  private async takeIn(source: GPUBuffer, records: number, counts: Uint32Array): Promise<void> {
    const { batch, cells, kernels } = this;
    const starts = new Uint32Array(cells + 1);
    for (let cell = 0; cell < cells; cell++) starts[cell + 1] = starts[cell] + counts[cell];
    if (starts[cells] === 0) return;
    const words = source.size / (4 * cells * records);
    const gathered = batch.storage(4 * words * starts[cells]);
    const buffers = { 1: source, 2: batch.upload(starts), 3: gathered };
    const groups = Math.ceil((cells * records) / GATHER_THREADS);
    await batch.dispatchInSlices(groups, GATHER_THREADS * trafficWork(4 * words), (first) => ({
      pipeline: kernels.gather,
      params: Uint32Array.of(records, words, first * GATHER_THREADS, cells * records),
      buffers,
    }));
    const bins = sortedBins(new Uint32Array(await batch.read(gathered)), words, starts);
    // The total is there for its bins alone, but takes a part with no instances for an empty one.
    this.total.add({ ...bins, instances: 1 });
  }
}

/** Takes a survey's key and offset if they lie beyond the extreme's on that side, and says whether they did. */
function widen(extremes: Float64Array, at: number, surveys: Int32Array, from: number, side: 1 | -1): boolean {
  const offset = surveys[from + 1] * OFFSET_UNIT;
  if (side * (surveys[from] - extremes[at] || offset - extremes[at + 1]) <= 0) return false;
  extremes[at] = surveys[from];
  extremes[at + 1] = offset;
  return true;
}
