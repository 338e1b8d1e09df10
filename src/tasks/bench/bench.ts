/** `bench`, as the library and the command offer it. */
import * as z from "zod";
import { LIMITS } from "../../base/limits.js";
import { check } from "../../base/spec/check.js";
import { count, fields } from "../../base/spec/fields.js";
import { type Options, optionsSchema, type Progress } from "../../runtime/options.js";
import type { Bench } from "./measure.js";

export const SECONDS = { usual: 45, most: 3600 };
/** The time holds this many timed runs: about a third of it goes to them, and the rest to compiling and to finding their size. */
const RUNS = 50;

export interface BenchOptions extends Pick<Options, "threads" | "signal"> {
  /** By default both. */
  backend?: "cpu" | "webgpu";
  /** The most that it may take; 45 by default. */
  seconds?: number;
  /** It counts checks and jobs. */
  onProgress?: (progress: Progress) => void;
}

/** Checks each back end against the reference, and times it. A job that fails has its `error` in the result. */
export async function bench(given: BenchOptions = {}): Promise<Bench> {
  const schema = fields({
    backend: z.enum(["cpu", "webgpu"]).optional(),
    threads: count(LIMITS.threads).optional(),
    seconds: count(SECONDS.most).optional(),
    signal: optionsSchema.shape.signal,
    onProgress: optionsSchema.shape.onProgress,
  });
  check(schema, given, "options");
  const { seconds = SECONDS.usual, signal = new AbortController().signal, onProgress, ...options } = given;
  const { measure } = await import("./measure.js");
  return measure({ ...options, signal }, { limit: seconds, run: seconds / RUNS }, (done, total, backend) =>
    onProgress?.({ done, total, backend }),
  );
}
