/** G = B Bᵀ for the banded factors of `linear/reduced.ts`. Formed in f32, it would lose its small eigenvalues. */
import { STREAM } from "../../../engine/generator.js";
import type { BandedEnsemble, BidiagonalEnsemble } from "../../../linear/ensemble.js";
import type { Machine } from "../machine.js";
import { GAUSSIAN } from "../sampler.js";
import { Banded, type Loader } from "./operators.js";

/** Draws a slot's χ for each row of the four selected instances, and gives them at 4·row + lane. */
export function chiDrawer(machine: Machine, rows: number, slot: 0 | 1, degrees: number): () => Float32Array {
  const [drawn, work] = [machine.vectors(rows), machine.vectors(4 * rows)];
  let view: Float32Array | undefined;
  return () => {
    machine.kernels.drawChis(drawn, rows, slot, degrees, work);
    view ??= machine.floats(drawn, 4 * rows);
    return view;
  };
}

export function banded(machine: Machine, ensemble: BandedEnsemble, seed: number): Loader {
  const { size: rows, fullSize, samples } = ensemble;
  const operator = new Banded(machine, ensemble, { rows, bands: 2, copies: 2, reached: 2 });
  const drawers = [chiDrawer(machine, rows, 1, fullSize), chiDrawer(machine, rows, 0, samples)];
  const normals = machine.vectors(rows + 3);
  let [second, first, diagonal]: Float32Array[] = [];
  function load(instance: number, lane: number): void {
    if (lane === 0) {
      machine.kernels.selectInstances(seed, instance);
      machine.kernels.drawAcross(normals, STREAM.matrix, GAUSSIAN, 0, Math.ceil(rows / 4));
      [second, diagonal] = drawers.map((draw) => draw());
      first ??= machine.floats(normals, 4 * rows);
    }
    operator.setStart(0, 0, second[lane]);
    operator.setStart(0, 1, first[lane]);
    if (rows > 1) operator.setStart(1, 1, second[4 + lane]);
    for (let i = 0, at = lane; i < rows; i++, at += 4) {
      const [far, near, own] = [i < 2 ? 0 : second[at], i < 1 ? 0 : first[at], diagonal[at]];
      const next = i + 1 < rows ? near * second[at + 4] + own * first[at + 4] : 0;
      const afterNext = i + 2 < rows ? own * second[at + 8] : 0;
      operator.setRow(i, (far * far + near * near + own * own) / samples, next / samples, afterNext / samples);
    }
  }
  return { size: operator.size, load };
}

/** Sets the rows for a bidiagonal B whose first entry is stretched. Returns the first entry of the start. */
export function bidiagonalSetter(
  machine: Machine,
  operator: Banded,
  { size: rows, fullSize, samples }: Pick<BidiagonalEnsemble, "size" | "fullSize" | "samples">,
  seed: number,
): (first: number, lane: number, stretch: number) => number {
  const drawers = [chiDrawer(machine, rows, 1, fullSize), chiDrawer(machine, rows, 0, samples)];
  let [left, diagonal]: Float32Array[] = [];
  return (first, lane, stretch) => {
    if (lane === 0) {
      machine.kernels.selectInstances(seed, first);
      [left, diagonal] = drawers.map((draw) => draw());
    }
    for (let i = 0, at = lane; i < rows; i++, at += 4) {
      const near = i === 0 ? 0 : left[at];
      const own = i === 0 ? stretch * diagonal[at] : diagonal[at];
      operator.setRow(i, (near * near + own * own) / samples, i + 1 < rows ? (own * left[at + 4]) / samples : 0);
    }
    operator.drawFlat(seed, first + lane);
    return left[lane];
  };
}

export function bidiagonal(machine: Machine, ensemble: BidiagonalEnsemble, seed: number): Loader {
  const operator = new Banded(machine, ensemble, { rows: ensemble.size, bands: 1, copies: 1, reached: 1 });
  const setRows = bidiagonalSetter(machine, operator, ensemble, seed);
  return { size: operator.size, load: (first, lane) => operator.setStart(0, 0, setRows(first, lane, 1)) };
}
