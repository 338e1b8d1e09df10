/** Matrices with one eigenvalue planted near the edge of its law; `linear/tails/edge.ts` defines them. */

import {
  type Drawn,
  eigenvalueAt,
  listLength,
  plantEdge,
  spectrumOf,
  toUnitInterval,
} from "../../../math/linear/tails/edge.js";
import type { Edge } from "../../../math/linear/tails/planting.js";
import { Draws, STREAM, VARIATES } from "../../../math/random/generator.js";
import { fromLog, type Wide } from "../../../math/statistics/wide.js";
import { FORM, WORK } from "../kernels.js";
import type { Machine } from "../machine.js";
import type { Planter } from "../sampler.js";
import { drawStarts, lineDrawer } from "../spectral.js";
import { allocateTridiagonal, LINK, tridiagonalAs } from "../tridiagonal.js";

/** Draws the plain coordinates of four instances, and gives those of one of them. */
function coordinateDrawer(machine: Machine, ensemble: Drawn, axes: number): () => (lane: number) => Float64Array[] {
  const { size } = ensemble;
  const law = spectrumOf(ensemble);
  const blocks = Math.ceil(size / 4);
  const { links, work } = allocateTridiagonal(machine, 4 * blocks);
  const coordinates = Array.from({ length: axes }, () => new Float64Array(size));
  function reader(
    place: (axis: number, k: number) => number,
    convert: (drawn: number) => number,
  ): (lane: number) => Float64Array[] {
    const drawn = machine.floats(links, LINK * blocks);
    return (lane) => {
      for (const [axis, values] of coordinates.entries())
        for (let k = 0; k < size; k++) values[k] = convert(drawn[4 * place(axis, k) + lane]);
      return coordinates;
    };
  }
  if (law.kind === "ellipse") {
    return () => {
      for (let axis = 0; axis < axes; axis++)
        machine.kernels.drawAcross(
          links + 2 * LINK * blocks * axis,
          STREAM.spectrum,
          VARIATES.indexOf("uniform"),
          axis,
          blocks,
        );
      return reader((axis, k) => 4 * blocks * axis + k, toUnitInterval);
    };
  }
  const places = law.kind === "list" && Float64Array.from({ length: listLength(law) }, (_, index) => index + 0.5);
  const line = places ? { kind: "list" as const, values: places } : (law as Exclude<typeof law, { kind: "list" }>);
  const draw = lineDrawer(machine, { size, line }, links, work);
  return () => {
    draw();
    return reader((_, k) => 2 * k, Number);
  };
}

export function nearEdge(machine: Machine, ensemble: Drawn, edge: Edge, seed: number): Planter {
  const { size } = ensemble;
  const law = spectrumOf(ensemble);
  const inPlane = ensemble.form === "normal";
  const length = inPlane ? 2 * size : size;
  const drawCoordinates = coordinateDrawer(machine, ensemble, edge.proposals.length);
  const { links, start } = allocateTridiagonal(machine, length);
  const work = machine.vectors(WORK * (length + 1));
  const weights: Wide[] = [];
  function sample(first: number, count: number): void {
    machine.kernels.selectInstances(seed, first);
    const coordinatesOf = drawCoordinates();
    const entries = machine.floats(links, 8 * size);
    for (let lane = 0; lane < count; lane++) {
      const coordinates = coordinatesOf(lane);
      weights[lane] = fromLog(plantEdge(edge, coordinates, new Draws(seed, first + lane)));
      for (let k = 0; k < size; k++) {
        const [re, im] = eigenvalueAt(law, coordinates[0][k], coordinates[1]?.[k]);
        entries[(inPlane ? 4 : 8) * k + lane] = re;
        if (inPlane) entries[4 * (size + k) + lane] = im;
      }
    }
    drawStarts(machine, start, size, length / size);
  }
  if (!inPlane)
    return { ...tridiagonalAs("symmetric", machine, { links, start, work, length, reach: length, sample }), weights };
  machine.setOperator(FORM.normal, length, links, start, work, length);
  return { single: false, sample, weights };
}
