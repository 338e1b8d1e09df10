/** G = XᵀX for a sampled X, made tridiagonal in f64 by the routes of `../gram.ts`. */

import type { GramEnsemble } from "../../../math/linear/job.js";
import { noiseIn } from "../../../math/linear/krylov/exhaustion.js";
import { STREAM } from "../../../math/random/generator.js";
import { type Factor, gramVectors, PANEL_ROWS, plainFactor, startsOf, suitsLanczos } from "../gram.js";
import { WORK } from "../kernels.js";
import { type Machine, VECTOR } from "../machine.js";
import { GAUSSIAN, selectEntries } from "../sampler.js";
import { rowDrawer, startDrawer } from "./draws.js";
import { Banded, type Loader, padded } from "./operators.js";

export function gram(machine: Machine, ensemble: GramEnsemble, seed: number, steps: number, seen: number): Loader {
  if (suitsLanczos(ensemble, steps)) return lanczos(machine, ensemble, seed, Math.min(seen, ensemble.size));
  return householder(machine, ensemble, seed, plainFactor(machine, ensemble));
}

/** A SIMD vector holds two instances, so each half of the four has a Gram matrix of its own. */
export function householder(machine: Machine, ensemble: GramEnsemble, seed: number, factor: Factor): Loader {
  const { kernels } = machine;
  const { size, samples } = ensemble;
  const { starts: copies, scale, drawRows } = factor;
  const operator = new Banded(machine, ensemble, { rows: size, bands: 1, copies, reached: size });
  const blocks = Math.ceil(size / 4);
  const [drawn, panel] = [0, 1].map(() => machine.vectors(4 * blocks * PANEL_ROWS));
  const grams = [0, 1].map(() => machine.vectors(gramVectors(blocks)));
  const [links, start, work] = [2 * copies, copies, WORK].map((count) => machine.vectors(count * (size + 1)));

  function addGrams(): void {
    for (let row = 0; row < samples; row += PANEL_ROWS) {
      const rows = Math.min(PANEL_ROWS, samples - row);
      drawRows(drawn, row, rows);
      for (const [half, sum] of grams.entries()) {
        kernels.widen(panel, drawn + 8 * half, 4 * blocks * rows, VECTOR, 1);
        kernels.addGram(sum, panel, blocks, rows, row === 0, true);
      }
    }
  }
  function reduce(half: number): void {
    for (let copy = 0; copy < copies; copy++) {
      kernels.drawAcross(drawn, STREAM.start, GAUSSIAN, copy, blocks);
      kernels.widen(start + VECTOR * size * copy, drawn + 8 * half, size, VECTOR, 1);
    }
    kernels.tridiagonalise(grams[half], size, scale, links, start, copies, work, true);
  }
  function load(first: number, lane: number): void {
    kernels.selectInstances(seed, first);
    if (lane === 0) addGrams();
    if (lane % 2 === 0) reduce(lane / 2);
    const { doubles } = machine;
    operator.setTridiagonal(links / 8 + (lane % 2), 2);
    for (let i = 0; i < size; i++) {
      for (let copy = 0; copy < copies; copy++)
        operator.setStart(i, copy, doubles[(start + VECTOR * (size * copy + i)) / 8 + (lane % 2)]);
    }
    operator.drawFlat(seed, first + lane);
  }
  return { size: operator.size, load };
}

function lanczos(machine: Machine, ensemble: GramEnsemble, seed: number, links: number): Loader {
  const { size, samples, entries } = ensemble;
  const [rows, columns, copies] = [padded(samples), padded(size), startsOf(ensemble)];
  const operator = new Banded(machine, ensemble, { rows: links, bands: 1, copies: 1, reached: 1 });
  const [matrix, basis, tridiagonal] = [rows * columns, (links + 1) * copies * columns, 2 * links].map((count) =>
    machine.allocate(8 * count),
  );
  const drawRow = rowDrawer(machine, selectEntries(machine, entries), size, 1 / Math.sqrt(samples));
  const drawStart = startDrawer(machine, size);
  function load(first: number, lane: number): void {
    const { doubles, kernels } = machine;
    kernels.selectInstances(seed, first + lane);
    for (let copy = 0; copy < copies; copy++) doubles.set(drawStart(copy), basis / 8 + columns * copy);
    for (let row = 0; row < samples; row++) drawRow(row, matrix + 8 * columns * row);
    operator.setStart(
      0,
      0,
      kernels.preciseLanczos(matrix, rows, columns, copies, basis, tridiagonal, links, noiseIn("f64")),
    );
    operator.setTridiagonal(tridiagonal / 8, 1);
    operator.drawFlat(seed, first + lane);
  }
  return { size: operator.size, load };
}
