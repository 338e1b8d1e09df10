/** The samplers of matrices that are given by their eigenvalues. */

import type { Cloud, DiagonalEnsemble, NormalEnsemble, SpectraEnsemble } from "../../math/linear/ensembles/ensemble.js";
import { STREAM } from "../../math/random/generator.js";
import { FORM, WORK } from "./kernels.js";
import { type Machine, VECTOR } from "./machine.js";
import { GAUSSIAN, type Sampler } from "./sampler.js";
import type { Tridiagonal } from "./tridiagonal.js";
import { allocateTridiagonal, LINK, tridiagonalAs } from "./tridiagonal.js";

export function drawStarts({ kernels }: Machine, start: number, size: number, copies: number): void {
  for (let copy = 0; copy < copies; copy++) {
    kernels.drawAcross(start + VECTOR * size * copy, STREAM.start, GAUSSIAN, copy, Math.ceil(size / 4));
  }
}

function listDrawer(machine: Machine, values: Float64Array, into: number, stride: number, size: number): () => void {
  const list = machine.store(new Float32Array(values));
  return () => machine.kernels.drawListed(into, stride, size, list, values.length);
}

function cloudDrawers(machine: Machine, cloud: Cloud, size: number, re: number, im: number): (() => void)[] {
  if (cloud.kind === "ellipse")
    return [(): void => machine.kernels.drawEllipse(re, im, size, cloud.a, cloud.b, cloud.filled)];
  return [listDrawer(machine, cloud.re, re, VECTOR, size), listDrawer(machine, cloud.im, im, VECTOR, size)];
}

export function lineDrawer(
  machine: Machine,
  { size, line }: Omit<DiagonalEnsemble, "form">,
  links: number,
  work: number,
): () => void {
  const { kernels } = machine;
  if (line.kind === "list") return listDrawer(machine, line.values, links, LINK, size);
  if (line.kind === "exponential") return () => kernels.drawExponential(links, size);
  if (line.kind === "uniform") return () => kernels.drawUniform(links, size, line.min, line.max - line.min);
  return () => kernels.drawBeta(links, size, line.min, line.max - line.min, line.a, line.b, work);
}

export function normal(machine: Machine, { size, cloud }: NormalEnsemble, seed: number): Sampler {
  const { kernels } = machine;
  const eigenvalues = machine.vectors(2 * size);
  const start = machine.vectors(2 * size + 4);
  const drawers = cloudDrawers(machine, cloud, size, eigenvalues, eigenvalues + VECTOR * size);
  machine.setOperator(FORM.normal, 2 * size, eigenvalues, start, machine.vectors(WORK * (2 * size + 1)), 2 * size);
  function sample(first: number): void {
    kernels.selectInstances(seed, first);
    for (const draw of drawers) draw();
    drawStarts(machine, start, size, 2);
  }
  return { single: false, sample };
}

export function diagonal(machine: Machine, ensemble: DiagonalEnsemble, seed: number): Sampler {
  const { size } = ensemble;
  const { links, start, work } = allocateTridiagonal(machine, size);
  const draw = lineDrawer(machine, ensemble, links, work);
  function sample(first: number): void {
    machine.kernels.selectInstances(seed, first);
    draw();
    drawStarts(machine, start, size, 1);
  }
  return tridiagonalAs("symmetric", machine, { links, start, work, length: size, reach: size, sample });
}

export function spectra(machine: Machine, ensemble: SpectraEnsemble, seed: number): Sampler {
  return tridiagonalAs(
    ensemble.game ? "tridiagonal" : "symmetric",
    machine,
    spectraTridiagonal(machine, ensemble, seed),
  );
}

export function spectraTridiagonal(machine: Machine, ensemble: SpectraEnsemble, seed: number): Tridiagonal {
  const { size, ranks, values, game } = ensemble;
  const length = (game ? 2 : 1) * size;
  const { links, start, work } = allocateTridiagonal(machine, length);
  function sample(first: number, count: number): void {
    machine.kernels.selectInstances(seed, first);
    drawStarts(machine, start, size, length / size);
    const entries = new Float32Array(machine.buffer, links, 8 * length);
    const starts = new Float32Array(machine.buffer, start, 4 * length);
    for (let lane = 0; lane < count; lane++) {
      const which = (first + lane - ensemble.first) % ranks.length;
      for (let from = 0; from < length; from += size) {
        for (let k = 0; k < size; k++) entries[8 * (from + k) + lane] = values[which * size + k];
        for (let k = ranks[which]; k < size; k++) starts[4 * (from + k) + lane] = 0;
      }
    }
  }
  return { links, start, work, length, reach: length, sample };
}
