/** Turns a buffer of values into a summary on the device, so that only occupied bins cross the bus. */
import binsSource from "../../../shaders/reduce/bins.wgsl?raw";
import fewBinsSource from "../../../shaders/reduce/few-bins.wgsl?raw";
import fewSurveySource from "../../../shaders/reduce/few-survey.wgsl?raw";
import placesSource from "../../../shaders/reduce/places.wgsl?raw";
import surveySource from "../../../shaders/reduce/survey.wgsl?raw";
import windowsSource from "../../../shaders/reduce/windows.wgsl?raw";
import wideSource from "../../../shaders/wide.wgsl?raw";
import type { Range } from "../../math/job.js";
import {
  EXTREME,
  emptyUnpacked,
  packed,
  type Summary,
  SummaryTotal,
  type Unpacked,
  wordCount,
} from "../../math/statistics/summary.js";
import { MAX_KEY, OCTAVES } from "../../math/statistics/wide.js";
import { type Batch, MAX_WORKGROUPS } from "./batch.js";
import { gpuError } from "./errors.js";
import { type Constants, pipelineOf } from "./pipelines.js";

/** An f32 and an i32 exponent. */
export const VALUE_BYTES = 8;
/** To a batch: a bin's sum of squares then fits in an f64 exactly. */
export const MOST_INSTANCES = 2 ** 19;
/** The structs Survey and Bin, in 32-bit words. */
const SURVEY = {
  lowKey: 0,
  lowOffset: 1,
  highKey: 2,
  highOffset: 3,
  highInstance: 4,
  bins: 5,
  notFinite: 6,
  length: 7,
};
const BIN = { key: 0, count: 1, sum: 2, squares: 4, length: 6 };
const OFFSET_UNIT = 2 ** -17;
/** Rough costs in multiply-adds, of a value and of a workgroup's barriers. */
const VALUE_WORK = 100;
const CELL_WORK = 20_000;
/** As many consecutive bins as fit in the default 16 KiB of workgroup memory. */
const HARDWARE_SHAPE = { THREADS: 256, WINDOW: 768 };
/** SwiftShader runs four threads as one, pays dearly for barriers between more, and compiles a large window slowly. */
const SOFTWARE_SHAPE = { THREADS: 4, WINDOW: 128 };
/** With so few instances, and cells enough to keep a device busy, a thread takes a whole cell. */
const FEW = { instances: 32, cells: 1024, threads: 64 };
/** Few cells are cut into parts of at least so many instances, to give this many workgroups. The host merges them. */
const PARTS = { instances: 8192, workgroups: 256 };

/** `values` is indexed by cell, then by instance of the range. */
export type ReadCells<T> = (batch: Batch, values: GPUBuffer, cells: number, range: Range) => Promise<T>;

/** The values themselves, instance by instance. */
export async function readValues(batch: Batch, values: GPUBuffer, cells: number, range: Range): Promise<Float32Array> {
  const bytes = await batch.read(values);
  const [floats, integers] = [new Float32Array(bytes), new Int32Array(bytes)];
  const plain = new Float32Array(cells * range.count);
  for (let cell = 0, at = 0; cell < cells; cell++) {
    for (let instance = 0; instance < range.count; instance++, at += 2) {
      if (!Number.isFinite(floats[at])) throw overflowIn(range);
      plain[instance * cells + cell] = integers[at + 1] === 0 ? floats[at] : floats[at] * 2 ** integers[at + 1];
    }
  }
  return plain;
}

export function overflowIn({ first, count }: Range): Error {
  return gpuError(
    `a value left the range of f32 in instances ${first} to ${first + count - 1}; try backend "reference"`,
  );
}

/** The sums are exact, so the shape of the workgroups does not show in a summary. */
export async function openReducer(device: GPUDevice, software = false): Promise<ReadCells<Summary>> {
  const shape = software ? SOFTWARE_SHAPE : HARDWARE_SHAPE;
  const compile = (shared: string[], runs: string[], constants: Constants): Promise<GPUComputePipeline[]> =>
    Promise.all(
      runs.map((run) =>
        pipelineOf(device, "reduce", [wideSource, placesSource, ...shared, run], { OCTAVES, MAX_KEY, ...constants }),
      ),
    );
  const windowed = await compile([windowsSource], [surveySource, binsSource], shape);

  return async (batch, values, wholeCells, { first, count }): Promise<Summary> => {
    const parts = Math.max(1, Math.floor(Math.min(count / PARTS.instances, PARTS.workgroups / wholeCells)));
    const cells = parts * wholeCells;
    const few = count <= FEW.instances && cells >= FEW.cells;
    const [survey, writeBins] = few
      ? await compile([], [fewSurveySource, fewBinsSource], { THREADS: FEW.threads })
      : windowed;
    const cellsToGroup = few ? FEW.threads : 1;
    const cellWork = few ? VALUE_WORK * count * count : CELL_WORK + (VALUE_WORK * count) / parts;
    const mostCells = Math.min(MAX_WORKGROUPS * cellsToGroup, Math.ceil(batch.budget.work / cellWork));
    function run(
      pipeline: GPUComputePipeline,
      begin: number,
      end: number,
      buffers: Record<number, GPUBuffer>,
    ): Promise<void> {
      const params = Uint32Array.of(count, parts, wholeCells, begin, end);
      const work = cellWork * (end - begin);
      const workgroups: [number] = [Math.ceil((end - begin) / cellsToGroup)];
      return batch.dispatch({ pipeline, params, buffers, workgroups, work, depth: cellWork * cellsToGroup });
    }

    const surveys = batch.storage(4 * SURVEY.length * cells);
    for (let begin = 0; begin < cells; begin += mostCells) {
      await run(survey, begin, Math.min(cells, begin + mostCells), { 1: values, 2: surveys });
    }
    const summary = outline(new Int32Array(await batch.read(surveys)), { first, count });

    // Bins can take three times the room of their values, so they come back in slices of cells.
    const { starts } = summary;
    const startsBuffer = batch.upload(starts.slice());
    const mostBins = batch.budget.bufferBytes / (4 * BIN.length);
    for (let begin = 0, end = 1; begin < cells; begin = end++) {
      while (end < cells && end - begin < mostCells && starts[end + 1] - starts[begin] <= mostBins) end++;
      const bins = batch.storage(4 * BIN.length * (starts[end] - starts[begin]));
      await run(writeBins, begin, end, { 1: values, 2: startsBuffer, 3: bins });
      copyBins(new Uint32Array(await batch.read(bins)), summary, starts[begin]);
    }
    return parts > 1 ? mergeParts(packed(summary), wholeCells) : packed(summary);
  };
}

function mergeParts(parts: Summary, cells: number): Summary {
  const total = new SummaryTotal(cells);
  for (let first = 0; first < parts.starts.length - 1; first += cells) {
    const starts = parts.starts.subarray(first, first + cells + 1);
    const extremes = parts.extremes.subarray(EXTREME.length * first, EXTREME.length * (first + cells));
    total.add({ ...parts, starts, extremes });
  }
  const { current } = total;
  return { ...current, instances: parts.instances, words: current.words.subarray(0, wordCount(current)) };
}

/** A summary with its extremes, and room for its bins. */
function outline(surveys: Int32Array, { first, count }: Range): Unpacked {
  const cells = surveys.length / SURVEY.length;
  const { starts, extremes } = emptyUnpacked(cells, 0);
  for (let cell = 0; cell < cells; cell++) {
    const [from, to] = [SURVEY.length * cell, EXTREME.length * cell];
    if (surveys[from + SURVEY.notFinite]) throw overflowIn({ first, count });
    starts[cell + 1] = starts[cell] + surveys[from + SURVEY.bins];
    extremes[to + EXTREME.lowKey] = surveys[from + SURVEY.lowKey];
    extremes[to + EXTREME.lowOffset] = surveys[from + SURVEY.lowOffset] * OFFSET_UNIT;
    extremes[to + EXTREME.highKey] = surveys[from + SURVEY.highKey];
    extremes[to + EXTREME.highOffset] = surveys[from + SURVEY.highOffset] * OFFSET_UNIT;
    extremes[to + EXTREME.highInstance] = surveys[from + SURVEY.highInstance] + first;
  }
  return { ...emptyUnpacked(0, starts[cells]), instances: count, starts, extremes };
}

function copyBins(words: Uint32Array, { keys, sums }: Unpacked, firstBin: number): void {
  for (let at = 0, bin = firstBin; at < words.length; at += BIN.length, bin++) {
    keys[bin] = words[at + BIN.key];
    sums[3 * bin] = words[at + BIN.count];
    sums[3 * bin + 1] = (words[at + BIN.sum] + words[at + BIN.sum + 1] * 2 ** 32) * OFFSET_UNIT;
    sums[3 * bin + 2] = (words[at + BIN.squares] + words[at + BIN.squares + 1] * 2 ** 32) * OFFSET_UNIT ** 2;
  }
}
