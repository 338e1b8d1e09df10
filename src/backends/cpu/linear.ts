/** `estimate` and `fit` on the CPU: makes the operators of four instances, then runs every method on them. */
import type { Reach } from "../../linear/engine.js";
import { cellsPerMethod, type KrylovJob, type LinearJob } from "../../linear/job.js";
import { degreeOf } from "../../linear/procedure.js";
import { squaredTolerance } from "../f32-table.js";
import { type BlockKernel, placeOf } from "./block.js";
import { sampler } from "./ensembles.js";
import type { Machine } from "./machine.js";
import { readyMethods } from "./procedures.js";
import type { Sampler } from "./sampler.js";

export function reachesOf({ methods, steps }: LinearJob): Reach[] {
  return methods.map((method) => ({ on: method.on, degree: degreeOf(method, steps) }));
}

export function linearKernel(machine: Machine, job: LinearJob, cellStride: number): BlockKernel {
  return methodsKernel(machine, job, sampler(machine, job, reachesOf(job)), cellStride);
}

export function methodsKernel(machine: Machine, job: LinearJob, instances: Sampler, cellStride: number): BlockKernel {
  const { kernels } = machine;
  const { steps, pairs } = job;
  const { mantissa, exponent } = squaredTolerance(job.tolerance);
  kernels.setCellStride(cellStride);
  kernels.setTolerance(mantissa, exponent);
  const runs = readyMethods(machine, job);
  const methodStride = cellStride * cellsPerMethod(steps);
  const runMethods = onEach(instances, (output) => {
    for (let index = 0; index < runs.length; index++) runs[index](output + index * methodStride);
  });
  return (first, count, output) => {
    runMethods(first, count, output);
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
  return onEach(instances, (output) => kernels.runKrylov(steps, onHamiltonian, symmetric, states, output));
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
