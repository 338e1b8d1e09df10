/** The flags of long runs, and the work that they ask for. */
import type { Command } from "commander";
import { InputError } from "../base/errors.js";
import { formatValue } from "../base/format.js";
import type { Result } from "../runtime/result.js";
import type { Shard } from "../runtime/saving/shards.js";
import { runShard } from "../tasks/distributed.js";
import { forTerminal } from "../tasks/presentation/parts.js";
import { reportWith } from "../tasks/presentation/report.js";
import { counted } from "../tasks/presentation/text.js";
import { run, type SampledSpec, type Spec } from "../tasks/registry.js";
import { taskReport } from "../tasks/views.js";
import type { Work } from "./perform.js";

interface DistributionFlags {
  checkpoint?: string;
  shard?: string;
  queue?: string;
  json?: boolean;
  out?: string[];
}

export function addDistributionFlags(command: Command): void {
  command
    .optionsGroup("Long runs:")
    .option("--checkpoint <file>", "save to this file about every second, and resume if it exists")
    .option("--shard <k/n>", "run only part k of n, for avgcase merge; counts from 1")
    .option("--queue <url>", "run on the workers of this Redis, as in redis://host:6379");
}

export function workFor(command: Command, spec: Spec): Work<Result<object>> {
  const { checkpoint, shard, queue, json, out = [] } = command.opts<DistributionFlags>();
  const saving = checkpoint === undefined ? {} : { checkpoint };
  if (queue !== undefined) {
    if (shard !== undefined)
      throw new InputError("--shard", "does not go with --queue, which shares the work out itself");
    const own = ["backend", "threads", "audit"].find((flag) => command.getOptionValueSource(flag) === "cli");
    if (own)
      throw new InputError(
        own === "audit" ? "--no-audit" : `--${own}`,
        "does not go with --queue; give it to avgcase worker",
      );
    return {
      compute: async ({ signal, onProgress }) =>
        (await import("../tasks/queue.js")).runOnQueue(spec as SampledSpec, { queue, signal, onProgress, ...saving }),
      report: taskReport,
    };
  }
  if (shard === undefined) return { compute: (options) => run(spec, { ...options, ...saving }), report: taskReport };

  const [, index, count] = /^(\d+)\/(\d+)$/.exec(shard.trim())?.map(Number) ?? [];
  if (count === undefined) throw new InputError("--shard", `expected k/n, as in 3/8, got ${formatValue(shard)}`);
  if (!(json || out.length > 0) || !out.every((path) => /\.json$/i.test(path)))
    throw new InputError(
      "--shard",
      "a shard is saved as JSON for avgcase merge: give --out with a .json file, or --json",
    );
  return {
    compute: (options): Promise<Shard> => runShard(spec as SampledSpec, { index, count }, { ...options, ...saving }),
    report: shardReport,
    isPart: true,
  };
}

const shardReport = reportWith<Shard>({
  parts: ({ shard, run }) => [
    forTerminal(
      `Shard ${shard.index} of ${shard.count} is done, with ${counted(run.instances, "instance")}. avgcase merge joins all the shards.`,
    ),
  ],
  records: () => [],
});
