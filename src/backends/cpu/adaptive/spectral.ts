/** Matrices that are given by their eigenvalues. Those are worked out in f64, since f32 would merge close ones and lose small ones. */
import { betaDegrees, pointOfCloud, pointOfLine } from "../../../math/linear/ensembles/eigenvalues.js";
import type { DiagonalEnsemble, NormalEnsemble, SpectraEnsemble } from "../../../math/linear/ensembles/ensemble.js";
import { PRECISE_FORM } from "../kernels.js";
import type { Machine } from "../machine.js";
import { chiDrawer, startDrawer, wordDrawer } from "./draws.js";
import { allocateVectors, Banded, BLOCK, type Loader, padded } from "./operators.js";

/** Gives the k-th eigenvalue of an instance. It is called as a loader is. */
type Spectrum<Eigenvalue> = (first: number, lane: number) => (k: number) => Eigenvalue;

function onLine(machine: Machine, { size, line }: DiagonalEnsemble, seed: number): Spectrum<number> {
  const drawWords = wordDrawer(machine, size);
  const degrees = line.kind === "beta" ? betaDegrees(line) : [];
  const chiDrawers = degrees.map((each, slot) => chiDrawer(machine, size, slot, each, 0));
  let words: Uint32Array;
  let chis: Float32Array[];
  return (first, lane) => {
    if (lane === 0) {
      machine.kernels.selectInstances(seed, first);
      [words, chis] = [drawWords(), chiDrawers.map((draw) => draw())];
    }
    return (k) => {
      const ratio = chis.length > 0 ? chis[1][4 * k + lane] / chis[0][4 * k + lane] : 1;
      return pointOfLine(line, words[16 * k + lane], words[16 * k + 4 + lane], ratio);
    };
  };
}

function inPlane(machine: Machine, { size, cloud }: NormalEnsemble, seed: number): Spectrum<[number, number]> {
  const drawWords = wordDrawer(machine, size);
  let words: Uint32Array;
  return (first, lane) => {
    if (lane === 0) {
      machine.kernels.selectInstances(seed, first);
      words = drawWords();
    }
    return (k) => pointOfCloud(cloud, words[16 * k + lane], words[16 * k + 4 + lane]);
  };
}

export function diagonal(
  machine: Machine,
  ensemble: DiagonalEnsemble,
  seed: number,
  spectrum = onLine(machine, ensemble, seed),
): Loader {
  return onDiagonal(machine, ensemble, seed, 1, spectrum, () => ensemble.size);
}

export function spectra(machine: Machine, ensemble: SpectraEnsemble, seed: number): Loader {
  const { size, first, ranks, values, game } = ensemble;
  const which = (instance: number): number => (instance - first) % ranks.length;
  const spectrum: Spectrum<number> = (instance, lane) => {
    const from = size * which(instance + lane);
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
  const drawStart = startDrawer(machine, rows);
  function load(first: number, lane: number): void {
    const [eigenvalue, rank] = [spectrum(first, lane), rankOf(first + lane)];
    for (let k = 0; k < rows; k++) operator.setRow(k, eigenvalue(k));
    machine.kernels.selectInstances(seed, first + lane);
    for (let copy = 0; copy < copies; copy++) {
      const start = drawStart(copy);
      for (let k = 0; k < rows; k++) operator.setStart(k, copy, k < rank ? start[k] : 0);
    }
  }
  return { size: operator.size, load };
}

export function normal(
  machine: Machine,
  ensemble: NormalEnsemble,
  seed: number,
  spectrum = inPlane(machine, ensemble, seed),
): Loader {
  const blocks = ensemble.size;
  const size = padded(2 * blocks);
  const address = allocateVectors(machine, size, 3);
  const [start, real, imaginary] = [0, 1, 2].map((index) => address / 8 + index * (size + BLOCK));
  machine.kernels.setPreciseOperator(PRECISE_FORM.normal, size, 8 * real, address, size);
  const drawStart = startDrawer(machine, blocks);
  function load(first: number, lane: number): void {
    const { doubles } = machine;
    const eigenvalue = spectrum(first, lane);
    for (let k = 0; k < blocks; k++) {
      const [a, b] = eigenvalue(k);
      doubles[real + 2 * k] = doubles[real + 2 * k + 1] = a;
      doubles[imaginary + 2 * k] = b;
      doubles[imaginary + 2 * k + 1] = -b;
    }
    machine.kernels.selectInstances(seed, first + lane);
    for (let copy = 0; copy < 2; copy++) {
      const drawn = drawStart(copy);
      for (let k = 0; k < blocks; k++) doubles[start + 2 * k + copy] = drawn[k];
    }
  }
  return { size, load };
}
