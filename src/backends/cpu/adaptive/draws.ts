/** Random variates from the f32 kernels. Each drawer has memory of its own, and gives a view of it. */
import { STREAM } from "../../../math/random/generator.js";
import type { Machine } from "../machine.js";
import { GAUSSIAN } from "../sampler.js";
import { padded } from "./operators.js";

/** The view waits for the first draw, by when the memory has stopped growing. */
function drawer<Given extends unknown[]>(
  machine: Machine,
  length: number,
  draw: (into: number, ...given: Given) => void,
): (...given: Given) => Float32Array {
  // The kernels draw up to sixteen variates at a time.
  const into = machine.allocate(4 * (length + 16));
  let view: Float32Array | undefined;
  return (...given) => {
    draw(into, ...given);
    view ??= machine.floats(into, length);
    return view;
  };
}

/** Draws one of the start vectors of the first selected instance. */
export function startDrawer(machine: Machine, size: number): (copy: number) => Float32Array {
  return drawer(machine, size, (into, copy: number) =>
    machine.kernels.drawSingle(into, STREAM.start, GAUSSIAN, copy, size),
  );
}

/** Draws the first row of the four selected instances' Gaussian matrices, and gives it at 4·column + lane. */
export function normalDrawer(machine: Machine, length: number): () => Float32Array {
  return drawer(machine, 4 * length, (into) =>
    machine.kernels.drawAcross(into, STREAM.matrix, GAUSSIAN, 0, Math.ceil(length / 4)),
  );
}

/** Draws a slot's χ for the four selected instances, and gives them at 4·index + lane. Each has `fall` degrees fewer than the last. */
export function chiDrawer(
  machine: Machine,
  count: number,
  slot: number,
  degrees: number,
  fall = 1,
): () => Float32Array {
  const work = machine.vectors(4 * count);
  return drawer(machine, 4 * count, (into) => machine.kernels.drawChis(into, count, slot, degrees, fall, work));
}

/** Draws the words of the four selected instances' eigenvalues, and gives them at 16·k + 4·word + lane. */
export function wordDrawer(machine: Machine, count: number): () => Uint32Array {
  const into = machine.vectors(4 * count);
  return () => {
    machine.kernels.wordsAcross(into, STREAM.spectrum, 0, 0, count);
    return new Uint32Array(machine.buffer, into, 16 * count);
  };
}

/** Draws `scale` times a row of the first selected instance's matrix, and writes it to an address in f64. */
export function rowDrawer(
  machine: Machine,
  variate: number,
  length: number,
  scale: number,
): (row: number, into: number) => void {
  const { kernels } = machine;
  const drawn = machine.allocate(4 * (length + 16));
  return (row, into) => {
    kernels.drawSingle(drawn, STREAM.matrix, variate, row, length);
    kernels.widen(into, drawn, padded(length) / 2, 8, scale);
  };
}
