import type * as z from "zod";
import type { Reading } from "../base/reading.js";
import type { SamplingOptions } from "../runtime/options.js";
import { checkSamplingOptions } from "../runtime/options.js";
import type { Result } from "../runtime/result.js";
import type { Prepare, Prepared } from "../runtime/sampled-run.js";
import { complete } from "../runtime/sampled-run.js";

/** One thing that avgcase does. The library's function, the command with its flags and the JSON Schema come from this. */
export interface Task<Spec = never, Shown = Result<object>, Given = never> {
  summary: string;
  schema: z.ZodObject;
  /** Command lines, without the leading `avgcase`. */
  examples: string[];
  run(spec: Spec, options: Given, reading: Reading): Promise<Shown>;
  /** Only where instances can be run apart: through checkpoints, shards and the queue. */
  prepare?: Prepare;
}

/** For a task that fills a tally with instances, and reads its result off that. */
export function sampled<Spec, Shown extends Result<object>>(
  prepare: (spec: unknown, reading: Reading) => Promise<Prepared<Shown>>,
): Required<Pick<Task<Spec, Shown, SamplingOptions<Shown>>, "run" | "prepare">> {
  return {
    prepare,
    async run(spec, options, reading): Promise<Shown> {
      const began = performance.now();
      checkSamplingOptions(options);
      return complete(await prepare(spec, reading), options, { began });
    },
  };
}
