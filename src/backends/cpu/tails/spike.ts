/** Gram matrices with a planted direction, four at a time: each becomes a whole tridiagonal, which is weighed and then stepped on. */

import type { GramEnsemble, PlantedJob } from "../../../math/linear/job.js";
import { movesPlayers } from "../../../math/linear/procedure.js";
import { type Bounded, rowLawOf } from "../../../math/linear/tails/bounded.js";
import { f32Levels, LEVEL_FIELDS, type Level, levelOf, type Spike } from "../../../math/linear/tails/planting.js";
import { logSum } from "../../../math/linear/tails/special.js";
import { Draws, STREAM, VARIATES } from "../../../math/random/generator.js";
import { fromLog, type Wide } from "../../../math/statistics/wide.js";
import { drawPlainRows, type Factor, householder, startsOf } from "../gram.js";
import { type Machine, VECTOR } from "../machine.js";
import { playersOnTridiagonal } from "../players.js";
import { GAUSSIAN, type Planter } from "../sampler.js";
import { drawStarts } from "../spectral.js";
import { allocateTridiagonal, LINK, type Tridiagonal, tridiagonalAs, withRidge } from "../tridiagonal.js";

/** What is known of an instance before its matrix is drawn. */
export interface Lane {
  draws: Draws;
  level: Level;
  logFactor: number;
}

export function chooseLevels(lanes: Lane[], spike: Spike, seed: number, first: number): void {
  for (let lane = 0; lane < 4; lane++) {
    const draws = new Draws(seed, first + lane);
    lanes[lane] = { draws, level: levelOf(spike, draws), logFactor: 0 };
  }
}

/** @param seen The links that the methods see of a tridiagonal that starts at its first. */
export function spiked(machine: Machine, job: PlantedJob, spike: Spike, seen: number): Planter {
  const ensemble = job.ensemble as GramEnsemble;
  const lanes: Lane[] = [];
  const weights: Wide[] = [];
  const drawn =
    spike.entries === "gaussian"
      ? gaussian(machine, ensemble, job.seed, lanes)
      : householder(machine, ensemble, job.seed, plantedFactor(machine, ensemble, lanes, spike));
  const logRatios = likelihoodRatios(machine, spike, drawn.links, ensemble.size);
  function sample(first: number, count: number): void {
    chooseLevels(lanes, spike, job.seed, first);
    drawn.sample(first, count);
    for (const [lane, logRatio] of logRatios().entries()) weights[lane] = fromLog(lanes[lane].logFactor - logRatio);
  }
  const whole = { ...drawn, sample };
  const [method] = job.methods;
  if (movesPlayers(method)) return { ...playersOnTridiagonal(machine, whole, method.firstPlayer), weights };
  const isShortened = spike.entries === "gaussian" && job.steps < ensemble.size;
  const tridiagonal = isShortened ? shortened(machine, whole, seen) : whole;
  const sampler =
    ensemble.form === "game"
      ? tridiagonalAs("tridiagonal", machine, tridiagonal)
      : withRidge(machine, tridiagonal, ensemble, job.seed);
  return { ...sampler, weights };
}

function likelihoodRatios(machine: Machine, spike: Spike, links: number, size: number): () => number[] {
  const { levels, centre } = spike;
  const table = machine.store(f32Levels(spike));
  const [work, found] = [machine.vectors(4 * size), machine.vectors(2)];
  const sides = [1, -1]
    .map((sign) => levels.filter(({ pull }) => sign * pull > 0))
    .filter((side) => side.length > 0)
    .map((side) => ({ first: table + 4 * LEVEL_FIELDS.length * levels.indexOf(side[0]), count: side.length }));
  return () => {
    for (const [index, { first, count }] of sides.entries())
      machine.kernels.logContour(links, size, centre, first, count, work, found + VECTOR * index);
    const logs = machine.floats(found, 8);
    return [0, 1, 2, 3].map((lane) =>
      logSum([levels[0].logCoefficient, ...sides.map((_, side) => logs[4 * side + lane])]),
    );
  };
}

function shortened(machine: Machine, long: Tridiagonal, length: number): Tridiagonal {
  const { links, start, work } = allocateTridiagonal(machine, length);
  function sample(first: number, count: number): void {
    long.sample(first, count);
    machine.kernels.shorten(long.links, long.start, long.length, links, start, length, long.work);
  }
  return { links, start, work, length, reach: 2, sample };
}

function gaussian(machine: Machine, ensemble: GramEnsemble, seed: number, lanes: Lane[]): Tridiagonal {
  const { size, samples } = ensemble;
  const length = startsOf(ensemble) * size;
  const { links, start, work } = allocateTridiagonal(machine, length);
  function sample(first: number): void {
    machine.kernels.selectInstances(seed, first);
    machine.kernels.drawBidiagonal(links, start, size, size, samples, work);
    const entries = machine.floats(links, (LINK / 4) * length);
    for (const [lane, { level }] of lanes.entries()) {
      entries[lane] *= level.stretch ** 2;
      entries[4 + lane] *= level.stretch;
    }
    entries.copyWithin((LINK / 4) * size, 0);
    drawStarts(machine, start, size, startsOf(ensemble));
  }
  return { links, start, work, length, reach: length, sample };
}

/** For entries that are not Gaussian. It draws the instances that `lanes` holds at the time. */
export function plantedFactor(machine: Machine, ensemble: GramEnsemble, lanes: Lane[], spike: Spike): Factor {
  return (spike.entries === "shifted" ? shifted : bounded)(machine, ensemble, lanes, spike);
}

/** The panels hold A·√size / radius, so that only the diagonal and the first column differ from plain noise. */
function shifted(machine: Machine, { size }: GramEnsemble, lanes: Lane[], { radius }: Spike): Factor {
  const shift = Math.sqrt(size) / radius;
  const drawNoise = drawPlainRows(machine, GAUSSIAN, size);
  function drawRows(panel: number, firstRow: number, rows: number): void {
    drawNoise(panel, firstRow, rows);
    const entries = machine.floats(panel, 16 * rows * Math.ceil(size / 4));
    for (const [lane, { level }] of lanes.entries()) {
      for (let row = 0, i = firstRow; row < rows; row++, i++) {
        entries[16 * ((i >> 2) * rows + row) + 4 * (i & 3) + lane] += shift * (i === 0 ? level.stretch : 1);
        entries[16 * row + lane] *= level.stretch;
      }
    }
  }
  return { drawRows, scale: shift ** -2, starts: 1 };
}

function bounded(machine: Machine, ensemble: GramEnsemble, lanes: Lane[], spike: Spike): Factor {
  const { size, samples } = ensemble;
  const entries = spike.entries as Bounded;
  const nodes = Math.max(...spike.levels.map((level) => level.nodes));
  const [direction, tilts, work] = [size, 2 + nodes, size + 3].map((count) => machine.vectors(count));
  function chooseTilts(): void {
    const [u, table] = [machine.floats(direction, 4 * size), machine.floats(tilts, 4 * (2 + nodes))];
    for (const [index, lane] of lanes.entries()) {
      const law = rowLawOf(entries, ensemble, lane.level, lane.draws.row(STREAM.direction, 0, size));
      lane.logFactor = law.logFactor;
      for (const [j, entry] of law.direction.entries()) u[4 * j + index] = entry;
      [table[index], table[4 + index]] = [lane.level.strength, law.tiltStep];
      for (let node = 0; node < nodes; node++) table[4 * (2 + node) + index] = law.passed[node] ?? 1;
    }
  }
  function drawRows(panel: number, firstRow: number, rows: number): void {
    if (firstRow === 0) chooseTilts();
    const variate = VARIATES.indexOf(entries);
    machine.kernels.drawTilted(panel, variate, firstRow, rows, size, samples, direction, tilts, nodes, work);
  }
  return { drawRows, scale: 1 / samples, starts: startsOf(ensemble) };
}
