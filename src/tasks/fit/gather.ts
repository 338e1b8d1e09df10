/** Runs the instances on a back end and pools them, in blocks that depend on neither the back end nor its threads. */
import type { BackendName } from "../../backends/backend.js";
import type { Runner } from "../../backends/runner.js";
import { InputError } from "../../base/errors.js";
import { withPauses } from "../../base/pause.js";
import type { Range } from "../../math/job.js";
import type { KrylovJob } from "../../math/linear/job.js";
import type { Problem } from "../../math/linear/problems/problem.js";
import type { Options } from "../../runtime/options.js";
import { schedule } from "../../runtime/scheduler.js";
import type { Supervisor } from "../../runtime/supervisor.js";
import type { Source } from "../../runtime/tally.js";
import { pool, type Stack, stackOf } from "./pool.js";

/** The first blocks are also the groups whose spread sets the default margin. */
const GROUPS = 32;
/** A block stays in the processor's cache. */
const BLOCK = { values: 2 ** 16, least: 4, most: 128 };
/** That a slot of the back end is asked for at a time. */
const MOST_VALUES = 2 ** 21;

export interface Sample {
  job: KrylovJob;
  instances: number;
  /** How many of the first instances have a matrix of their listed. */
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
      const whole = { first: done, count: range.first + range.count - done };
      // Several to a slot, so that this thread pools one while the back end runs the next.
      const most = Math.min(MOST_VALUES / job.cells, Math.max(runner.grain, whole.count / (4 * runner.slots)));
      let pooled: Promise<void> = Promise.resolve();
      const run: Runner["run"] = async (part, signal) => {
        const ready = Promise.all([runner.values(part, signal), pooled]);
        pooled = ready.then(([values]) => use(part, values, source.backend));
        // The next range hears of a failure, or else the end does.
        pooled.catch(() => {});
        await ready;
      };
      const fitted = ({ first, count }: Range): Range =>
        wholeBlocks(first, Math.min(count, most), whole.first + whole.count, blockEnd);
      await schedule(job, { ...runner, run }, [whole], { signal: options.signal, fitted }).finally(() => pooled);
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
