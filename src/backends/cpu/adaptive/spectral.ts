/** Matrices that are given by their eigenvalues. Those are the reference's own, since f32 would merge close ones and lose small ones. */
import { Draws, STREAM } from "../../../engine/generator.js";
import { drawFromCloud, drawFromLine } from "../../../linear/eigenvalues.js";
import type { DiagonalEnsemble, NormalEnsemble, SpectraEnsemble } from "../../../linear/ensemble.js";
import { PRECISE_FORM } from "../kernels.js";
import type { Machine } from "../machine.js";
import { GAUSSIAN } from "../sampler.js";
import { allocateVectors, Banded, BLOCK, type Loader, padded } from "./operators.js";

/** Gives an instance's k-th eigenvalue. */
type Spectrum<Eigenvalue> = (instance: number) => (k: number) => Eigenvalue;

/** Draws one of an instance's start vectors. */
export function startDrawer(
  machine: Machine,
  seed: number,
  size: number,
): (instance: number, copy: number) => Float32Array {
  const drawn = machine.vectors(size / 4 + 4);
  let view: Float32Array | undefined;
  return (instance, copy) => {
    machine.kernels.selectInstances(seed, instance);
    machine.kernels.drawSingle(drawn, STREAM.start, GAUSSIAN, copy, size);
    view ??= machine.floats(drawn, size);
    return view;
  };
}

function fromLaw<Law, Eigenvalue>(
  draw: (law: Law, draws: Draws, k: number) => Eigenvalue,
  law: Law,
  seed: number,
): Spectrum<Eigenvalue> {
  return (instance) => {
    const draws = new Draws(seed, instance);
    return (k) => draw(law, draws, k);
  };
}

export function diagonal(
  machine: Machine,
  ensemble: DiagonalEnsemble,
  seed: number,
  spectrum = fromLaw(drawFromLine, ensemble.line, seed),
): Loader {
  return onDiagonal(machine, ensemble, seed, 1, spectrum, () => ensemble.size);
}

export function spectra(machine: Machine, ensemble: SpectraEnsemble, seed: number): Loader {
  const { size, first, ranks, values, game } = ensemble;
  const which = (instance: number): number => (instance - first) % ranks.length;
  const spectrum: Spectrum<number> = (instance) => {
    const from = size * which(instance);
    return (k) => values[from + k];
  };
  return onDiagonal(machine, ensemble, seed, game ? 2 : 1, spectrum, (instance) => ranks[which(instance)]);
}

function onDiagonal(
  machine: Machine,
  ensemble: DiagonalEnsemble | SpectraEnsemble,
  seed: number,
  copies: number,
  spectrum: Spectrum<number>,
  rankOf: (instance: number) => number,
): Loader {
  const rows = ensemble.size;
  const operator = new Banded(machine, ensemble, { rows, bands: 0, copies, reached: rows });
  const drawStart = startDrawer(machine, seed, rows);
  function load(first: number, lane: number): void {
    const [eigenvalue, rank] = [spectrum(first + lane), rankOf(first + lane)];
    for (let k = 0; k < rows; k++) operator.setRow(k, eigenvalue(k));
    for (let copy = 0; copy < copies; copy++) {
      const start = drawStart(first + lane, copy);
      for (let k = 0; k < rows; k++) operator.setStart(k, copy, k < rank ? start[k] : 0);
    }
  }
  return { size: operator.size, load };
}

export function normal(
  machine: Machine,
  { size: blocks, cloud }: NormalEnsemble,
  seed: number,
  spectrum = fromLaw(drawFromCloud, cloud, seed),
): Loader {
  const size = padded(2 * blocks);
  const address = allocateVectors(machine, size, 3);
  const [start, real, imaginary] = [0, 1, 2].map((index) => address / 8 + index * (size + BLOCK));
  machine.kernels.setPreciseOperator(PRECISE_FORM.normal, size, 8 * real, address, size);
  const drawStart = startDrawer(machine, seed, blocks);
  function load(first: number, lane: number): void {
    const { doubles } = machine;
    const eigenvalue = spectrum(first + lane);
    for (let k = 0; k < blocks; k++) {
      const [a, b] = eigenvalue(k);
      doubles[real + 2 * k] = doubles[real + 2 * k + 1] = a;
      doubles[imaginary + 2 * k] = b;
      doubles[imaginary + 2 * k + 1] = -b;
    }
    for (let copy = 0; copy < 2; copy++) {
      const drawn = drawStart(first + lane, copy);
      for (let k = 0; k < blocks; k++) doubles[start + 2 * k + copy] = drawn[k];
    }
  }
  return { size, load };
}
