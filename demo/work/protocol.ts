/** What the page and its workers say to each other. */
import type { asRule, BenchResult, Progress, TaskResult } from "avgcase";
import type { Draft, Failure, Linked, Upload } from "../job.js";

export type Request =
  /** It does not begin work that would take over `affordable` seconds. */
  | ({ type: "run"; upload?: Upload; affordable: number } & Linked)
  | { type: "rule"; method: unknown; spec: Draft; upload?: Upload }
  | { type: "read"; files: File[] }
  | { type: "bench" }
  | { type: "cancel" };

/** A request ends with one of these, or with a failure. */
export interface Answers {
  run: TaskResult | { wouldTake: number };
  rule: Awaited<ReturnType<typeof asRule>>;
  read: { problem: Draft; summary: string; warnings: string[] };
  bench: BenchResult;
}

export type Update = { type: "progress"; progress: Progress } | { type: "partial"; result: TaskResult };

export type Reply = Update | { type: "answer"; answer: unknown } | { type: "failure"; failure: Failure };
