/** G = XᵀX for a sampled X, as a tridiagonal. A game has two start vectors, and least squares one. */

import type { GramEnsemble } from "../../math/linear/job.js";
import { STREAM } from "../../math/random/generator.js";
import { type Machine, VECTOR } from "./machine.js";
import { GAUSSIAN, selectEntries } from "./sampler.js";
import { allocateTridiagonal, LINK, type Tridiagonal } from "./tridiagonal.js";

/** Rows of X that are sampled and added to the Gram matrix at a time. */
export const PANEL_ROWS = 64;
/** Below this, Lanczos wastes its SIMD lanes on short rows. */
const LANCZOS_FROM_SIZE = 48;

/** `seen` is the number of links that the methods see of a tridiagonal that starts at its first. */
export function gramTridiagonal(
  machine: Machine,
  ensemble: GramEnsemble,
  seed: number,
  steps: number,
  seen: number,
): Tridiagonal {
  if (suitsLanczos(ensemble, steps)) return lanczos(machine, ensemble, seed, seen);
  return householder(machine, ensemble, seed, plainFactor(machine, ensemble));
}

export const startsOf = ({ form }: GramEnsemble): number => (form === "game" ? 2 : 1);

/** Compares multiply-adds, since both routes run near the processor's peak. */
export function suitsLanczos(ensemble: GramEnsemble, steps: number): boolean {
  const { size, samples } = ensemble;
  const gramAndHouseholder = (samples * size ** 2) / 2 + (2 * size ** 3) / 3;
  return size > LANCZOS_FROM_SIZE && 2 * startsOf(ensemble) * samples * size * steps < gramAndHouseholder;
}

/** Writes rows of X into a panel, as `addGram` reads them. */
type DrawRows = (panel: number, firstRow: number, rows: number) => void;

/** The X of G = scale·XᵀX, and the number of start vectors. */
export interface Factor {
  drawRows: DrawRows;
  scale: number;
  starts: number;
}

export function plainFactor(machine: Machine, ensemble: GramEnsemble): Factor {
  const drawRows = drawPlainRows(machine, selectEntries(machine, ensemble.entries), ensemble.size);
  return { drawRows, scale: 1 / ensemble.samples, starts: startsOf(ensemble) };
}

/** The SIMD vectors in the lower half of a Gram matrix with this many blocks of four columns. */
export const gramVectors = (blocks: number): number => 8 * blocks * (blocks + 1);

export function drawPlainRows({ kernels }: Machine, variate: number, size: number): DrawRows {
  return (panel, firstRow, rows) => {
    for (let block = 0; 4 * block < size; block++)
      kernels.drawDown(panel + 4 * VECTOR * rows * block, STREAM.matrix, variate, firstRow, rows, block);
  };
}

/** A game's two start vectors lie on one tridiagonal, with no link between their halves. */
export function householder(
  machine: Machine,
  { size, samples }: GramEnsemble,
  seed: number,
  { drawRows, scale, starts }: Factor,
): Tridiagonal {
  const { kernels } = machine;
  const blocks = Math.ceil(size / 4);
  const panel = machine.vectors(4 * blocks * PANEL_ROWS);
  const gram = machine.vectors(gramVectors(blocks));
  const { links, start, work } = allocateTridiagonal(machine, 2 * size);
  function sample(first: number): void {
    kernels.selectInstances(seed, first);
    for (let row = 0; row < samples; row += PANEL_ROWS) {
      const rows = Math.min(PANEL_ROWS, samples - row);
      drawRows(panel, row, rows);
      kernels.addGram(gram, panel, blocks, rows, row === 0, false);
    }
    for (let copy = 0; copy < starts; copy++) {
      kernels.drawAcross(start + VECTOR * size * copy, STREAM.start, GAUSSIAN, copy, blocks);
    }
    kernels.tridiagonalise(gram, size, scale, links, start, starts, work, false);
  }
  return { links, start, work, length: starts * size, reach: (starts - 1) * size + 2, sample };
}

/** On X itself, one instance at a time. */
function lanczos(machine: Machine, ensemble: GramEnsemble, seed: number, length: number): Tridiagonal {
  const { kernels } = machine;
  const { size, samples } = ensemble;
  const starts = startsOf(ensemble);
  const variate = selectEntries(machine, ensemble.entries);
  const stride = Math.ceil(size / 4);
  const rows = 4 * Math.ceil(samples / 4);
  const matrix = machine.vectors(rows * stride);
  const vectors = machine.vectors(6 * stride + 4);
  const { links, start, work } = allocateTridiagonal(machine, length);
  function sample(first: number, count: number): void {
    const norms = new Float32Array(machine.buffer, start, 4);
    for (let lane = 0; lane < count; lane++) {
      kernels.selectInstances(seed, first + lane);
      for (let row = 0; row < samples; row += 4) {
        kernels.drawPanel(matrix + VECTOR * stride * row, STREAM.matrix, variate, row, samples - row, size);
      }
      new Float32Array(machine.buffer, vectors + 3 * VECTOR * stride, 4 * stride).fill(0);
      for (let copy = 0; copy < starts; copy++) {
        kernels.drawSingle(vectors + VECTOR * stride * (2 + copy), STREAM.start, GAUSSIAN, copy, size);
      }
      norms[lane] = kernels.lanczosStart(vectors, stride);
      for (let link = 0; link < length; link++) {
        const at = links + LINK * link + 4 * lane;
        kernels.lanczosStep(matrix, rows, stride, 1 / samples, vectors, at, link, starts === 2);
      }
    }
  }
  return { links, start, work, length, reach: 2, sample };
}
