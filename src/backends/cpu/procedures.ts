/** Readies each kind of method for the operator that a sampler has set. */
import { mayBeSingular } from "../../linear/ensemble.js";
import type { LinearJob } from "../../linear/job.js";
import { keptVectors, type Procedure } from "../../linear/procedure.js";
import type { LongTable } from "../../linear/table.js";
import { f32Rows } from "../f32-table.js";
import type { Machine } from "./machine.js";

/** Runs a method on the instances that were last sampled. */
type Run = (output: number) => void;

/** The exponent of a weight of zero, as in `assembly/states.ts`. */
const ABSENT = -(2 ** 28);
/** Beside the kept ones: the error, its gradient and a spare, and a new direction with its image. */
const OTHER_STATES = 5;

export function readyMethods(machine: Machine, { ensemble, methods, steps, largestEigenvalue }: LinearJob): Run[] {
  const { kernels } = machine;
  const bytesOf = (method: Procedure): number =>
    method.kind === "table"
      ? 0
      : (keptVectors(method, steps) + OTHER_STATES) * kernels.stateBytes(method.on === "hamiltonian");
  // The methods run one after the other, so they share these.
  const states = machine.allocate(Math.max(...methods.map(bytesOf)));
  return methods.map((method): Run => {
    const onHamiltonian = method.on === "hamiltonian";
    if (method.kind === "adaptive") {
      const { period, minimise, keepsAll } = method;
      return (output) =>
        kernels.runAdaptive(
          steps,
          period,
          onHamiltonian,
          minimise === "energy",
          keepsAll,
          mayBeSingular(ensemble),
          states,
          output,
        );
    }
    if (method.kind === "long") {
      const [weights, exponents] = [machine.store(longWeights(method)), machine.vectors(steps)];
      return (output) => kernels.runLong(weights, steps, onHamiltonian, states, exponents, output);
    }
    const rows = machine.store(f32Rows(method, largestEigenvalue));
    return (output) => kernels.runTable(rows, steps, method.stages, onHamiltonian, output);
  });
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
