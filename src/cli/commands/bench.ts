/** `avgcase bench`. */
import type { Command } from "commander";
import * as z from "zod";
import { BackendError } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { check } from "../../base/spec/check.js";
import { count, fields } from "../../base/spec/fields.js";
import { jsonText } from "../../io/json-text.js";
import { measure } from "../../tasks/bench/measure.js";
import { benchTable, failuresOf } from "../../tasks/bench/report.js";
import { counted } from "../../tasks/presentation/text.js";
import { progressBar } from "../progress.js";
import { textWidth } from "../terminal.js";
import { numberOrText } from "../values.js";

const SECONDS = { usual: 45, most: 3600 };
/** The time holds this many timed runs: about a third of it goes to them, and the rest to compiling and to finding their size. */
const RUNS = 50;

const flagsSchema = fields({
  backend: z.enum(["cpu", "webgpu"]).optional(),
  threads: count(LIMITS.threads).optional(),
  seconds: count(SECONDS.most).default(SECONDS.usual),
  json: z.boolean().optional(),
});

export function addBenchCommand(program: Command, signal: AbortSignal): void {
  program
    .command("bench")
    .description("check each back end against the reference, and time it, in under a minute")
    .option("--backend <name>", "only cpu or only webgpu")
    .option("--threads <number>", "workers of the cpu back end (default: one for each core)", numberOrText)
    .option("--seconds <number>", `the most that it may take (default: ${SECONDS.usual})`, numberOrText)
    .option("--json", "print the figures as JSON")
    .action(async (flags: unknown) => {
      const { seconds, json, ...options } = check(flagsSchema, flags, "options");
      const bar = await progressBar();
      const bench = await measure(
        { ...options, signal },
        { limit: seconds, run: seconds / RUNS },
        (done, total, backend) => bar?.update({ done, total, backend }),
      ).finally(bar?.stop);
      const runtime = `Node ${process.versions.node}, ${process.platform} ${process.arch}`;
      process.stdout.write(json ? jsonText({ runtime, ...bench }) : benchTable(bench, runtime, textWidth()));
      const failures = failuresOf(bench).length;
      if (failures > 0) throw new BackendError(`${counted(failures, "job")} failed`);
      if (!bench.backends.some(({ available }) => available)) throw new BackendError(bench.backends[0].device);
    });
}
