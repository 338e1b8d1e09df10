import { logRatio, squareRoot, toNumber, type Wide } from "../../engine/wide.js";
import { adapt } from "../../linear/adaptive.js";
import { type Instance, sampleInstance } from "../../linear/instance.js";
import { iterate } from "../../linear/iterate.js";
import { type KrylovJob, type LinearJob, NEVER, type PlantedJob } from "../../linear/job.js";
import { krylovColumns } from "../../linear/krylov.js";
import { samplePlanted } from "../../linear/tails/instance.js";
import { withoutPauses } from "../../pause.js";

/** The cells of one instance. */
export function linearCells(job: LinearJob, index: number): Wide[] {
  return cellsOn(sampleInstance(job.ensemble, job.seed, index), job);
}

export function plantedCells(job: PlantedJob, index: number): { cells: Wide[]; weight: Wide } {
  const { instance, weight } = samplePlanted(job, index);
  return { cells: cellsOn(instance, job), weight };
}

function cellsOn(instance: Instance, job: LinearJob): Wide[] {
  const cells = job.methods.flatMap((method) => {
    const space = instance.space(method.on);
    const { dist2, residual2 } = withoutPauses(
      method.kind === "adaptive" ? adapt(space, method, job.steps) : iterate(space, method),
    );
    const halted = dist2.findIndex((value) => isWithin(squareRoot(value), job.tolerance));
    return [...dist2.flatMap((value, t) => [value, residual2[t]]), { value: halted < 0 ? NEVER : halted, exponent: 0 }];
  });
  return [...cells, ...job.pairs.map(([a, b]) => ({ value: logRatio(cells[a], cells[b]), exponent: 0 }))];
}

export function krylovCells({ ensemble, seed, on, steps, symmetric }: KrylovJob, index: number): Wide[] {
  const { start, evaluate } = sampleInstance(ensemble, seed, index).space(on);
  return Array.from(withoutPauses(krylovColumns(evaluate, start, steps, symmetric)), (value) => ({
    value,
    exponent: 0,
  }));
}

function isWithin(dist: Wide, tolerance: number): boolean {
  const plain = toNumber(dist);
  return plain === null ? dist.exponent < 0 : plain <= tolerance;
}
