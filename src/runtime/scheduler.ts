/** Cuts the instances into ranges that each take a moment, and keeps a runner's slots busy with them. */
import type { Runner } from "../backends/runner.js";
import type { Job, Range } from "../math/job.js";
import type { Summary } from "../math/statistics/summary.js";

/** Long enough to hide the cost of a message, short enough for a lively progress bar. */
const RANGE_SECONDS = 0.2;
const MAX_GROWTH = 8;
/** Merging costs as much for a small range as for a large one. So a range lasts this many merges, and two more for each slot. */
const MERGES = 16;
/** Reading a summary back and merging it take this many merges' time. */
const READ_BACK_MERGES = 3;
/** Where nothing waits for a read-back, a range is bounded only by the work that a lost device may cost. */
const UNWATCHED_SECONDS = 20;

export interface ScheduleOptions {
  signal?: AbortSignal;
  /** Whether only the end matters, and no progress or checkpoint before it. */
  isUnwatched?: boolean;
  /** Called once for each finished range. The summary is valid only during the call. */
  onRange?(range: Range, summary: Summary): void;
  /** Where ranges may not end just anywhere: the one to run in place of this. It starts at the same instance. */
  fitted?(range: Range): Range;
}

export async function schedule(job: Job, runner: Runner, wanted: Range[], options: ScheduleOptions): Promise<void> {
  const stop = new AbortController();
  const abort = (): void => stop.abort(options.signal?.reason);
  options.signal?.throwIfAborted();
  options.signal?.addEventListener("abort", abort);

  const waiting = [...wanted];
  let unfinished = wanted.reduce((sum, { count }) => sum + count, 0);
  const aim = options.isUnwatched && runner.readsBack ? UNWATCHED_SECONDS : RANGE_SECONDS;
  const merges = (MERGES + 2 * runner.slots) * (runner.readsBack ? READ_BACK_MERGES : 1);
  let size = (aim * runner.speed) / job.work;

  /** Plans the rest in equal ranges, a whole number to each slot, so that the slots finish together. */
  function nextRange(): Range {
    const [{ first, count: available }] = waiting;
    const rounds = Math.ceil(unfinished / (size * runner.slots));
    const even = Math.min(available, runner.grain * Math.ceil(unfinished / (rounds * runner.slots * runner.grain)));
    const count = options.fitted?.({ first, count: even }).count ?? even;
    if (count === available) waiting.shift();
    else waiting[0] = { first: first + count, count: available - count };
    return { first, count };
  }

  async function keepBusy(): Promise<void> {
    while (waiting.length > 0 && !stop.signal.aborted) {
      const range = nextRange();
      const began = performance.now();
      let merging = 0;
      await runner.run(range, stop.signal, (summary) => {
        const handed = performance.now();
        options.onRange?.(range, summary);
        merging = (performance.now() - handed) / 1000;
      });
      const seconds = (performance.now() - began) / 1000;
      size = range.count * Math.min(MAX_GROWTH, Math.max(aim, merges * merging) / seconds);
      unfinished -= range.count;
    }
  }

  // Every slot ends before the caller hears of a failure, so that nothing is left running.
  await Promise.all(Array.from({ length: runner.slots }, () => keepBusy().catch((error) => stop.abort(error))));
  options.signal?.removeEventListener("abort", abort);
  stop.signal.throwIfAborted();
}
