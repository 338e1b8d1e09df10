/** Programs, adaptive methods and Krylov bases: the host's side of shaders/linear/procedures. */

import adaptiveSource from "../../../../shaders/linear/procedures/adaptive.wgsl?raw";
import keptSource from "../../../../shaders/linear/procedures/kept.wgsl?raw";
import krylovSource from "../../../../shaders/linear/procedures/krylov.wgsl?raw";
import programSource from "../../../../shaders/linear/procedures/program.wgsl?raw";
import turnsSource from "../../../../shaders/linear/procedures/turns.wgsl?raw";
import type { Range } from "../../../math/job.js";
import { cellsPerMethod, type KrylovJob, type LinearJob } from "../../../math/linear/job.js";
import { LENGTHENED, STALLED } from "../../../math/linear/krylov/adaptive.js";
import { blurIn, noiseIn } from "../../../math/linear/krylov/exhaustion.js";
import { type Adaptive, degreeOf } from "../../../math/linear/procedure.js";
import type { Program } from "../../../math/linear/rules/program.js";
import type { Target } from "../../../math/linear/table.js";
import { f32Program } from "../../f32-program.js";
import type { Batch } from "../batch.js";
import type { Constants } from "../pipelines.js";
import { openFrame, type Stepper } from "./frame.js";
import { dispatchLoop, paramsOf } from "./kernel.js";
import type { Route } from "./route.js";

/** The larger struct Scalars. */
const SCALARS_BYTES = 20;
/** Multiply-adds to read a kept block and use it. */
const PASS_WORK = 8;

/** A kernel for kept.wgsl. */
interface Turns {
  on: Target;
  source: string;
  constants: Constants;
  turns: number;
  /** Vectors in storage, besides x. */
  slots: number;
  /** The most in one turn: products with the operator, sums across the team, and passes over a vector. */
  cost: { products: number; sums: number; passes: number };
  ownBuffers?(batch: Batch, threads: number): Record<number, GPUBuffer>;
}

/** For a method that is not a table. */
export function openProcedure(device: GPUDevice, job: LinearJob, route: Route, index: number): Promise<Stepper> {
  const method = job.methods[index] as Program | Adaptive;
  const kernel = method.kind === "program" ? programTurns(method) : adaptiveTurns(method, job);
  return openTurns(device, job, route, kernel, index * cellsPerMethod(job.steps));
}

export function openKrylov(device: GPUDevice, sampling: LinearJob, route: Route, job: KrylovJob): Promise<Stepper> {
  const { on, steps, symmetric } = job;
  const slots = symmetric ? 2 : steps;
  const cost = { products: 1, sums: slots + 1, passes: 2 * slots + 3 };
  const kernel = {
    on,
    source: turnsSource + krylovSource,
    constants: { SYMMETRIC: symmetric },
    turns: steps,
    slots,
    cost,
  };
  return openTurns(device, sampling, route, kernel, 0);
}

function adaptiveTurns(method: Adaptive, { steps }: LinearJob): Turns {
  const { on, minimise, keepsAll, period, mayBeSingular } = method;
  const moves = degreeOf(method, steps);
  const directions = keepsAll ? moves : 2;
  return {
    on,
    source: turnsSource + adaptiveSource,
    constants: {
      ENERGY: minimise === "energy",
      KEEPS_ALL: keepsAll,
      PERIOD: period,
      STALLED,
      LENGTHENED,
      BLUR: mayBeSingular ? blurIn("f32") : 0,
    },
    turns: moves + 1,
    slots: 2 * directions,
    cost: { products: 2, sums: 2 * directions + 8, passes: 6 * directions + 15 },
  };
}

function programTurns(program: Program): Turns {
  const { words, turns, mostTerms } = f32Program(program);
  const { on, mode, vectors } = program;
  return {
    on,
    source: programSource,
    constants: { VECTORS: Math.min(vectors, 9), MIXED: mode === "mixed", PLAYERS: mode === "players" },
    turns,
    slots: vectors - 1,
    cost: { products: 1, sums: 1, passes: mostTerms + 2 },
    ownBuffers: (batch, threads) => ({ 3: batch.upload(words), 8: batch.storage(8 * vectors * threads) }),
  };
}

async function openTurns(
  device: GPUDevice,
  job: LinearJob,
  route: Route,
  { on, source, constants, turns, slots, cost, ownBuffers }: Turns,
  firstCell: number,
): Promise<Stepper> {
  const frame = await openFrame(device, job, route, on, [keptSource, source], { ...constants, NOISE: noiseIn("f32") });
  const { pipeline, LANES, GROUP, scratchBytes } = frame;
  const keptBytes = (slots + 1) * frame.vectorBytes;
  const turnWork =
    cost.products * frame.productWork + cost.sums * frame.sumWork + cost.passes * PASS_WORK * frame.blocks;

  async function run(batch: Batch, range: Range, values: GPUBuffer, matrices?: GPUBuffer): Promise<void> {
    const { count } = range;
    const buffers: Record<number, GPUBuffer> = {
      4: batch.upload(Uint32Array.of(firstCell)),
      5: batch.storage(SCALARS_BYTES * LANES * count),
      6: values,
      7: batch.workspace(keptBytes * count),
      ...ownBuffers?.(batch, LANES * count),
    };
    if (matrices) buffers[1] = matrices;
    if (scratchBytes > 0) buffers[2] = batch.storage(scratchBytes * count);
    const loop = { turns, turnWork, copies: count, barriers: cost.products + cost.sums };
    await dispatchLoop(batch, loop, (begin, end) => ({
      pipeline,
      params: paramsOf(job, range, { begin, end, ...route.tridiagonal, rows: job.steps }),
      buffers,
      workgroups: [Math.ceil(count / GROUP)],
    }));
  }

  const bytes = Math.max(keptBytes, scratchBytes, SCALARS_BYTES * LANES);
  return { footprint: { bytes, work: turnWork, workgroups: 1 / GROUP }, lanes: LANES, run };
}
