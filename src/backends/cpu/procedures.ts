/** Readies each kind of table for the operator that a sampler has set. */
import type { LinearJob } from "../../math/linear/job.js";
import type { LongTable } from "../../math/linear/table.js";
import { f32Rows } from "../f32-table.js";
import type { Machine } from "./machine.js";

/** Runs methods on the instances that were last sampled. */
type Run = (output: number) => void;

/** The exponent of a weight of zero, as in `assembly/states.ts`. */
const ABSENT = -(2 ** 28);
/** Beside a long table's moves: the error and its gradient. */
const OTHER_STATES = 2;

/** @param methodStride The bytes from one method's cells to the next one's. */
export function readyTables(
  machine: Machine,
  { methods, steps, largestEigenvalue }: LinearJob,
  methodStride: number,
): Run {
  const { kernels } = machine;
  const stateBytes = methods.map(({ kind, on }) => (kind === "long" ? kernels.stateBytes(on === "hamiltonian") : 0));
  // The methods run one after the other, so they share these.
  const states = machine.allocate((steps + OTHER_STATES) * Math.max(...stateBytes));
  const runs = methods.flatMap((method, index): Run | [] => {
    if (method.kind === "adaptive") return [];
    const [onHamiltonian, offset] = [method.on === "hamiltonian", index * methodStride];
    if (method.kind === "long") {
      const [weights, exponents] = [machine.store(longWeights(method)), machine.vectors(steps)];
      return (output) => kernels.runLong(weights, steps, onHamiltonian, states, exponents, output + offset);
    }
    const rows = machine.store(f32Rows(method, largestEigenvalue));
    return (output) => kernels.runTable(rows, steps, method.stages, onHamiltonian, output + offset);
  });
  return (output) => {
    for (const run of runs) run(output);
  };
}

/** As `assembly/long.ts` reads them. */
function longWeights({ step, momenta }: LongTable): Float32Array {
  const weights = momenta.flatMap((row, t) => [...row, -step[t]]);
  const floats = new Float32Array(2 * weights.length);
  const integers = new Int32Array(floats.buffer);
  for (const [index, weight] of weights.entries()) {
    const exponent = Math.floor(Math.log2(Math.abs(weight)));
    floats[2 * index] = weight === 0 ? 0 : weight / 2 ** exponent;
    integers[2 * index + 1] = weight === 0 ? ABSENT : exponent;
  }
  return floats;
}
