/** A worker: it takes tickets from BullMQ, one at a time, until it is closed. */
import { once } from "node:events";
import type { Job } from "bullmq";
import { leaseDevice } from "../../backends/webgpu/device.js";
import { BackendError, InputError, messageOf } from "../../base/errors.js";
import { checkOptions, type Options } from "../options.js";
import type { Prepare } from "../sampled-run.js";
import { addressOf } from "./address.js";
import { Board } from "./board.js";
import { connect, RELEASE } from "./connection.js";
import { Jobs } from "./jobs.js";
import { failureText } from "./messages.js";
import { briefly } from "./waiting.js";

export interface WorkerOptions extends Pick<Options, "backend" | "threads" | "audit"> {
  /** The Redis to take jobs from, as in `redis://host:6379`. */
  queue: string;
}

export interface RunningWorker {
  /** Hands in what is done of the current range, and disconnects. */
  close(): Promise<void>;
}

/** A dead worker's lock runs out, and one of the next two checks hands its ticket on. */
const LOCK_MS = 12_000;
const STALLED_CHECK_MS = 2000;
/** A ticket that has outlived this many workers is probably what ends them. */
const MOST_DEATHS = 3;

export async function serve(
  options: WorkerOptions,
  prepare: Prepare,
  log: (line: string) => void,
): Promise<RunningWorker> {
  const { queue, ...rest } = { ...options };
  const address = addressOf(queue);
  const { backend, threads, audit, ...others } = checkOptions(rest);
  const [other] = Object.keys(others);
  if (other) throw new InputError(other, "is not an option of a worker; expected queue, backend, threads or audit");
  // Otherwise this worker would fail every job that it touches.
  if (backend === "webgpu") (await leaseDevice({ software: true })).release();
  const { redis, bullmq } = await connect(address, "worker");
  const stop = new AbortController();
  const jobs = new Jobs({ backend, threads, audit, signal: stop.signal }, prepare);
  let busy = false;

  async function use({ id = "", data, stalledCounter }: Job): Promise<void> {
    const board = new Board(redis, String(Object(data).job));
    try {
      if (stalledCounter >= MOST_DEATHS)
        throw new BackendError(`${MOST_DEATHS} workers in turn died or froze on this job, perhaps for want of memory`);
      await jobs.runRange(board, id);
    } catch (error) {
      if (stop.signal.aborted) return;
      if (await board.fail(failureText(error))) log(`a job failed: ${messageOf(error)}`);
    }
  }

  const worker = new bullmq.Worker(RELEASE, use, {
    connection: redis,
    lockDuration: LOCK_MS,
    lockRenewTime: LOCK_MS / 4,
    stalledInterval: STALLED_CHECK_MS,
    maxStalledCount: MOST_DEATHS,
    runRetryDelay: 1000,
    removeOnComplete: { count: 0 },
    removeOnFail: { count: 0 },
  });
  // These are lost locks and lost connections, and both heal by themselves.
  worker.on("error", () => {});
  worker.on("active", () => {
    busy = true;
  });
  worker.on("completed", () => {
    busy = false;
  });
  redis.on("ready", () => log(`connected to ${address.name} again`));
  log(`waiting for jobs from ${address.name}`);

  return {
    async close(): Promise<void> {
      await worker.pause(true);
      stop.abort();
      if (busy && !worker.closing) await briefly(once(worker, "completed"));
      // By force, since BullMQ would otherwise wait for a Redis that is away.
      await briefly(worker.close(true));
      redis.disconnect();
    },
  };
}
