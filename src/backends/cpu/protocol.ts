/** What passes between the pool and a worker. */

import type { Range } from "../../math/job.js";
import type { Summary } from "../../math/statistics/summary.js";
import type { WeightedSums } from "../../math/statistics/weighted.js";
import type { AnyJob } from "../backend.js";
import type { Leading } from "../runner.js";

export interface Answers {
  summary: [Summary, Leading];
  values: Float32Array;
  weighted: WeightedSums;
}

export interface Request {
  /** Sent with a worker's first range of a job. */
  job?: AnyJob;
  range: Range;
  wanted: keyof Answers;
  /** For a summary: how many of the first instances' own values go with it. */
  leading?: number;
  /** For weighted sums: which of the job's planted jobs. */
  planted?: number;
  /** The last reply's buffers, to be filled again, so that a long run makes no garbage. */
  spare?: Summary;
}

/** A failure has a field where the spec is at fault. */
export type Reply = { answer: Answers[keyof Answers] } | { failure: string; field?: string };

export function buffersOf({ starts, words, extremes }: Summary): ArrayBuffer[] {
  return [starts, words, extremes].map(({ buffer }) => buffer as ArrayBuffer);
}
