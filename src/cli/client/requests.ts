/** What the Python client can ask for. Keys of the spec and options both arrive as keyword arguments, and part here. */
import * as z from "zod";
import { devices } from "../../backends/choose.js";
import { InputError } from "../../base/errors.js";
import { check } from "../../base/spec/check.js";
import { checkWritable, writeWhole } from "../../io/files.js";
import { readJson } from "../../io/json.js";
import { readSpec, resolvePaths, specIn } from "../../io/spec-file.js";
import type { Options, SamplingOptions } from "../../runtime/options.js";
import type { Result } from "../../runtime/result.js";
import type { EstimateSpec } from "../../tasks/estimate/spec.js";
import { openResult } from "../../tasks/open-result.js";
import type { Choices } from "../../tasks/presentation/picture.js";
import { DEFAULT_WIDTH } from "../../tasks/presentation/text.js";
import { run, type SampledSpec, type Spec } from "../../tasks/registry.js";
import { replay } from "../../tasks/replay/replay.js";
import { taskReport } from "../../tasks/views.js";
import { outputFor } from "../outputs.js";
import { asSpec } from "./spec.js";

export type Watchers = Required<Pick<Options, "signal" | "onProgress" | "onWarning">>;

interface Job {
  /** A spec, a result, or the path of either. */
  spec: unknown;
  /** In place of its values. */
  keys: Record<string, unknown> & Pick<SamplingOptions, "backend" | "threads" | "audit" | "checkpoint">;
  /** The task of the function that was called, if it has one. */
  task?: string;
}

interface Shown {
  result: Result<object>;
  choices: Choices;
}

async function jobOf(
  { spec: base, keys, task }: Job,
  watchers: Watchers,
): Promise<{ spec: object; options: SamplingOptions; queue?: string }> {
  const { backend, threads, audit, checkpoint, queue, ...own } = keys;
  const saved = typeof base === "string" ? await readSpec(base, watchers.signal) : specIn(base ?? {}, "spec");
  const spec = resolvePaths(asSpec({ ...(task && { task }), ...saved, ...own }) as object);
  if (task) check(z.object({ task: z.literal(task) }), spec);
  const options = { backend, threads, audit, ...(checkpoint !== undefined && { checkpoint }), ...watchers };
  return { spec, options, queue: queue as string | undefined };
}

function textOf(result: Result<object>): string {
  return taskReport.table(result, DEFAULT_WIDTH);
}

export const REQUESTS = {
  async run(job: Job, watchers: Watchers): Promise<object> {
    const { spec, options, queue } = await jobOf(job, watchers);
    const result = await (queue === undefined
      ? run(spec as Spec, options)
      : (await import("../../tasks/queue.js")).runOnQueue(spec as SampledSpec, { ...options, queue }));
    return { result, text: textOf(result) };
  },

  async replay(job: Job & { instance: number }, watchers: Watchers): Promise<object> {
    const { spec, options, queue } = await jobOf(job, watchers);
    if (queue !== undefined) throw new InputError("queue", "does not go with replay, which runs one instance");
    const result = await replay(spec as EstimateSpec, job.instance, options);
    return { result, text: textOf(result) };
  },

  async load({ path }: { path: string }, { signal }: Watchers): Promise<object> {
    const { result } = openResult(await readJson(path, signal), path);
    return { result, text: textOf(result) };
  },

  async save({ result, choices, path }: Shown & { path: string }): Promise<void> {
    const output = outputFor(path, "path");
    const [choice] = Object.keys(choices);
    if (choice && !output.draws) throw new InputError(choice, `is a choice for a figure, and ${path} holds none`);
    await checkWritable(path, []);
    await writeWhole(path, await output.render(result, taskReport, choices));
  },

  text: ({ result }: Shown): string => textOf(openResult(result).result),
  records: ({ result }: Shown): unknown[] => [...taskReport.records(openResult(result).result)].flat(),
  html: async ({ result }: Shown): Promise<string> => (await import("../../plot/notebook.js")).notebookHtml(result),
  picture: async ({ result, choices, size }: Shown & { size: [number, number] }): Promise<object> =>
    (await import("../../plot/plain.js")).plainPicture(result, choices, size),
  devices,
};
