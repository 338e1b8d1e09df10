import type { Pausable } from "../../base/pause.js";
import { type Instance, sampleInstance, spaceFor } from "../../math/linear/ensembles/instance.js";
import { type Curves, iterate } from "../../math/linear/iterate.js";
import { type KrylovJob, type LinearJob, NEVER, type PlantedJob } from "../../math/linear/job.js";
import { adapt } from "../../math/linear/krylov/adaptive.js";
import { krylovColumns } from "../../math/linear/krylov/arnoldi.js";
import type { Procedure } from "../../math/linear/procedure.js";
import type { Space } from "../../math/linear/space.js";
import { samplePlanted } from "../../math/linear/tails/instance.js";
import { logRatio, squareRoot, toNumber, type Wide } from "../../math/statistics/wide.js";

/** The cells of one instance. */
export function* linearCells(job: LinearJob, index: number): Pausable<Wide[]> {
  return yield* cellsOn(yield* sampleInstance(job.ensemble, job.seed, index), job);
}

export function* plantedCells(job: PlantedJob, index: number): Pausable<{ cells: Wide[]; weight: Wide }> {
  const { instance, weight } = yield* samplePlanted(job, index);
  return { cells: yield* cellsOn(instance, job), weight };
}

export function curvesOn(space: Space, method: Procedure, steps: number): Pausable<Curves> {
  return method.kind === "adaptive" ? adapt(space, method, steps) : iterate(space, method, steps);
}

function* cellsOn(instance: Instance, job: LinearJob): Pausable<Wide[]> {
  const cells: Wide[] = [];
  for (const method of job.methods) {
    const { dist2, residual2 } = yield* curvesOn(yield* spaceFor(instance, method), method, job.steps);
    const halted = dist2.findIndex((value) => isWithin(squareRoot(value), job.tolerance));
    for (const [t, value] of dist2.entries()) cells.push(value, residual2[t]);
    cells.push({ value: halted < 0 ? NEVER : halted, exponent: 0 });
  }
  for (const [a, b] of job.pairs) cells.push({ value: logRatio(cells[a], cells[b]), exponent: 0 });
  return cells;
}

export function* krylovCells({ ensemble, seed, on, steps, symmetric }: KrylovJob, index: number): Pausable<Wide[]> {
  const { start, evaluate } = (yield* sampleInstance(ensemble, seed, index)).space(on);
  return Array.from(yield* krylovColumns(evaluate, start, steps, symmetric), (value) => ({ value, exponent: 0 }));
}

function isWithin(dist: Wide, tolerance: number): boolean {
  const plain = toNumber(dist);
  return plain === null ? dist.exponent < 0 : plain <= tolerance;
}
