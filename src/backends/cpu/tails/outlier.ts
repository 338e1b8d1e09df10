/** Hessenberg matrices with a planted eigenvalue, one at a time; `linear/tails/outlier.ts` defines them. */

import type { HessenbergEnsemble } from "../../../math/linear/ensembles/ensemble.js";
import { cornerOf, logWeightOf, plantCorner } from "../../../math/linear/tails/outlier.js";
import type { Outlier } from "../../../math/linear/tails/planting.js";
import { Draws } from "../../../math/random/generator.js";
import { fromLog, type Wide } from "../../../math/statistics/wide.js";
import type { Machine } from "../machine.js";
import { hessenberg } from "../reduced.js";
import type { Planter } from "../sampler.js";

export function withOutlier(machine: Machine, ensemble: HessenbergEnsemble, outlier: Outlier, seed: number): Planter {
  const { kernels } = machine;
  const { size, fullSize } = ensemble;
  const { terms } = outlier;
  const plain = hessenberg(machine, ensemble, seed, { startLength: 3 });
  const work = machine.allocate(kernels.characteristicBytes(fullSize, terms));
  const stride = 4 * Math.ceil(size / 4);
  // Views wait for the first instance, by when the memory has stopped growing.
  let rows: Float32Array[] | undefined;
  const weights: Wide[] = [];
  function sample(instance: number): void {
    rows ??= Array.from({ length: size }, (_, i) => machine.floats(plain.matrix + 4 * stride * i, size));
    const draws = new Draws(seed, instance);
    const corner = cornerOf(outlier, draws);
    plain.sample(instance, 1);
    const start = plantCorner(corner, ensemble, draws, rows);
    machine.floats(plain.start, 4).fill(0).set(start);
    kernels.findCharacteristic(fullSize, corner.block.length, terms, corner.modulus, corner.shift, work);
    weights[0] = fromLog(logWeightOf(corner, fullSize, new Float64Array(machine.floats(work, terms + 1))));
  }
  return { single: true, sample, weights };
}
