/** The samplers of the reduced engine; `linear/ensembles/reduced.ts` defines their matrices. */
import type { BandedEnsemble, BidiagonalEnsemble, HessenbergEnsemble } from "../../math/linear/ensembles/ensemble.js";
import { FORM, WORK } from "./kernels.js";
import type { Machine } from "./machine.js";
import type { Sampler } from "./sampler.js";
import { allocateTridiagonal, type Tridiagonal } from "./tridiagonal.js";

/** Beyond this a tridiagonal, which grows by a link at every step, costs more than the bands. */
const TRIDIAGONAL_UNTIL_STEPS_PER_ROW = 2;

export function banded(
  machine: Machine,
  { size, fullSize, samples }: BandedEnsemble,
  seed: number,
  steps: number,
  links: number,
): Sampler {
  const { kernels } = machine;
  const length = 2 * (size + 2);
  const bands = machine.vectors(3 * size);
  const start = machine.vectors(length);
  const asTridiagonal = steps <= TRIDIAGONAL_UNTIL_STEPS_PER_ROW * fullSize;
  const tridiagonal = machine.vectors(asTridiagonal ? 2 * links : 0);
  const work = machine.vectors(WORK * Math.max(length, asTridiagonal ? links + 1 : 0));
  if (asTridiagonal) {
    machine.setOperator(
      FORM.tridiagonal,
      links,
      tridiagonal,
      machine.store(new Float32Array(4 * links).fill(1, 0, 4)),
      work,
      2,
    );
  } else {
    machine.setOperator(FORM.banded, length, bands, start, work, 4);
  }
  function sample(first: number): void {
    kernels.selectInstances(seed, first);
    kernels.drawBands(bands, start, size, fullSize, samples, work);
    if (asTridiagonal) kernels.unband(bands, start, size, tridiagonal, links, work, false);
  }
  return { single: false, sample };
}

export function bidiagonal(
  machine: Machine,
  { size, fullSize, samples }: BidiagonalEnsemble,
  seed: number,
): Tridiagonal {
  const { kernels } = machine;
  const { links, start, work } = allocateTridiagonal(machine, size);
  function sample(first: number): void {
    kernels.selectInstances(seed, first);
    kernels.drawBidiagonal(links, start, size, fullSize, samples, work);
  }
  return { links, start, work, length: size, reach: 2, sample };
}

/** The start is e₁, and may be changed in its first `startLength` entries. */
export function hessenberg(
  machine: Machine,
  { size, fullSize, radius }: HessenbergEnsemble,
  seed: number,
  { startLength = 1 } = {},
): Sampler & { matrix: number; start: number } {
  const { kernels } = machine;
  const stride = Math.ceil(size / 4);
  const matrix = machine.vectors(4 * stride * stride);
  const start = machine.store(new Float32Array(4 * stride).fill(1, 0, 1));
  const work = machine.vectors(Math.max(WORK * (stride + 1), 4 * size));
  machine.setOperator(FORM.hessenberg, stride, matrix, start, work, startLength + 1);
  function sample(instance: number): void {
    kernels.selectInstances(seed, instance);
    kernels.drawHessenberg(matrix, size, fullSize, radius / Math.sqrt(fullSize), work);
  }
  return { single: true, sample, matrix, start };
}
