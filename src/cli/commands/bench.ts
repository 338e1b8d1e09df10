/** `avgcase bench`. */
import type { Command } from "commander";
import { BackendError } from "../../base/errors.js";
import { jsonText } from "../../io/json-text.js";
import { type BenchOptions, bench, SECONDS } from "../../tasks/bench/bench.js";
import { benchTable, failuresOf } from "../../tasks/bench/report.js";
import { counted } from "../../tasks/presentation/text.js";
import { progressBar } from "../progress.js";
import { textWidth } from "../terminal.js";
import { numberOrText } from "../values.js";

export function addBenchCommand(program: Command, signal: AbortSignal): void {
  program
    .command("bench")
    .description("check each back end against the reference, and time it, in under a minute")
    .option("--backend <name>", "only cpu or only webgpu")
    .option("--threads <number>", "workers of the cpu back end (default: one for each core)", numberOrText)
    .option("--seconds <number>", `the most that it may take (default: ${SECONDS.usual})`, numberOrText)
    .option("--json", "print the figures as JSON")
    .action(async ({ json, ...options }: BenchOptions & { json?: boolean }) => {
      const bar = await progressBar();
      const found = await bench({ ...options, signal, onProgress: bar?.update }).finally(bar?.stop);
      const runtime = `Node ${process.versions.node}, ${process.platform} ${process.arch}`;
      process.stdout.write(json ? jsonText({ runtime, ...found }) : benchTable(found, runtime, textWidth()));
      const failures = failuresOf(found).length;
      if (failures > 0) throw new BackendError(`${counted(failures, "job")} failed`);
      if (!found.backends.some(({ available }) => available)) throw new BackendError(found.backends[0].device);
    });
}
