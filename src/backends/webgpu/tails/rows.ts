/** Whole tridiagonals, for which the Gram matrix is stored and reduced. A weight needs every eigenvalue, and so do players. */

import boundedSource from "../../../../shaders/tails/bounded-rows.wgsl?raw";
import gramSource from "../../../../shaders/tails/gram.wgsl?raw";
import plainSource from "../../../../shaders/tails/plain-rows.wgsl?raw";
import reflectSource from "../../../../shaders/tails/reflect.wgsl?raw";
import reflectionSource from "../../../../shaders/tails/reflection.wgsl?raw";
import rowLawSource from "../../../../shaders/tails/row-law.wgsl?raw";
import shiftedSource from "../../../../shaders/tails/shifted-rows.wgsl?raw";
import spikeSource from "../../../../shaders/tails/spike.wgsl?raw";
import sweepSource from "../../../../shaders/tails/sweep.wgsl?raw";
import type { Range } from "../../../math/job.js";
import type { LinearJob } from "../../../math/linear/job.js";
import type { Spike } from "../../../math/linear/tails/planting.js";
import type { Batch } from "../batch.js";
import { BLOCK_BYTES, blocksIn, copiesOf, DRAW_WORK, samplesOf, TILE_BYTES } from "../linear/kernel.js";
import type { SamplingStage } from "../linear/route.js";
import { tridiagonalBytes } from "../linear/tridiagonal.js";
import type { Footprint } from "../program.js";
import { openKernel, type Shape } from "./kernel.js";

interface Plant<Filled extends string> {
  footprints: Footprint[];
  plant(
    batch: Batch,
    range: Range,
    buffers: Record<Filled | "values", GPUBuffer> & { levels?: GPUBuffer },
  ): Promise<void>;
}

export type PlantTridiagonals = Plant<"tridiagonals">;

/** Rows to a partial sum of the Gram matrix. One long sum would lose digits on a very tall matrix. */
const RUN = 256;
/** Multiply-adds to update a tile and multiply by it. */
const TILE_WORK = 64;

/** With nothing planted. */
export async function plainTridiagonals(device: GPUDevice, job: LinearJob): Promise<SamplingStage> {
  const { footprints, plant } = await tridiagonalsOfRows(device, job);
  return {
    footprints,
    async sample(batch, range, values): Promise<GPUBuffer> {
      const tridiagonals = batch.storage(tridiagonalBytes(job.ensemble, job.ensemble.size) * range.count);
      await plant(batch, range, { tridiagonals, values });
      return tridiagonals;
    },
  };
}

export async function tridiagonalsOfRows(device: GPUDevice, job: LinearJob, spike?: Spike): Promise<PlantTridiagonals> {
  const { size } = job.ensemble;
  const [across, samples] = [blocksIn(size), samplesOf(job.ensemble)];
  const rowShape = {
    threads: samples,
    work: 2 * DRAW_WORK * size,
    traffic: BLOCK_BYTES * across,
    bytes: BLOCK_BYTES * across * samples,
  };
  const run = Math.min(RUN, samples);
  const gramShape = {
    threads: across * across,
    turns: Math.ceil(samples / RUN),
    work: 16 * run,
    // The threads share their reads of the rows.
    traffic: TILE_BYTES + (BLOCK_BYTES * run) / across,
    bytes: TILE_BYTES * across * across,
  };
  const isShifted = spike?.entries === "shifted";
  const STARTS = isShifted ? 1 : copiesOf(job.ensemble);
  const [source, gram, reflect, sweep] = await Promise.all([
    spike ? (isShifted ? shiftedRows : boundedRows)(device, job, rowShape, spike) : plainRows(device, job, rowShape),
    openKernel(device, job, "gram", [gramSource], gramShape, { RUN }),
    openKernel(
      device,
      job,
      "reflect",
      [reflectionSource, reflectSource],
      { threads: 1, work: 2 * TILE_WORK * across, traffic: 6 * TILE_BYTES * across },
      { STARTS },
    ),
    openKernel(device, job, "sweep", [reflectionSource, sweepSource], sweepShape(across)),
  ]);
  return {
    footprints: [...source.footprints, gram.footprint, reflect.footprint, sweep.footprint],
    async plant(batch, range, { tridiagonals, levels, values }): Promise<void> {
      const [rows, tiles, reflections] = [rowShape.bytes, gramShape.bytes, TILE_BYTES * across].map((bytes) =>
        batch.storage(bytes * range.count),
      );
      await source.plant(batch, range, { rows, levels, values });
      await gram.run(batch, range, { 1: rows, 2: tiles });
      for (let begin = 0; begin < size; begin++) {
        await reflect.run(batch, range, { 1: tridiagonals, 2: tiles, 3: reflections }, { begin });
        const left = sweepShape(across - ((begin + 1) >> 2));
        if (begin + 1 < size) await sweep.run(batch, range, { 2: tiles, 3: reflections }, { begin, ...left });
      }
    },
  };
}

/** With this many tiles on a side still to reduce. */
function sweepShape(across: number): Shape {
  return { threads: across, work: TILE_WORK * across, traffic: 2 * TILE_BYTES * across };
}

async function plainRows(device: GPUDevice, job: LinearJob, shape: Shape): Promise<Plant<"rows">> {
  const kernel = await openKernel(device, job, "plain-rows", [plainSource], shape);
  return { footprints: [kernel.footprint], plant: (batch, range, { rows }) => kernel.run(batch, range, { 1: rows }) };
}

async function shiftedRows(device: GPUDevice, job: LinearJob, shape: Shape): Promise<Plant<"rows">> {
  const kernel = await openKernel(device, job, "plant-shifted-rows", [spikeSource, shiftedSource], shape);
  return {
    footprints: [kernel.footprint],
    plant: (batch, range, { rows, levels }) => kernel.run(batch, range, { 1: rows, 7: levels as GPUBuffer }),
  };
}

async function boundedRows(device: GPUDevice, job: LinearJob, shape: Shape, spike: Spike): Promise<Plant<"rows">> {
  const { size } = job.ensemble;
  const NODES = Math.max(...spike.levels.map(({ nodes }) => nodes));
  const lawShape = { threads: 1, work: DRAW_WORK * size * NODES, traffic: 4 * size * NODES };
  const [law, draw] = await Promise.all([
    openKernel(device, job, "plant-row-law", [spikeSource, rowLawSource], lawShape, { NODES }),
    openKernel(device, job, "plant-bounded-rows", [spikeSource, boundedSource], shape, { NODES }),
  ]);
  return {
    footprints: [{ ...law.footprint, bytes: 4 * NODES }, draw.footprint],
    async plant(batch, range, { rows, levels, values }): Promise<void> {
      const [directions, passed] = [BLOCK_BYTES * blocksIn(size), 4 * NODES].map((bytes) =>
        batch.storage(bytes * range.count),
      );
      await law.run(batch, range, { 2: directions, 3: passed, 6: values, 7: levels as GPUBuffer });
      await draw.run(batch, range, { 1: rows, 2: directions, 3: passed, 7: levels as GPUBuffer });
    },
  };
}
