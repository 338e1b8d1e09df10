/** `avgcase merge <files>`. */
import type { Command } from "commander";
import { LIMITS } from "../../base/limits.js";
import { nameOf } from "../../io/files.js";
import { readJson } from "../../io/json.js";
import type { Shard } from "../../runtime/saving/shards.js";
import { merge } from "../../tasks/distributed.js";
import { taskReport } from "../../tasks/views.js";
import { addExamples } from "../help.js";
import { addOutputFlags, perform } from "../perform.js";

export function addMergeCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("merge")
    .description("join the shards of a run into its result")
    .argument("<files...>", "every shard, in any order");
  addOutputFlags(command);
  addExamples(command, ["merge part*.json --out result.json"]);

  command.action(async (files: string[]) => {
    async function* shards(): AsyncIterable<Shard> {
      for (const file of files) yield (await readJson(file, signal, LIMITS.shardBytes)) as Shard;
    }
    const compute = (): ReturnType<typeof merge> => merge(shards(), { names: files.map(nameOf), signal });
    await perform(command, { compute, report: taskReport, inputs: files }, signal);
  });
}
