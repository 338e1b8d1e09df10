/** What the kernels of `estimate` share: the host's side of shaders/linear/common.wgsl. */
import commonSource from "../../../../shaders/linear/common.wgsl?raw";
import randomSource from "../../../../shaders/random.wgsl?raw";
import type { Range } from "../../../math/job.js";
import { type Ensemble, isGame } from "../../../math/linear/ensembles/ensemble.js";
import type { LinearJob } from "../../../math/linear/job.js";
import { splitWords } from "../../../math/random/generator.js";
import { squaredTolerance } from "../../f32-table.js";
import type { Batch, Dispatch } from "../batch.js";
import { type Constants, pipelineOf } from "../pipelines.js";
import { entriesCode, lawWords } from "./law.js";

/** Four f32. */
export const BLOCK_BYTES = 16;
/** Four blocks. */
export const TILE_BYTES = 64;
/** The default limit on a workgroup's threads. */
export const MAX_THREADS = 256;
/** Rough costs in multiply-adds: of drawing an entry, and the least that a turn of a loop with a barrier takes. */
export const DRAW_WORK = 30;
export const TURN_DEPTH = 2 ** 13;

/** Keeps the scratch buffer of one very tall instance within the default limit. */
export const METHODS_TO_DISPATCH = 16;

export function blocksIn(size: number): number {
  return Math.ceil(size / 4);
}

/** On its range, a game's Hamiltonian is two copies of one matrix. */
export function copiesOf(ensemble: Ensemble): number {
  return isGame(ensemble) ? 2 : 1;
}

/** Blocks in the state, for a matrix of this side. Least squares has one more for its flat dimensions. */
export function stateBlocks(ensemble: Ensemble, side: number): number {
  return copiesOf(ensemble) * blocksIn(side) + ("flat" in ensemble && ensemble.flat > 0 ? 1 : 0);
}

export function samplesOf(ensemble: Ensemble): number {
  return "samples" in ensemble ? ensemble.samples : ensemble.size;
}

export function linearPipeline(
  device: GPUDevice,
  label: string,
  ensemble: Ensemble,
  sources: string[],
  constants: Constants,
): Promise<GPUComputePipeline> {
  // A kernel that draws no entries is compiled once for all their laws.
  const drawsEntries = sources.some((source) => /\b(matrixBlock|ENTRIES)\b/.test(source));
  const law = {
    ENTRIES: drawsEntries ? entriesCode(ensemble) : 0,
    HESSENBERG: ensemble.form === "hessenberg",
    COPIES: copiesOf(ensemble),
  };
  return pipelineOf(device, label, [randomSource, commonSource, ...sources], { ...law, ...constants });
}

export interface Settings {
  begin?: number;
  end?: number;
  tridiagonalSize?: number;
  storedSize?: number;
  rows?: number;
  turns?: number;
  owned?: number;
  firstCells?: number[];
}

/** The struct Params. */
export function paramsOf(job: LinearJob, range: Range, settings: Settings = {}): Uint32Array<ArrayBuffer> {
  const {
    begin = 0,
    end = 0,
    tridiagonalSize = 0,
    storedSize = 0,
    rows = 0,
    turns = 0,
    owned = 0,
    firstCells = [],
  } = settings;
  const { ensemble } = job;
  const samples = samplesOf(ensemble);
  const fullSize = "fullSize" in ensemble ? ensemble.fullSize : ensemble.size;
  const [shift, radius] = "radius" in ensemble ? [1, ensemble.radius] : [0, 1];
  const scale = radius / Math.sqrt(Math.max(samples, fullSize));
  const { mantissa, exponent } = squaredTolerance(job.tolerance);
  const bitsOf = (value: number): number => new Uint32Array(Float32Array.of(value).buffer)[0];
  return Uint32Array.from([
    ...lawWords(ensemble, range),
    ...splitWords(job.seed),
    ...splitWords(range.first),
    ...[range.count, begin, end],
    ...[ensemble.size, samples, bitsOf(shift), bitsOf(scale)],
    ...[tridiagonalSize, rows, bitsOf(mantissa), exponent, fullSize],
    // An array begins at a multiple of four words.
    ...[storedSize, turns, owned, 0],
    ...Array.from({ length: METHODS_TO_DISPATCH }, (_, method) => firstCells[method] ?? 0),
  ]);
}

/** A kernel's loop, which can stop after any turn and go on in a later dispatch. */
export interface Loop {
  turns: number;
  /** The charge for one turn, for one instance and method. */
  turnWork: number;
  /** The same for a dispatch to load its state and to save it. */
  setupWork?: number;
  /** Instances times methods. */
  copies: number;
  /** In a turn, if it has more than one. */
  barriers?: number;
  /** Of a turn, where a workgroup does not simply do the work of one copy. */
  depth?: number;
}

function turnDepth({ turnWork, barriers = 1, depth = turnWork }: Loop): number {
  return depth + barriers * TURN_DEPTH;
}

function turnsToDispatch({ budget }: Batch, loop: Loop): number {
  const { turnWork, setupWork = 0, copies } = loop;
  const [byWork, byDepth] = [
    (budget.work / copies - setupWork) / turnWork,
    (budget.depth - setupWork) / turnDepth(loop),
  ];
  return Math.max(1, Math.floor(Math.min(byWork, byDepth)));
}

/** @param fixedStride For a loop whose rounding depends on where it is cut. Any other follows the budget as it changes. */
export async function dispatchLoop(
  batch: Batch,
  loop: Loop,
  part: (begin: number, end: number) => Omit<Dispatch, "work" | "depth">,
  fixedStride?: number,
): Promise<void> {
  const { turnWork, setupWork = 0, copies } = loop;
  for (let begin = 0, turns = 0; begin < loop.turns; begin += turns) {
    turns = Math.min(fixedStride ?? turnsToDispatch(batch, loop), loop.turns - begin);
    const work = (setupWork + turns * turnWork) * copies;
    await batch.dispatch({ ...part(begin, begin + turns), work, depth: setupWork + turns * turnDepth(loop) });
  }
}
