/** The program for `regret`, with a kernel for each rule, and for `equilibrium`, with one kernel for both players. */
import type { Range } from "../../../math/job.js";
import { type EquilibriumJob, type Losses, type RegretJob, STABILITY_DRAWS } from "../../../math/online/job.js";
import { splitWords } from "../../../math/random/generator.js";
import type { Batch } from "../batch.js";
import type { Budget } from "../budget.js";
import type { Program } from "../program.js";
import { trafficWork } from "../work.js";
import { type Kernel, openKernel } from "./kernel.js";
import { packLosses, rowsToBuffer } from "./losses.js";

/** A budget's depth is meant for a busy workgroup. A lane that waits on its own results is about this much slower. */
const LANE_DEPTH = 64;
/** A recorded round of `regret` also plays its probes, before and after. */
const RECORDED_PLAYS = 1 + 2 * STABILITY_DRAWS;
const INFINITY_BITS = 0x7f800000;

type OnlineJob = RegretJob | EquilibriumJob;

export async function onlineProgram(device: GPUDevice, job: OnlineJob, budget: Budget): Promise<Program> {
  const casts =
    job.task === "regret"
      ? job.rules.map((rule) => [{ actions: job.actions, losses: job.losses, rule }])
      : [job.players];
  const kernels = await Promise.all(casts.map((players) => openKernel(device, players)));
  const stretch = roundsToStretch(job, kernels, budget);
  const stateBytes = Math.max(...kernels.map((kernel) => kernel.stateBytes));

  async function compute(batch: Batch, range: Range, values: GPUBuffer): Promise<void> {
    // The kernels run one after another, so they share their state's buffer, and the losses that they have in common.
    const shared = {
      1: values,
      2: batch.storage(stateBytes * range.count),
      3: batch.upload(Uint32Array.from(job.recorded)),
    };
    const uploads = new Map<Losses, GPUBuffer[]>();
    function upload(losses: Losses, count: number, firstRow: number): GPUBuffer {
      // A guess looks one row ahead.
      const end = job.task === "regret" ? firstRow + stretch + 1 : Number.POSITIVE_INFINITY;
      const buffers = uploads.get(losses) ?? [];
      uploads.set(losses, buffers);
      buffers[firstRow / stretch] ??= batch.upload(packLosses(losses, count, firstRow, end));
      return buffers[firstRow / stretch];
    }

    for (const [index, kernel] of kernels.entries()) {
      const players = Object.fromEntries(kernel.players.map(({ binding, bytes }) => [binding, batch.upload(bytes)]));
      for (let begin = 0; begin < job.rounds; begin += stretch) {
        const losses = kernel.losses.map(({ binding, losses, count }) => [binding, upload(losses, count, begin)]);
        await play(batch, job, range, kernel, {
          buffers: { ...shared, ...players, ...Object.fromEntries(losses) },
          firstRow: begin,
          lastRound: Math.min(job.rounds, begin + stretch),
          firstCell: 2 * job.recorded.length * index,
        });
      }
    }
  }

  const footprints = kernels.map(({ roundWork, roundBytes, runsToGroup }) => ({
    bytes: stateBytes,
    work: setupWork(stateBytes) + recordedPlays(job) * (roundWork + trafficWork(roundBytes)),
    workgroups: 1 / runsToGroup,
  }));
  return { footprints, lanes: kernels[0].lanes, compute };
}

/** For a dispatch to load a run's state and to save it. */
function setupWork(stateBytes: number): number {
  return trafficWork(2 * stateBytes);
}

function recordedPlays({ task }: OnlineJob): number {
  return task === "regret" ? RECORDED_PLAYS : 1;
}

/** How many rounds' losses fit in a buffer. A game may need any row in any round, so all of its rows must fit. */
function roundsToStretch(job: OnlineJob, kernels: Kernel[], { bufferBytes }: Budget): number {
  if (job.task === "equilibrium") {
    for (const [index, { losses, actions }] of job.players.entries())
      rowsToBuffer(losses, actions.count, bufferBytes, job.players[1 - index].actions.count);
    return job.rounds;
  }
  const all = kernels.flatMap((kernel) => kernel.losses);
  return Math.min(job.rounds, ...all.map(({ losses, count }) => rowsToBuffer(losses, count, bufferBytes, 2) - 1));
}

/** Rounds whose losses are bound together. */
interface Stretch {
  buffers: Record<number, GPUBuffer>;
  firstRow: number;
  lastRound: number;
  firstCell: number;
}

async function play(batch: Batch, job: OnlineJob, range: Range, kernel: Kernel, stretch: Stretch): Promise<void> {
  const { buffers, firstRow, lastRound, firstCell } = stretch;
  const traffic = trafficWork(kernel.roundBytes);
  const work = (kernel.roundWork + traffic) * range.count;
  const depth = (kernel.roundWork * LANE_DEPTH) / kernel.lanes + traffic * kernel.runsToGroup;
  const setup = setupWork(kernel.stateBytes) * range.count;
  const recordsUpTo = (round: number): number => job.recorded.findLastIndex((at) => at <= round) + 1;

  for (let begin = firstRow, end = begin; begin < lastRound; begin = end) {
    const affordable = Math.floor(Math.min((batch.budget.work - setup) / work, batch.budget.depth / depth));
    const firstRecord = recordsUpTo(begin);
    const playsUpTo = (round: number): number =>
      round - begin + (recordedPlays(job) - 1) * (recordsUpTo(round) - firstRecord);
    end = Math.min(lastRound, begin + Math.max(1, affordable));
    while (end > begin + 1 && playsUpTo(end) > affordable) end--;
    await batch.dispatch({
      pipeline: kernel.pipeline,
      // The struct Params.
      params: Uint32Array.from([
        ...splitWords(job.seed),
        ...splitWords(range.first),
        ...[range.count, begin, end, firstRecord, job.recorded.length, firstRow, firstCell, INFINITY_BITS],
        ...[kernel.slots, 0],
      ]),
      buffers,
      workgroups: [Math.ceil(range.count / kernel.runsToGroup)],
      work: setup + work * playsUpTo(end),
      depth: depth * playsUpTo(end),
    });
  }
}
