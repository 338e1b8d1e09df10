/** The operators of planted instances. Their weights come from `../tails`. */

import type { HessenbergEnsemble } from "../../../math/linear/ensembles/ensemble.js";
import type { GramEnsemble, PlantedJob } from "../../../math/linear/job.js";
import type { Drawn } from "../../../math/linear/tails/edge.js";
import { plantedEigenvalues } from "../../../math/linear/tails/instance.js";
import { type Edge, levelOf, type Spike } from "../../../math/linear/tails/planting.js";
import { Draws } from "../../../math/random/generator.js";
import { startsOf } from "../gram.js";
import type { Machine } from "../machine.js";
import { chooseLevels, type Lane, plantedFactor } from "../tails/spike.js";
import { hessenberg } from "./dense.js";
import { startDrawer } from "./draws.js";
import { householder } from "./gram.js";
import { Banded, type Loader } from "./operators.js";
import { bidiagonalSetter } from "./reduced.js";
import { diagonal, normal } from "./spectral.js";

export function plantedLoader(machine: Machine, { ensemble, planting, seed }: PlantedJob): Loader {
  if (planting.kind === "edge") return nearEdge(machine, ensemble as Drawn, planting, seed);
  if (planting.kind === "outlier") return hessenberg(machine, ensemble as HessenbergEnsemble, seed, planting);
  return (planting.entries === "gaussian" ? gaussianSpike : denseSpike)(
    machine,
    ensemble as GramEnsemble,
    planting,
    seed,
  );
}

function nearEdge(machine: Machine, ensemble: Drawn, edge: Edge, seed: number): Loader {
  function spectrum(first: number, lane: number): (k: number) => [number, number] {
    const { eigenvalues } = plantedEigenvalues(edge, ensemble, new Draws(seed, first + lane));
    return (k) => eigenvalues[k];
  }
  if (ensemble.form === "normal") return normal(machine, ensemble, seed, spectrum);
  return diagonal(machine, ensemble, seed, (first, lane) => {
    const eigenvalue = spectrum(first, lane);
    return (k) => eigenvalue(k)[0];
  });
}

function gaussianSpike(machine: Machine, ensemble: GramEnsemble, spike: Spike, seed: number): Loader {
  const [rows, copies] = [ensemble.size, startsOf(ensemble)];
  const operator = new Banded(machine, ensemble, { rows, bands: 1, copies, reached: rows });
  const setRows = bidiagonalSetter(machine, operator, { ...ensemble, fullSize: rows }, seed);
  const drawStart = startDrawer(machine, rows);
  function load(first: number, lane: number): void {
    setRows(first, lane, levelOf(spike, new Draws(seed, first + lane)).stretch);
    machine.kernels.selectInstances(seed, first + lane);
    for (let copy = 0; copy < copies; copy++) {
      const start = drawStart(copy);
      for (let i = 0; i < rows; i++) operator.setStart(i, copy, start[i]);
    }
  }
  return { size: operator.size, load };
}

function denseSpike(machine: Machine, ensemble: GramEnsemble, spike: Spike, seed: number): Loader {
  const lanes: Lane[] = [];
  const reduced = householder(machine, ensemble, seed, plantedFactor(machine, ensemble, lanes, spike));
  function load(first: number, lane: number): void {
    if (lane === 0) chooseLevels(lanes, spike, seed, first);
    reduced.load(first, lane);
  }
  return { size: reduced.size, load };
}
