/** The one way through `estimate`, `regret` and `equilibrium`: fill a tally with instances, and read a result off it. */
import { openCheckpoint } from "#checkpoint";
import type { Reading } from "../base/reading.js";
import type { Range } from "../math/job.js";
import { copySummary, emptySummary, type Summary } from "../math/statistics/summary.js";
import { secondsFor } from "./forecast.js";
import { memoryWarning } from "./memory.js";
import type { SamplingOptions } from "./options.js";
import { markedPartial, type Result } from "./result.js";
import { type FillOptions, fillHere, type Work } from "./run-ranges.js";
import { Supervisor } from "./supervisor.js";
import { type Execution, Tally } from "./tally.js";

/** A task whose spec is checked and whose job is made. */
export interface Prepared<Shown extends Result<object> = Result<object>> extends Work {
  /** With every default filled in. */
  spec: object;
  instances: number;
  /** Where a prefix of the instances may be enough: whether this one is. */
  isEnough?(summary: Summary): Promise<boolean>;
  /** Where the few instances are only a default: the spec for more, so that they fill so many shards. */
  specFor?(instances: number): object;
  finish(execution: Execution, began: number, signal?: AbortSignal): Promise<Shown>;
}

export type Prepare = (spec: unknown, reading: Reading) => Promise<Prepared>;

/** Adds to the tally what it lacks of `whole`. */
export type Fill = (prepared: Prepared, tally: Tally, whole: Range, options: FillOptions) => Promise<void>;

export interface Sampling {
  /** When the job began, on the clock of `performance.now`. */
  began: number;
  fill?: Fill;
  /** All the instances, unless this is a shard. */
  whole?: Range;
  /** Where this is the second stage of a run, the first one's. */
  supervisor?: Supervisor;
}

/** Prefixes double from here. They are fixed, so that where a run stops does not depend on how it was batched. */
const FIRST_PREFIX = 1024;

export async function complete<Shown extends Result<object>>(
  prepared: Prepared<Shown>,
  options: SamplingOptions<Shown>,
  sampling: Sampling,
): Promise<Shown> {
  const { tally, began } = await sample(prepared, options, sampling);
  return prepared.finish(tally.execution, began, options.signal);
}

/** In what it returns, `began` is moved back by the time that a checkpoint's instances took. */
export async function sample<Shown extends Result<object>>(
  prepared: Prepared<Shown>,
  options: SamplingOptions<Shown>,
  {
    fill = fillHere,
    whole = { first: 0, count: prepared.instances },
    began: resumed,
    supervisor = new Supervisor(options, whole.count),
  }: Sampling,
): Promise<{ tally: Tally; began: number }> {
  options.onForecast?.(secondsFor(prepared.job, whole.count, options));
  const tally = new Tally(prepared.job.cells);
  const large = memoryWarning(prepared.job, whole.count, options);
  if (large) {
    tally.warnings.add(large);
    options.onWarning?.(large);
  }
  const resumable = { prepared, whole, tally, began: resumed, placement: options };
  const checkpoint = options.checkpoint === undefined ? undefined : await openCheckpoint(options.checkpoint, resumable);
  const began = checkpoint?.began ?? resumed;

  const onRange: FillOptions["onRange"] = (backend) => {
    checkpoint?.saveIfDue();
    const progress = { done: tally.summary.instances, total: whole.count, backend };
    options.onProgress?.(progress, () => resultSoFar(prepared, tally, began));
  };
  const filling = { supervisor, signal: options.signal, isUnwatched: !checkpoint && !options.onProgress, onRange };
  try {
    for (let size = prepared.isEnough ? FIRST_PREFIX : whole.count; ; size *= 2) {
      const count = Math.min(size, whole.count);
      await fill(prepared, tally, { first: whole.first, count }, filling);
      // A resumed run that had gone past this prefix had found it wanting.
      const isPast = tally.end > whole.first + count;
      if (count === whole.count || (!isPast && (await prepared.isEnough?.(tally.summary)))) return { tally, began };
    }
  } finally {
    await checkpoint?.close();
  }
}

async function resultSoFar<Shown extends Result<object>>(
  { job, instances, finish }: Prepared<Shown>,
  tally: Tally,
  began: number,
): Promise<Shown> {
  const summary = emptySummary(job.cells);
  copySummary(tally.summary, summary);
  return markedPartial(await finish({ ...tally.execution, summary }, began), instances);
}
