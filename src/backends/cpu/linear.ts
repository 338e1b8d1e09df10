/** `estimate` and `fit` on the CPU: makes the operators of four instances, then runs every method on them. */

import { reachOf } from "../../math/linear/ensembles/reach.js";
import { cellsPerMethod, type KrylovJob, type LinearJob } from "../../math/linear/job.js";
import { noiseIn } from "../../math/linear/krylov/exhaustion.js";
import { squaredTolerance } from "../f32-table.js";
import { adaptiveKernel } from "./adaptive/kernel.js";
import { type BlockKernel, placeOf } from "./block.js";
import { sampler } from "./ensembles.js";
import type { Machine } from "./machine.js";
import { readyTables } from "./procedures.js";
import type { Sampler } from "./sampler.js";

export function linearKernel(machine: Machine, job: LinearJob, cellStride: number): BlockKernel {
  const tables = job.methods.filter(({ kind }) => kind !== "adaptive");
  const instances =
    tables.length > 0
      ? sampler(
          machine,
          job,
          tables.map((method) => reachOf(method, job.steps)),
        )
      : undefined;
  return methodsKernel(machine, job, instances, cellStride);
}

/** @param instances For the tables. The adaptive methods make their own operators. */
export function methodsKernel(
  machine: Machine,
  job: LinearJob,
  instances: Sampler | undefined,
  cellStride: number,
): BlockKernel {
  const { kernels } = machine;
  const { steps, pairs } = job;
  const { mantissa, exponent } = squaredTolerance(job.tolerance);
  kernels.setCellStride(cellStride);
  kernels.setTolerance(mantissa, exponent);
  const runTables = instances && onEach(instances, readyTables(machine, job, cellStride * cellsPerMethod(steps)));
  const adapts = job.methods.some(({ kind }) => kind === "adaptive");
  const runAdaptive = adapts ? adaptiveKernel(machine, job, cellStride) : undefined;
  return (first, count, output) => {
    runTables?.(first, count, output);
    runAdaptive?.(first, count, output);
    const at = (cell: number): number => output + cell * cellStride;
    for (const [index, [a, b]] of pairs.entries()) {
      kernels.fillPair(at(a), at(b), at(job.cells - pairs.length + index), Math.ceil(count / 4));
    }
  };
}

export function krylovKernel(machine: Machine, job: KrylovJob, cellStride: number): BlockKernel {
  const { kernels } = machine;
  const { on, steps, symmetric } = job;
  const onHamiltonian = on === "hamiltonian";
  kernels.setCellStride(cellStride);
  const instances = sampler(machine, job, [{ on, degree: steps }]);
  const states = machine.allocate((symmetric ? 3 : steps + 1) * kernels.stateBytes(onHamiltonian));
  return onEach(instances, (output) =>
    kernels.runKrylov(steps, onHamiltonian, symmetric, noiseIn("f32"), states, output),
  );
}

function onEach({ single, sample }: Sampler, run: (output: number) => void): BlockKernel {
  const lanes = single ? 1 : 4;
  return (first, count, output) => {
    for (let i = 0; i < count; i += lanes) {
      sample(first + i, Math.min(lanes, count - i));
      run(output + placeOf(i));
    }
  };
}
