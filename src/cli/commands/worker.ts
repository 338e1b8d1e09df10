/** `avgcase worker --queue <url>`. */
import { once } from "node:events";
import type { Command } from "commander";
import type { WorkerOptions } from "../../runtime/queue/worker.js";
import { prepareShared } from "../../tasks/distributed.js";
import { addExamples } from "../help.js";
import { addBackendFlags } from "../perform.js";
import { complain } from "../terminal.js";

export function addWorkerCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("worker")
    .description("compute for the runs on a queue, until stopped")
    .requiredOption("--queue <url>", "the Redis to take jobs from, as in redis://host:6379");
  addBackendFlags(command);
  addExamples(command, ["worker --queue redis://host:6379 --backend cpu --threads 8"]);

  command.action(async (options: WorkerOptions) => {
    const { serve } = await import("../../runtime/queue/worker.js");
    const worker = await serve(options, prepareShared, complain);
    if (!signal.aborted) await once(signal, "abort");
    await worker.close();
  });
}
