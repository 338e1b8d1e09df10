/** Runs ranges of a job's instances in this process, on the back end that the options choose. */
import { type AnyJob, type BackendName, tailsOf } from "./backends/backend.js";
import { openBackend } from "./backends/choose.js";
import type { Range, Runner } from "./engine/backend.js";
import { schedule } from "./engine/scheduler.js";
import { emptySummary } from "./engine/summary.js";
import { joinedWeighted, type WeightedSums } from "./engine/weighted.js";
import { BackendError, Fault } from "./errors.js";
import { plantedRange } from "./linear/job.js";
import type { Options } from "./options.js";
import { type Execution, Tally } from "./tally.js";

export interface Work {
  job: AnyJob;
  /** For instances that this thread makes: each range of at most `chunk` of them has a job of its own. */
  chunks?: { chunk: number; jobOf(range: Range): Promise<AnyJob> };
  /** Work for this thread, done while the back end runs its first ranges. */
  meanwhile?(signal?: AbortSignal): Promise<unknown> | unknown;
  /** Leaves the plain instances out, so that the summaries have only their weighted sums. */
  onlyPlanted?: boolean;
}

/** Where work runs, and what stops it. */
export type Placement = Pick<Options, "backend" | "threads" | "device" | "signal">;

export interface FillOptions extends Placement {
  /** Called after each range that joins the tally. */
  onRange(backend: BackendName): void;
}

/** Faults in a row, with no range done between them, after which a back end is given up. */
const MOST_FAULTS = 3;
/** A driver takes a moment to come back. */
const RETRY_MILLISECONDS = 500;

/** Adds to the tally what it lacks of `whole`. */
export async function fillHere(
  { chunks, ...work }: Work,
  tally: Tally,
  whole: Range,
  options: FillOptions,
): Promise<void> {
  if (!chunks) return fillDespiteFaults(work, tally, whole, options);
  for (const gap of tally.missing(whole)) {
    for (let done = 0; done < gap.count; done += chunks.chunk) {
      const range = { first: gap.first + done, count: Math.min(chunks.chunk, gap.count - done) };
      await fillDespiteFaults({ job: await chunks.jobOf(range) }, tally, range, options);
    }
  }
}

async function fillDespiteFaults(work: Work, tally: Tally, whole: Range, given: FillOptions): Promise<void> {
  let options = given;
  let fault: Fault | undefined;
  for (let faults = 0; ; ) {
    const before = tally.summary.instances;
    try {
      const backend = await fillOnce(work, tally, whole, options);
      if (fault?.backend === "webgpu" && backend === "cpu")
        tally.warnings.add("The GPU stayed away, so the rest ran on the CPU.");
      return;
    } catch (error) {
      // After a fault, a device that cannot be opened yet is part of the same trouble.
      if (error instanceof Fault) fault = error;
      if (!fault || !(error instanceof BackendError)) throw error;
      faults = tally.summary.instances > before ? 1 : faults + 1;
      tally.warnings.add(`The ranges in flight were redone, since ${fault.message}.`);
      // The caller's own device cannot be made again.
      options = { ...options, device: undefined };
      if (faults >= MOST_FAULTS) {
        if (fault.backend === "cpu" || (options.backend ?? "auto") !== "auto") throw error;
        [options, faults] = [{ ...options, backend: "cpu" }, 0];
      }
      if (faults > 1) await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}

async function fillOnce(
  { job, meanwhile, onlyPlanted }: Work,
  tally: Tally,
  whole: Range,
  options: FillOptions,
): Promise<BackendName | undefined> {
  options.signal?.throwIfAborted();
  const missing = tally.missing(whole);
  if (missing.length === 0) return undefined;
  const { runner, ...source } = await openBackend(job, options);
  try {
    const running = schedule(job, withPlanted(job, runner, onlyPlanted), missing, {
      signal: options.signal,
      onRange(range, summary): void {
        tally.add({ ranges: [range], summary, sources: [source] });
        if (!options.signal?.aborted) options.onRange(source.backend);
      },
    });
    // Both end before the runner is closed, whichever fails.
    const ends = await Promise.allSettled([running, (async (): Promise<unknown> => meanwhile?.(options.signal))()]);
    for (const end of ends) if (end.status === "rejected") throw end.reason;
    return source.backend;
  } finally {
    runner.close();
  }
}

/** A runner whose ranges take their share of the job's planted instances with them. */
function withPlanted(job: AnyJob, runner: Runner, onlyPlanted = false): Runner {
  const tails = tailsOf(job);
  if (!tails) return runner;
  const run: Runner["run"] = async (range, signal, use, leading) => {
    const share = plantedRange(tails, range);
    const parts: WeightedSums[] = [];
    for (const planted of share.count > 0 ? tails.jobs.keys() : [])
      parts.push(await runner.weigh(planted, share, signal));
    const weighted = parts.length > 0 ? joinedWeighted(parts) : undefined;
    if (onlyPlanted) await use({ ...emptySummary(job.cells), instances: range.count, weighted }, []);
    else await runner.run(range, signal, (summary, own) => use({ ...summary, weighted }, own), leading);
  };
  return { ...runner, run };
}

export async function execute(job: AnyJob, range: Range, options: Options): Promise<Execution> {
  const tally = new Tally(job.cells);
  const onRange = (backend: BackendName): void =>
    options.onProgress?.({ done: tally.summary.instances, total: range.count, backend });
  await fillHere({ job }, tally, range, { ...options, onRange });
  return tally.execution;
}

/** The planted instances that go with ranges whose plain ones are done. */
export async function weighAlone(job: AnyJob, ranges: Range[], options: Placement): Promise<WeightedSums | undefined> {
  const tally = new Tally(job.cells);
  for (const range of ranges)
    await fillHere({ job, onlyPlanted: true }, tally, range, { ...options, onRange(): void {} });
  return tally.summary.weighted;
}
