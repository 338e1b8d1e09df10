/** The samplers of the reduced engine; `linear/reduced.ts` defines their matrices. */
import type { BandedEnsemble, BidiagonalEnsemble, HessenbergEnsemble } from "../../linear/ensemble.js";
import { allocateChain, type Chain } from "./chains.js";
import { FORM, WORK } from "./kernels.js";
import type { Machine } from "./machine.js";
import type { Sampler } from "./sampler.js";

/** Beyond this a chain, which grows by a link at every step, costs more than the bands. */
const CHAIN_UNTIL_STEPS_PER_ROW = 2;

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
  const asChain = steps <= CHAIN_UNTIL_STEPS_PER_ROW * fullSize;
  const chain = machine.vectors(asChain ? 2 * links : 0);
  const work = machine.vectors(WORK * Math.max(length, asChain ? links + 1 : 0));
  if (asChain) {
    kernels.setOperator(FORM.chain, links, chain, machine.store(new Float32Array(4 * links).fill(1, 0, 4)), work, 2);
  } else {
    kernels.setOperator(FORM.banded, length, bands, start, work, 4);
  }
  function sample(first: number): void {
    kernels.selectInstances(seed, first);
    kernels.drawBands(bands, start, size, fullSize, samples, work);
    if (asChain) kernels.unband(bands, start, size, chain, links, work, false);
  }
  return { single: false, sample };
}

export function bidiagonal(machine: Machine, { size, fullSize, samples }: BidiagonalEnsemble, seed: number): Chain {
  const { kernels } = machine;
  const { links, start, work } = allocateChain(machine, size);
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
  kernels.setOperator(FORM.hessenberg, stride, matrix, start, work, startLength + 1);
  function sample(instance: number): void {
    kernels.selectInstances(seed, instance);
    kernels.drawHessenberg(matrix, size, fullSize, radius / Math.sqrt(fullSize), work);
  }
  return { single: true, sample, matrix, start };
}
