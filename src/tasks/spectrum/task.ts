import { InputError } from "../../base/errors.js";
import { formatCount } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import { Pauses } from "../../base/pause.js";
import type { Reading } from "../../base/reading.js";
import { check } from "../../base/spec/check.js";
import { ensembleFor } from "../../math/linear/ensembles/engine.js";
import { type FilledProblem, problemOf } from "../../math/linear/problems/index.js";
import { ridgedGameOf } from "../../math/linear/problems/problem.js";
import { checkOptions, type Options } from "../../runtime/options.js";
import { markedPartial, resultHeader } from "../../runtime/result.js";
import { sourceInF64, type Task } from "../task.js";
import { histogramOf } from "./histogram.js";
import { limitOf } from "./limit.js";
import type { Complex, SpectrumResult } from "./result.js";
import { eigenvalueCount, eigenvaluesOf, spectrumSeconds } from "./sample.js";
import { type SpectrumSpec, spectrumSchema } from "./spec.js";

/** By default: a histogram needs more than a cloud, and they cost less. */
const WANTED = { onLine: 16_384, inPlane: 2048, mostInstances: 1024 };
/** Later instances count in the histogram alone. */
const LISTED = 20_000;

export const spectrumTask = {
  summary: "sample a problem's eigenvalues, beside the limit law",
  schema: spectrumSchema,
  examples: ["spectrum bilinear --rows 64 --cols 128", "spectrum iid --dim 100 --center 2 --radius 1 --out cloud.svg"],
  run: spectrum,
} satisfies Task;

async function spectrum(
  input: SpectrumSpec,
  options: Options<SpectrumResult>,
  reading: Reading,
): Promise<SpectrumResult> {
  const began = performance.now();
  const given = check(spectrumSchema, input);
  const { signal, onProgress } = checkOptions(options);
  const source = sourceInF64("spectrum", options);
  const problem = await problemOf(
    given.problem,
    { seed: given.seed, instances: given.instances ?? WANTED.mostInstances },
    reading,
  );
  const each = eigenvalueCount(problem.ensemble);
  const ensemble = ensembleFor("dense", problem.ensemble, []);
  // A large matrix is smooth by itself, and costs the cube of its size.
  const isInPlane = problem.spectrum === "complex" && !ridgedGameOf(problem);
  const wanted = isInPlane ? WANTED.inPlane : WANTED.onLine / Math.max(1, each / 256);
  // All instances of a stream have the same A.
  const distinct = ensemble.form === "stream" ? 1 : problem.listed?.count;
  const instances = given.instances ?? distinct ?? Math.min(WANTED.mostInstances, Math.ceil(wanted / each));
  if (instances * each > LIMITS.spectrumValues) {
    const most = formatCount(Math.floor(LIMITS.spectrumValues / each));
    throw new InputError(
      "instances",
      `a spectrum may have ${formatCount(LIMITS.spectrumValues)} eigenvalues, so at most ${most} here`,
    );
  }
  options.onForecast?.(instances * spectrumSeconds(ensemble));

  const eigenvalues: Complex[] = [];
  const parts: [number[], number[]] = [[], []];
  let done = 0;
  function result(): SpectrumResult {
    const histogram = histogramOf(problem, new Float64Array(parts[0]), new Float64Array(parts[1]));
    const pinned = pinnedIn(given.problem);
    const header = resultHeader(
      { ...given, instances },
      { ...source, summary: { instances: done } },
      began,
      problem.warnings ?? [],
    );
    const whole = {
      ...header,
      eigenvalues: [...eigenvalues],
      ...(pinned && { pinned }),
      ...(histogram && { histogram }),
    };
    return markedPartial({ ...whole, ...limitOf(problem) }, instances);
  }
  const pauses = new Pauses(signal);
  while (done < instances) {
    const own = (await problem.chunks?.ensembleOf({ first: done, count: 1 })) ?? ensemble;
    const isListed = eigenvalues.length < LISTED;
    for (const [re, im] of await eigenvaluesOf(own, given.seed, done, signal)) {
      const scaled: Complex = [re * problem.unit, im * problem.unit];
      for (const part of [0, 1]) parts[part].push(scaled[part]);
      if (isListed) eigenvalues.push(scaled);
    }
    if (++done < instances && !pauses.due) continue;
    onProgress?.({ done, total: instances, backend: source.backend }, async () => result());
    await pauses.take();
  }
  return result();
}

function pinnedIn(problem: FilledProblem): SpectrumResult["pinned"] {
  if (problem.kind === "bilinear" && problem.rows !== problem.cols)
    return { value: problem.ridge ?? 0, share: Math.abs(problem.rows - problem.cols) / (problem.rows + problem.cols) };
  if (problem.kind !== "least-squares" || problem.samples === "stream" || problem.features <= problem.samples)
    return undefined;
  return { value: problem.ridge, share: 1 - problem.samples / problem.features };
}
