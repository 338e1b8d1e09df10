/** What every command that computes has in common: its flags, the progress bar, and where the result goes. */
import { resolve } from "node:path";
import type { Command } from "commander";
import { BACKENDS } from "../backends/backend.js";
import { InputError } from "../base/errors.js";
import { formatList } from "../base/format.js";
import { checkWritable, writeWhole } from "../io/files.js";
import { jsonText } from "../io/json-text.js";
import type { Options } from "../runtime/options.js";
import { checkDrawable } from "../tasks/choices.js";
import type { Report } from "../tasks/presentation/report.js";
import { collect } from "./flags.js";
import { EXTENSIONS, outputFor } from "./outputs.js";
import { progressBar } from "./progress.js";
import { complain, textWidth } from "./terminal.js";
import { numberOrText } from "./values.js";

export interface Work<Shown> {
  compute(options: Options<unknown>): Promise<Shown>;
  report: Report<Shown>;
  /** What will be run, so that a figure that cannot be drawn is refused first. */
  spec?: object;
  /** Files that `--out` must not replace. */
  inputs?: string[];
  /** Whether it is one shard, of which a partial result would say nothing. */
  isPart?: boolean;
}

interface RunFlags extends Pick<Options, "backend" | "threads" | "audit"> {
  json?: boolean;
  out?: string[];
  checkpoint?: string;
}

export function addBackendFlags(command: Command): void {
  const backends = formatList(["auto", ...BACKENDS], "or");
  command
    .optionsGroup("Options:")
    .option("--backend <name>", `${backends} (default: auto, a real GPU for all but short jobs)`)
    .option("--threads <number>", "workers of the cpu back end (default: one for each core)", numberOrText)
    .option("--no-audit", "do not run a few instances again in f64, to check the back end");
}

export function addOutputFlags(command: Command): void {
  command
    .optionsGroup("Options:")
    .option("--json", "print the whole result as JSON, and nothing else")
    .option("--out <file>", `also write a ${EXTENSIONS} file; may be repeated`, collect);
}

export function addRunFlags(command: Command): void {
  addBackendFlags(command);
  addOutputFlags(command);
}

export async function perform<Shown>(command: Command, work: Work<Shown>, signal: AbortSignal): Promise<void> {
  const { backend, threads, audit, json, out = [], checkpoint } = command.opts<RunFlags>();
  const files = out.map((path) => ({ path, output: outputFor(path) }));
  if (work.spec && files.some(({ output }) => output.draws)) checkDrawable(work.spec);
  for (const path of checkpoint ? [...out, checkpoint] : out) await checkWritable(path, work.inputs ?? []);
  if (checkpoint && out.some((path) => resolve(path) === resolve(checkpoint)))
    throw new InputError("--out", "names the same file as --checkpoint");
  function print(result: Shown): void {
    process.stdout.write(json ? jsonText(result) : work.report.table(result, textWidth()));
  }

  const bar = await progressBar();
  let soFar: (() => Promise<unknown>) | undefined;
  const onProgress: Options["onProgress"] = (progress, latest) => {
    bar?.update(progress);
    soFar = latest;
  };
  const result = await work
    .compute({ backend, threads, audit, signal, onProgress, onWarning: (text) => complain(`warning: ${text}`) })
    .finally(bar?.stop)
    .catch(async (error) => {
      if (signal.aborted && soFar && !work.isPart) print((await soFar()) as Shown);
      throw error;
    });
  // A file that fails now must take neither the result nor the other files with it.
  const failures: unknown[] = [];
  for (const { path, output } of files) {
    await output
      .render(result, work.report)
      .then((blocks) => writeWhole(path, blocks))
      .catch((error) => failures.push(error));
  }
  print(result);
  if (failures.length > 0) throw failures[0];
}
