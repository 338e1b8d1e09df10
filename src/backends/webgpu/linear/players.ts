/** The route of the methods that move one player at a time: the host's side of shaders/linear/players. */

import bandedSource from "../../../../shaders/linear/operators/banded.wgsl?raw";
import bandedRowsSource from "../../../../shaders/linear/operators/banded-rows.wgsl?raw";
import fiveBandsSource from "../../../../shaders/linear/operators/five-bands.wgsl?raw";
import spectraSource from "../../../../shaders/linear/operators/spectra.wgsl?raw";
import storedTridiagonalSource from "../../../../shaders/linear/operators/stored-tridiagonal.wgsl?raw";
import fromSpectraSource from "../../../../shaders/linear/players/from-spectra.wgsl?raw";
import fromTridiagonalSource from "../../../../shaders/linear/players/from-tridiagonal.wgsl?raw";
import rootsSource from "../../../../shaders/linear/players/roots.wgsl?raw";
import rowSource from "../../../../shaders/linear/players/row.wgsl?raw";
import storedSource from "../../../../shaders/linear/players/stored.wgsl?raw";
import type { Range } from "../../../math/job.js";
import type { Ensemble } from "../../../math/linear/ensembles/ensemble.js";
import type { LinearJob } from "../../../math/linear/job.js";
import { rootTerms } from "../../../math/linear/players.js";
import type { Batch } from "../batch.js";
import { trafficWork } from "../work.js";
import { blocksIn, dispatchLoop, linearPipeline, paramsOf } from "./kernel.js";
import type { Route } from "./route.js";
import { neighbourOperator } from "./steps.js";

const THREADS = 64;
/** The struct PlayerRow. */
const ROW_BYTES = 32;
/** A term of the root passes over a row twice. */
const ROW_WORK = 32 + trafficWork(2 * ROW_BYTES);

const SOURCES: Partial<Record<Ensemble["form"], string[]>> = {
  game: [storedTridiagonalSource, fromTridiagonalSource],
  banded: [bandedRowsSource],
  spectra: [spectraSource, fromSpectraSource],
};

/** @param whole Samples the bands, the spectra, or for a dense game its whole tridiagonal. */
export async function playersRoute(
  device: GPUDevice,
  job: LinearJob,
  whole: Pick<Route, "footprints" | "sample" | "close">,
  FIRST_PLAYER: number,
): Promise<Route> {
  const { form, size } = job.ensemble;
  const sources = [...(SOURCES[form] as string[]), rowSource, rootsSource];
  const pipeline = await linearPipeline(device, "roots", job.ensemble, sources, { THREADS, FIRST_PLAYER });
  const terms = rootTerms("f32");
  const bytes = 2 * ROW_BYTES * 4 * blocksIn(size);
  const turnWork = 2 * ROW_WORK * size;

  async function sample(batch: Batch, range: Range, values: GPUBuffer): Promise<GPUBuffer> {
    const buffers = {
      1: (await whole.sample?.(batch, range, values)) as GPUBuffer,
      2: batch.storage(bytes * range.count),
      3: batch.upload(Float32Array.from(terms.flatMap(({ shift, weight }) => [shift, weight]))),
    };
    const loop = { turns: terms.length, turnWork, copies: range.count, depth: (turnWork * THREADS) / 2 };
    await dispatchLoop(batch, loop, (begin, end) => ({
      pipeline,
      params: paramsOf(job, range, { begin, end, tridiagonalSize: size, storedSize: size }),
      buffers,
      workgroups: [Math.ceil((2 * range.count) / THREADS)],
    }));
    return buffers[2];
  }

  const operator = neighbourOperator(rowSource + storedSource + fiveBandsSource + bandedSource, 2 * blocksIn(size), 5);
  return {
    footprints: [...whole.footprints, { bytes, work: turnWork, workgroups: 2 / THREADS }],
    hasPlayers: true,
    operator: () => operator,
    sample,
    close: whole.close,
  };
}
