/** The tasks whose instances can be spread over processes, and their shards. */
import { specToResume } from "#checkpoint";
import { mergeShards, runOneShard } from "#shards";
import { InputError } from "../base/errors.js";
import { withReading } from "../io/reading.js";
import { checkSamplingOptions, refuseFiles, type SamplingOptions } from "../runtime/options.js";
import type { Prepare } from "../runtime/sampled-run.js";
import type { MergeOptions, Shard } from "../runtime/saving/shards.js";
import { type SampledResult, type SampledSpec, TASKS, taskOf } from "./registry.js";
import type { Task } from "./task.js";

export type { Shard } from "../runtime/saving/shards.js";

export function sampledTaskOf(spec: unknown): Required<Task> {
  const names = Object.entries(TASKS).flatMap(([name, task]) => ("prepare" in task ? name : []));
  return taskOf(spec, names) as Required<Task>;
}

export const prepareShared: Prepare = async (spec, reading) => {
  const { prepare } = sampledTaskOf(spec);
  const { problem, payoff, losses } = Object(spec);
  if (typeof losses === "function")
    throw new InputError("losses", "a function cannot be sent to another process; use a formula or a table");
  if (typeof payoff === "function" || Object(problem).kind === "custom") {
    const field = typeof payoff === "function" ? "payoff" : "problem.sample";
    throw new InputError(field, "a function cannot be sent to another process; use a formula or matrices");
  }
  return prepare(spec, reading);
};

/** Runs part `index` of `count` equal parts of a spec's instances. They count from 1. */
export async function runShard(
  spec: SampledSpec,
  shard: Shard["shard"],
  options: SamplingOptions = {},
): Promise<Shard> {
  refuseFiles(checkSamplingOptions(options), "a shard");
  return withReading(options, async (reading, relayed) =>
    runOneShard((some) => prepareShared(some, reading), await specToResume(spec, options), shard, relayed),
  );
}

/** The result of the whole run, from all of its shards in any order. They are taken one at a time. */
export function merge(
  shards: Iterable<Shard> | AsyncIterable<Shard>,
  options: MergeOptions = {},
): Promise<SampledResult> {
  return mergeShards(prepareShared, shards, options) as Promise<SampledResult>;
}
