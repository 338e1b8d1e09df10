/** Runs a spec on a queue's workers. */

import { BackendError, InputError } from "../errors.js";
import { sentFiles } from "../io/files.js";
import { type Reading, withReading } from "../io/reading.js";
import { estimateSchema } from "../linear/spec.js";
import { prepareShared, sharedTaskSchema } from "../long/prepare.js";
import { equilibriumSchema } from "../online/equilibrium/spec.js";
import { regretSchema } from "../online/regret/spec.js";
import { checkSamplingOptions, type SamplingOptions } from "../options.js";
import { unlessAborted } from "../pause.js";
import type { Result } from "../result.js";
import type { ResultFor, SampledSpec, SweptSampledSpec } from "../run.js";
import { complete, type Fill } from "../sampling.js";
import { check } from "../spec/check.js";
import { isSwept, runSweep } from "../sweep/sweep.js";
import { type Address, addressOf } from "./address.js";
import type { Board } from "./board.js";
import { connect } from "./connection.js";
import { Link } from "./link.js";
import { readFiles, requestOf } from "./messages.js";
import { Submission } from "./submission.js";
import { briefly } from "./waiting.js";

export interface QueueOptions<Shown = unknown>
  extends Pick<SamplingOptions<Shown>, "signal" | "onProgress" | "checkpoint"> {
  /** The Redis that the workers listen to, as in `redis://host:6379`. */
  queue: string;
}

const SCHEMAS = { estimate: estimateSchema, regret: regretSchema, equilibrium: equilibriumSchema };

/** Gives the result of `run`, computed by the workers. After a crash, the same call picks the job up again. */
export async function runOnQueue<Given extends SampledSpec | SweptSampledSpec>(
  spec: Given,
  options: QueueOptions<ResultFor<Given>>,
): Promise<ResultFor<Given>> {
  const { queue, ...rest } = { ...options } as QueueOptions;
  const client = new Client(addressOf(queue));
  const misplaced = (["backend", "threads", "device", "audit"] as const).find((key) => Object(rest)[key] !== undefined);
  if (misplaced) throw new InputError(misplaced, "does not go with a queue, where each worker has its own");
  checkSamplingOptions(rest);
  const { task } = check(sharedTaskSchema, spec);
  try {
    const result = await (isSwept(spec)
      ? runSweep(spec, SCHEMAS[task], rest, (point, own) => client.run(point, own, { keep: true }))
      : client.run(spec, rest, { keep: false }));
    await client.removeKept();
    return result as ResultFor<Given>;
  } finally {
    client.close();
  }
}

class Client {
  private link?: Link;
  private readonly kept: Board[] = [];

  constructor(private readonly address: Address) {}

  /** @param keep Whether the sum stays in Redis for now, so that a restarted sweep does not redo this point. */
  run(spec: object, options: SamplingOptions<Result<object>>, { keep }: { keep: boolean }): Promise<Result<object>> {
    return withReading(options, (reading, own) => this.submit(spec, own, reading, keep));
  }

  private async submit(
    spec: object,
    options: SamplingOptions<Result<object>>,
    reading: Reading,
    keep: boolean,
  ): Promise<Result<object>> {
    const began = performance.now();
    // Read once, so that the workers get the very bytes that the methods were tuned to.
    const files = await readFiles(spec, options.signal);
    const prepared = await sentFiles.run(files, () => prepareShared(spec, reading));
    const request = requestOf(prepared.spec, files);
    let submission: Submission | undefined;

    const fill: Fill = async (_, tally, whole, { signal: given, onRange }) => {
      this.link ??= new Link(await connect(this.address, "client", given));
      submission ??= new Submission(this.link, request, prepared, tally);
      const signal = given ? AbortSignal.any([given, this.link.signal]) : this.link.signal;
      await unlessAborted(submission.fill(whole, { signal, onRange }), signal).catch((error) => {
        // An error of ioredis carries its command, which may be the login.
        if (!Object(error).command) throw error;
        throw new BackendError(`the Redis at ${this.address.name} refused a command: ${this.address.explain(error)}`);
      });
    };

    let finished = false;
    try {
      const result = await complete(prepared, options, { began, fill });
      finished = true;
      if (keep && submission) this.kept.push(submission.board);
      return result;
    } finally {
      if (submission) await briefly(submission.close(keep || !finished));
    }
  }

  removeKept(): Promise<void> {
    return briefly(Promise.all(this.kept.map((board) => board.remove())));
  }

  close(): void {
    this.link?.close();
  }
}
