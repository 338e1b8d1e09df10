/** Runs the instances on a back end and pools them, in blocks that depend on neither the back end nor its threads. */
import type { BackendName } from "../../backends/backend.js";
import type { Range, Runner } from "../../engine/backend.js";
import { InputError } from "../../errors.js";
import type { Options } from "../../options.js";
import { withPauses } from "../../pause.js";
import type { Supervisor } from "../../supervisor.js";
import type { Source } from "../../tally.js";
import type { KrylovJob } from "../job.js";
import type { Problem } from "../problems/problem.js";
import { pool, type Stack, stackOf } from "./pool.js";

/** The first blocks are also the groups whose spread sets the default margin. */
const GROUPS = 32;
/** A block stays in the processor's cache. */
const BLOCK = { values: 2 ** 16, least: 4, most: 128 };
/** What a slot of the back end is asked for at a time. */
const REQUEST = { values: 2 ** 21, seconds: 0.1 };

export interface Sample {
  job: KrylovJob;
  instances: number;
  /** How many of the first instances have a matrix of their own. */
  distinct: number;
  chunks: Problem["chunks"];
}

export interface Gathered {
  pooled: Float64Array;
  groups: Float64Array[];
  source?: Source;
}

export async function gather(sample: Sample, supervisor: Supervisor, options: Options): Promise<Gathered> {
  const { job, instances, distinct, chunks } = sample;
  const fitting = Math.max(BLOCK.least, Math.floor(BLOCK.values / job.cells));
  const block = Math.min(fitting, BLOCK.most, chunks?.chunk ?? BLOCK.most);
  const group = Math.min(block, Math.ceil(distinct / GROUPS));
  const grouped = group * Math.min(GROUPS, Math.floor(distinct / group));
  const blockEnd = (first: number): number => Math.min(instances, first + (first < grouped ? group : block));

  const gathered: Gathered = { pooled: new Float64Array(job.cells), groups: [] };
  let done = 0;
  const pooling = (stack: Stack): Promise<Float64Array> => withPauses(pool(stack, job), options.signal);
  async function use(range: Range, values: Stack["columns"], backend: BackendName): Promise<void> {
    for (let first = range.first; first < range.first + range.count; first = blockEnd(first)) {
      const count = blockEnd(first) - first;
      const from = (first - range.first) * job.cells;
      const columns = values.subarray(from, from + count * job.cells);
      const part = await pooling({ columns, weights: new Float64Array(count).fill(1) });
      if (first < grouped) gathered.groups.push(part);
      gathered.pooled = first === 0 ? part : await pooling(stackOf([gathered.pooled, part], [first, count]));
    }
    done = range.first + range.count;
    options.onProgress?.({ done, total: instances, backend });
  }

  while (done < instances) {
    const range = chunks ? wholeBlocks(done, chunks.chunk, instances, blockEnd) : { first: 0, count: instances };
    const ensemble = (await chunks?.ensembleOf(range)) ?? job.ensemble;
    if (job.symmetric && job.on === "operator" && ensemble.form === "matrices") throw mixedMatrices(range);
    async function fill(runner: Runner, source: Source): Promise<void> {
      const ranges = requests({ first: done, count: range.first + range.count - done }, job, runner, blockEnd);
      await inOrder(ranges, runner, options.signal, (part, values) => use(part, values, source.backend));
      gathered.source = source;
    }
    await supervisor.attempt({ ...job, ensemble }, fill, () => done);
  }
  return gathered;
}

function mixedMatrices({ first, count }: Range): InputError {
  return new InputError(
    "problem.sample",
    `the first matrices are symmetric with no negative eigenvalue, but one of instances ${first} to ` +
      `${first + count - 1} is not; fit needs one of each sort among the first few`,
  );
}

/** As many blocks as fit in `most` instances, and at least one. */
function wholeBlocks(first: number, most: number, end: number, blockEnd: (first: number) => number): Range {
  let last = blockEnd(first);
  while (last < end && blockEnd(last) - first <= most) last = blockEnd(last);
  return { first, count: last - first };
}

function* requests(whole: Range, job: KrylovJob, runner: Runner, blockEnd: (first: number) => number): Iterable<Range> {
  // Several to a slot, so that this thread pools one while the back end runs the next.
  const wanted = Math.min((REQUEST.seconds * runner.speed) / job.work, whole.count / (4 * runner.slots));
  const most = Math.min(REQUEST.values / job.cells, Math.max(runner.grain, wanted));
  for (let { first } = whole, end = first + whole.count; first < end; ) {
    const range = wholeBlocks(first, most, end, blockEnd);
    first += range.count;
    yield range;
  }
}

/** Keeps the runner's slots busy, and hands on the values in the order of the ranges. */
async function inOrder(
  ranges: Iterable<Range>,
  runner: Runner,
  signal: AbortSignal | undefined,
  use: (range: Range, values: Stack["columns"]) => Promise<void>,
): Promise<void> {
  const stop = new AbortController();
  const either = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
  const waiting = ranges[Symbol.iterator]();
  const running: { range: Range; values: Promise<Stack["columns"] | undefined> }[] = [];
  function startNext(): void {
    const { done, value: range } = waiting.next();
    if (!done) running.push({ range, values: runner.values(range, either).catch((error) => void stop.abort(error)) });
  }
  try {
    either.throwIfAborted();
    for (let slot = 0; slot < runner.slots; slot++) startNext();
    for (let oldest = running.shift(); oldest; oldest = running.shift()) {
      const values = await oldest.values;
      if (either.aborted || !values) throw either.reason;
      startNext();
      await use(oldest.range, values);
    }
  } finally {
    // Every slot ends before the caller hears of a failure, so that nothing is left running.
    if (running.length > 0) stop.abort();
    await Promise.all(running.map(({ values }) => values));
  }
}
