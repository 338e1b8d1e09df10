/** The columns of `linear/krylov.ts`, for the current operator. It needs steps + 1 states, or three if symmetric. */
import { record } from "./record";
import { mad, mul, splat } from "./simd";
import {
  addScaled,
  apply,
  emptyState,
  inner,
  inverseRoot,
  NEGLIGIBLE,
  openStates,
  reachRow,
  setScaled,
  state,
} from "./states";

/** Makes x a unit vector, or zero if its squared length is not above `floor`. Returns the length. */
function normalise(x: usize, floor: v128): v128 {
  const squared = inner(x, x);
  const isLeft = f32x4.gt(squared, f32x4.pmax(floor, splat(NEGLIGIBLE)));
  setScaled(x, inverseRoot(squared, isLeft), x);
  return v128.and(f32x4.sqrt(squared), isLeft);
}

export function runKrylov(
  steps: usize,
  onHamiltonian: bool,
  isSymmetric: bool,
  noise: f32,
  states: usize,
  output: usize,
): void {
  const zero = splat(0);
  const slots: usize = isSymmetric ? 3 : steps + 1;
  openStates(states, onHamiltonian);
  for (let slot: usize = 1; slot < slots; slot++) emptyState(slot);
  normalise(state(0), zero);
  for (let column: usize = 0, cell: usize = 0; column < steps; column++) {
    const next = state((column + 1) % slots);
    reachRow(column);
    apply(state(column % slots), next);
    // This is the product's squared length, but for the little that is left when that matters.
    let removed = zero;
    for (let row: usize = isSymmetric && column > 0 ? column - 1 : 0; row <= column; row++) {
      const old = state(isSymmetric ? row % 3 : row);
      const overlap = inner(next, old);
      addScaled(next, f32x4.neg(overlap), old);
      removed = mad(removed, overlap, overlap);
      if (!isSymmetric || row === column) record(output, cell++, overlap, zero);
    }
    record(output, cell++, normalise(next, mul(splat(noise * noise), removed)), zero);
  }
}
