import * as z from "zod";
import { BACKENDS, type BackendName } from "../backends/backend.js";
import type { BackendChoice } from "../backends/choose.js";
import { InputError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { check } from "../base/spec/check.js";
import { count, fields } from "../base/spec/fields.js";

export interface Progress {
  /** Instances finished so far. */
  done: number;
  total: number;
  backend: BackendName;
  /** In a sweep: which point the counts belong to, from 1. */
  point?: { index: number; count: number };
}

/** How a spec is computed. These change the answer only by rounding. */
export interface Options<Shown = unknown> extends BackendChoice {
  /** `false` leaves out the audit, which runs a few instances again in f64. */
  audit?: boolean;
  signal?: AbortSignal;
  /** Files that the spec's paths may name, as a browser's file input gives them. */
  files?: readonly File[];
  /** Hears, before each stage of the work, roughly the seconds that it would take on this machine's CPU. Throw to call it off. */
  onForecast?: (seconds: number) => void;
  /** Hears at once of what should be known before the work, such as a need for over 2 GB. The result has it too. */
  onWarning?: (warning: string) => void;
  /** All tasks but `fit`, `tune` and `solve` also pass `soFar`, which makes a result of the instances done by its call. */
  onProgress?: (progress: Progress, soFar?: () => Promise<Shown>) => void;
}

/** The options of `estimate`, `regret` and `equilibrium`. */
export interface SamplingOptions<Shown = unknown> extends Options<Shown> {
  /** A file that is written about every second. If it exists, the run resumes from it. Node only. */
  checkpoint?: string;
}

function having(method: string, expected: string): z.ZodOptional<z.ZodCustom> {
  return z.custom((value) => typeof Object(value)[method] === "function", `expected ${expected}`).optional();
}

export const optionsSchema = fields({
  backend: z.enum(["auto", ...BACKENDS]).optional(),
  threads: count(LIMITS.threads).optional(),
  device: having("createBuffer", "a GPUDevice"),
  audit: z.boolean().optional(),
  signal: having("throwIfAborted", "an AbortSignal"),
  files: z.array(z.custom((file) => file instanceof File, "expected a File")).optional(),
  onForecast: having("call", "a function"),
  onWarning: having("call", "a function"),
  onProgress: having("call", "a function"),
});

export function checkOptions<Shown>(options: Options<Shown>): Options<Shown> {
  check(optionsSchema, options, "options");
  return options;
}

const samplingSchema = fields({ ...optionsSchema.shape, checkpoint: z.string().min(1).optional() });

export function refuseFiles({ files }: Pick<Options, "files">, saved: string): void {
  if (files?.length)
    throw new InputError("files", `does not go with ${saved}, which finds a job's files by their paths`);
}

export function checkSamplingOptions<Shown>(options: SamplingOptions<Shown>): SamplingOptions<Shown> {
  check(samplingSchema, options, "options");
  if (options.checkpoint) refuseFiles(options, "a checkpoint");
  return options;
}
