/** Runs tables on a route's operator: the host's side of shaders/linear/steps.wgsl. */
import neighboursSource from "../../../../shaders/linear/operators/neighbours.wgsl?raw";
import stepsSource from "../../../../shaders/linear/steps.wgsl?raw";
import type { Range } from "../../../math/job.js";
import { cellsPerMethod, type LinearJob } from "../../../math/linear/job.js";
import type { Procedure } from "../../../math/linear/procedure.js";
import type { Table } from "../../../math/linear/table.js";
import { f32Rows, ROW_WORDS } from "../../f32-table.js";
import type { Batch } from "../batch.js";
import { openFrame, type Stepper } from "./frame.js";
import { dispatchLoop, MAX_THREADS, paramsOf, turnsToDispatch } from "./kernel.js";
import type { Operator, Route } from "./route.js";

/** Keeps the scratch buffer of one very tall instance within the default limit. */
const METHODS_TO_DISPATCH = 16;
/** The edges of more lanes would not fit in the default 16 KiB of workgroup memory. */
const MOST_NEIGHBOURS = 128;
/** The struct Scalars. */
const SCALARS_BYTES = 32;
/** Multiply-adds to move and measure a block. */
const BLOCK_WORK = 40;

/** Every lane takes part in each row's sums, so a cheap operator is best served by few lanes with several blocks. */
export function bandedLanes(blocks: number): number {
  return Math.min(MAX_THREADS, Math.ceil(blocks / Math.max(4, Math.ceil(Math.sqrt(blocks) / 4))));
}

/** An operator that needs neighbours.wgsl. */
export function neighbourOperator(source: string, blocks: number, bands: number): Operator {
  const lanes = Math.min(MOST_NEIGHBOURS, bandedLanes(blocks));
  return { sources: [neighboursSource, source], constants: {}, blocks, lanes, work: 4 * bands * blocks };
}

/** Indices of methods that can share a dispatch. Only tables can. */
export function methodGroups({ methods }: LinearJob): number[][] {
  const alike = (a: Procedure, b: Procedure): boolean =>
    a.kind === "table" && b.kind === "table" && a.on === b.on && a.stages === b.stages;
  const groups: number[][] = [];
  for (const [index, method] of methods.entries()) {
    const group = groups.findLast(([first]) => alike(methods[first], method));
    if (group && group.length < METHODS_TO_DISPATCH) group.push(index);
    else groups.push([index]);
  }
  return groups;
}

export async function openStepper(
  device: GPUDevice,
  job: LinearJob,
  route: Route,
  methods: number[],
): Promise<Stepper> {
  const { on, stages } = job.methods[methods[0]] as Table;
  const rows = stages * job.steps;
  const frame = await openFrame(device, job, route, on, [stepsSource], { STAGES: stages });
  const { pipeline, LANES, GROUP, vectorBytes, scratchBytes } = frame;

  const tableBytes = 4 * ROW_WORDS * (rows + 1);
  const tables = new Uint8Array(tableBytes * methods.length);
  for (const [slot, method] of methods.entries())
    tables.set(f32Rows(job.methods[method] as Table, job.largestEigenvalue), slot * tableBytes);
  const firstCells = Uint32Array.from(methods, (method) => method * cellsPerMethod(job.steps));

  const turnWork = frame.productWork + BLOCK_WORK * frame.blocks + 3 * frame.sumWork;
  const stateBytes = 2 * vectorBytes + LANES * SCALARS_BYTES;

  async function run(batch: Batch, range: Range, values: GPUBuffer, matrices?: GPUBuffer): Promise<void> {
    const loop = { turns: rows + 2, turnWork, copies: range.count * methods.length };
    const resumes = turnsToDispatch(batch, loop) < loop.turns;
    const buffers: Record<number, GPUBuffer> = {
      3: batch.upload(tables),
      4: batch.upload(firstCells),
      5: batch.storage(stateBytes * (resumes ? loop.copies : 1)),
      6: values,
    };
    if (matrices) buffers[1] = matrices;
    if (scratchBytes > 0) buffers[2] = batch.storage(scratchBytes * loop.copies);
    await dispatchLoop(batch, loop, (begin, end) => ({
      pipeline,
      params: paramsOf(job, range, { begin, end, ...route.tridiagonal, rows }),
      buffers,
      workgroups: [Math.ceil(range.count / GROUP), methods.length],
    }));
  }

  const footprint = {
    bytes: methods.length * Math.max(stateBytes, scratchBytes),
    work: methods.length * turnWork,
    workgroups: 1 / GROUP,
  };
  return { footprint, lanes: LANES * methods.length, run };
}
