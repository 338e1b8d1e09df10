/** `avgcase/queue`, for Node. Whatever is exported here is kept in every later release. */

import { InputError } from "../base/errors.js";
import { checkSamplingOptions, refuseFiles, type SamplingOptions } from "../runtime/options.js";
import { addressOf } from "../runtime/queue/address.js";
import { Client } from "../runtime/queue/client.js";
import { type RunningWorker, serve, type WorkerOptions } from "../runtime/queue/worker.js";
import { prepareShared, sampledTaskOf } from "./distributed.js";
import type { ResultFor, SampledSpec, SweptSampledSpec } from "./registry.js";
import { isSwept, runSweep } from "./sweep/sweep.js";

export type { WorkerOptions };

export interface QueueOptions<Shown = unknown>
  extends Pick<SamplingOptions<Shown>, "signal" | "onProgress" | "checkpoint"> {
  /** The Redis that the workers listen to, as in `redis://host:6379`. */
  queue: string;
}

/** Gives the result of `run`, computed by the workers. After a crash, the same call picks the job up again. */
export async function runOnQueue<Given extends SampledSpec | SweptSampledSpec>(
  spec: Given,
  options: QueueOptions<ResultFor<Given>>,
): Promise<ResultFor<Given>> {
  const { queue, ...rest } = { ...options } as QueueOptions;
  const client = new Client(addressOf(queue), prepareShared);
  const misplaced = (["backend", "threads", "device", "audit"] as const).find((key) => Object(rest)[key] !== undefined);
  if (misplaced) throw new InputError(misplaced, "does not go with a queue, where each worker has its own");
  refuseFiles(checkSamplingOptions(rest), "a queue");
  const { schema } = sampledTaskOf(spec);
  try {
    const result = await (isSwept(spec)
      ? runSweep(spec, schema, rest, (point, own) => client.run(point, own, { keep: true }))
      : client.run(spec, rest, { keep: false }));
    await client.removeKept();
    return result as ResultFor<Given>;
  } finally {
    client.close();
  }
}

/** Resolves once the worker is connected. It serves every client of that Redis, and outlasts a restart of it. */
export function startWorker(options: WorkerOptions): Promise<RunningWorker> {
  return serve(options, prepareShared, () => {});
}
