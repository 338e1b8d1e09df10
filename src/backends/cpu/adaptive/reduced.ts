/** G = B Bᵀ for the banded factors of `linear/ensembles/reduced.ts`. Formed in f32, it would lose its small eigenvalues. */
import type { BandedEnsemble, BidiagonalEnsemble } from "../../../math/linear/ensembles/ensemble.js";
import type { Machine } from "../machine.js";
import { chiDrawer, normalDrawer } from "./draws.js";
import { Banded, type Loader } from "./operators.js";

/**
 * Up to this many steps for each row, Lanczos makes the bands a tridiagonal, on which a step is four times cheaper. Rounding
 * then finds an eigenvalue twice, as it does on a game's two copies; a longer tridiagonal would find it more often than that.
 */
const TRIDIAGONAL_UNTIL_STEPS_PER_ROW = 0.5;

type Rows = Pick<Banded, "setRow" | "setStart">;

export function banded(machine: Machine, ensemble: BandedEnsemble, seed: number, steps: number, links: number): Loader {
  const setBands = bandSetter(machine, ensemble, seed);
  if (steps <= TRIDIAGONAL_UNTIL_STEPS_PER_ROW * ensemble.fullSize) return unbanded(machine, ensemble, links, setBands);
  const operator = new Banded(machine, ensemble, { rows: ensemble.size, bands: 2, copies: 2, reached: 2 });
  return { size: operator.size, load: (first, lane) => setBands(first, lane, operator) };
}

type BandSetter = (first: number, lane: number, into: Rows) => void;

function bandSetter(machine: Machine, { size: rows, fullSize, samples }: BandedEnsemble, seed: number): BandSetter {
  const drawers = [
    chiDrawer(machine, rows, 1, fullSize),
    normalDrawer(machine, rows),
    chiDrawer(machine, rows, 0, samples),
  ];
  let drawn: Float32Array[];
  return (instance, lane, into) => {
    if (lane === 0) {
      machine.kernels.selectInstances(seed, instance);
      drawn = drawers.map((draw) => draw());
    }
    const [second, first, diagonal] = drawn;
    into.setStart(0, 0, second[lane]);
    into.setStart(0, 1, first[lane]);
    if (rows > 1) into.setStart(1, 1, second[4 + lane]);
    for (let i = 0, at = lane; i < rows; i++, at += 4) {
      const far = i < 2 ? 0 : second[at];
      const near = i < 1 ? 0 : first[at];
      const own = diagonal[at];
      const next = i + 1 < rows ? near * second[at + 4] + own * first[at + 4] : 0;
      const afterNext = i + 2 < rows ? own * second[at + 8] : 0;
      into.setRow(i, (far * far + near * near + own * own) / samples, next / samples, afterNext / samples);
    }
  };
}

/** `unband` takes two instances at a time, each in its half of a SIMD vector. */
function unbanded(machine: Machine, ensemble: BandedEnsemble, links: number, setBands: BandSetter): Loader {
  const { size } = ensemble;
  const operator = new Banded(machine, ensemble, { rows: links, bands: 1, copies: 1, reached: 1 });
  const [bands, start, tridiagonal, work] = [3 * size, 2 * (size + 2), 2 * links, 6 * (size + 2)].map((count) =>
    machine.vectors(count),
  );
  const halves = [0, 1].map(
    (half): Rows => ({
      setRow(row, diagonal, first = 0, second = 0): void {
        const at = bands / 8 + 6 * row + half;
        machine.doubles[at] = diagonal;
        machine.doubles[at + 2] = first;
        machine.doubles[at + 4] = second;
      },
      setStart(row, copy, value): void {
        machine.doubles[start / 8 + 2 * ((size + 2) * copy + row) + half] = value;
      },
    }),
  );
  function load(first: number, lane: number): void {
    if (lane % 2 === 0) {
      for (const [half, rows] of halves.entries()) setBands(first, lane + half, rows);
      machine.kernels.unband(bands, start, size, tridiagonal, links, work, true);
    }
    operator.setStart(0, 0, 1);
    operator.setTridiagonal(tridiagonal / 8 + (lane % 2), 2);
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
