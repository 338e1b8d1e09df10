/** Planted instance i with its weight, in f64. The kernels draw the same numbers from the same counters. */

import type { Pausable } from "../../../base/pause.js";
import { Draws, STREAM } from "../../random/generator.js";
import { fromLog, type Wide } from "../../statistics/wide.js";
import { drawFromLine } from "../ensembles/eigenvalues.js";
import type { HessenbergEnsemble } from "../ensembles/ensemble.js";
import * as forms from "../ensembles/instance.js";
import { sampleBidiagonal } from "../ensembles/reduced.js";
import type { SymmetricTridiagonal } from "../ensembles/tridiagonal.js";
import { tridiagonalGram } from "../ensembles/tridiagonal.js";
import type { GramEnsemble, PlantedJob } from "../job.js";
import { boundedRows } from "./bounded.js";
import { type Drawn, eigenvalueAt, listLength, plantEdge, spectrumOf, toUnitInterval } from "./edge.js";
import { outlierInstance } from "./outlier.js";
import { type Edge, type Level, levelOf, type Spike } from "./planting.js";
import { logLikelihoodRatio } from "./spherical.js";

interface Planted {
  instance: forms.Instance;
  weight: Wide;
}

export function* samplePlanted({ ensemble, planting, seed }: PlantedJob, index: number): Pausable<Planted> {
  const draws = new Draws(seed, index);
  if (planting.kind === "spike") return yield* spiked(planting, ensemble as GramEnsemble, draws);
  if (planting.kind === "edge") return nearEdge(planting, ensemble as Drawn, draws);
  const { rows, start, logWeight } = yield* outlierInstance(planting, ensemble as HessenbergEnsemble, draws);
  return { instance: forms.square(rows, start), weight: fromLog(logWeight) };
}

function* spiked(spike: Spike, ensemble: GramEnsemble, draws: Draws): Pausable<Planted> {
  const { size } = ensemble;
  const { gram, matrix, logFactor } = yield* spikedGram(spike, ensemble, levelOf(spike, draws), draws);
  const start = forms.randomStart(draws, ensemble.form === "game" ? 2 : 1, size);
  if (spike.entries === "shifted") start.fill(0, size);
  const instance =
    ensemble.form === "game" ? forms.game(gram, start) : forms.leastSquares(gram, start, ensemble, draws);
  return { instance, weight: fromLog(logFactor - logLikelihoodRatio(spike, matrix)) };
}

/** Gaussian entries keep their law under rotations, so for them the direction is the first axis. */
function* spikedGram(
  { entries, radius }: Spike,
  { size, samples }: GramEnsemble,
  level: Level,
  draws: Draws,
): Pausable<{ gram: forms.Gram; matrix: SymmetricTridiagonal; logFactor: number }> {
  function* dense(rows: forms.Rows, logFactor: number): ReturnType<typeof spikedGram> {
    return { gram: forms.gramOfRows(rows), matrix: yield* tridiagonalGram(rows), logFactor };
  }
  if (entries === "shifted") {
    const rows = yield* forms.shiftedRows({ size, radius, entries: "gaussian" }, draws);
    rows[0][0] += level.stretch - 1;
    for (const row of rows) row[0] *= level.stretch;
    return yield* dense(rows, 0);
  }
  if (entries !== "gaussian") {
    const { rows, logFactor } = yield* boundedRows(entries, { size, samples }, level, draws);
    return yield* dense(
      rows.map((row) => row.map((entry) => entry / Math.sqrt(samples))),
      logFactor,
    );
  }
  const { bands } = sampleBidiagonal({ size, fullSize: size, samples }, draws);
  bands[0][2] *= level.stretch;
  const diagonal = bands.map(([, left, own]) => left * left + own * own);
  const couplings = bands.map(([, , own], i) => own * (bands[i + 1]?.[1] ?? 0));
  return { gram: forms.bandedGram(bands), matrix: { diagonal, couplings }, logFactor: 0 };
}

export function plantedEigenvalues(
  edge: Edge,
  ensemble: Drawn,
  draws: Draws,
): { eigenvalues: [number, number][]; weight: Wide } {
  const { size } = ensemble;
  const law = spectrumOf(ensemble);
  const coordinates = edge.proposals.map((_, axis) => {
    if (law.kind === "ellipse") return draws.row(STREAM.spectrum, axis, size, "uniform").map(toUnitInterval);
    const draw = (k: number): number =>
      law.kind === "list"
        ? (draws.words(STREAM.spectrum, 0, k)[0] % listLength(law)) + 0.5
        : drawFromLine(law, draws, k);
    return Float64Array.from({ length: size }, (_, k) => draw(k));
  });
  const weight = fromLog(plantEdge(edge, coordinates, draws));
  const eigenvalues = Array.from(coordinates[0], (first, k) => eigenvalueAt(law, first, coordinates[1]?.[k]));
  return { eigenvalues, weight };
}

function nearEdge(edge: Edge, ensemble: Drawn, draws: Draws): Planted {
  const { size } = ensemble;
  const { eigenvalues, weight } = plantedEigenvalues(edge, ensemble, draws);
  if (ensemble.form === "normal")
    return { instance: forms.normal(eigenvalues, forms.randomStart(draws, 2, size)), weight };
  const values = Float64Array.from(eigenvalues, ([re]) => re);
  return { instance: forms.diagonal(values, forms.randomStart(draws, 1, size)), weight };
}
