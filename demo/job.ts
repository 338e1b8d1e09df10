import type { Options, TaskResult } from "avgcase";

/** A spec as a link or a field gives it. Only the library judges whether it is valid. */
export type Draft = Record<string, unknown>;

/** All that the address holds. */
export interface Linked {
  spec: Draft;
  backend: NonNullable<Options["backend"]>;
}

/** Files that were chosen together. Two of them may share a name and a date, but not an `id`. */
export interface Upload {
  id: number;
  files: File[];
}

/** What the page is set to. */
export interface Job extends Linked {
  /** What made the spec. Only a control's is fitted to its problem: see `attempt.ts`. */
  source: "link" | "editor" | "control";
  upload?: Upload & {
    /** What stands for the files in a problem: their names, or their numbers. */
    contents: unknown;
    summary: string;
    /** What the reader skipped or assumed. */
    warnings: string[];
  };
}

/** An error as it crosses from a worker. `field` is a path in the spec, where the error has one. */
export interface Failure {
  field?: string;
  reason: string;
}

export function isDraft(value: unknown): value is Draft {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function draftOf(value: unknown): Draft {
  return isDraft(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A value of the spec as a text field shows it. */
export function textOf(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

export function taskOf(spec: Draft): string {
  return textOf(spec.task ?? "estimate");
}

/** A method or a learner is a name, or an object with one. */
export function entryOf(entry: unknown): Draft {
  return isDraft(entry) ? entry : { name: entry };
}

export function nameOf(entry: unknown): string {
  return textOf(entryOf(entry).name);
}

/** Whether the problem is made of rows of data, as a mini-batch and the loss need. */
export function hasRows({ problem }: Draft): boolean {
  const { kind, as } = draftOf(problem);
  return (kind === "matrix" ? as : kind) === "least-squares";
}

/** The job's upload, if its problem is still that of the files. */
export function uploadInUse({ spec, upload }: Job): Job["upload"] {
  const { matrices, files } = draftOf(spec.problem);
  return upload && textOf(matrices ?? files) === textOf(upload.contents) ? upload : undefined;
}

/** The spec that ran, with its defaults filled in. Of a sweep, its first point's. */
export function filledIn(result: TaskResult): Draft {
  return { ...("points" in result ? result.points[0].result : result).spec };
}

export function parseSpec(text: string): Draft {
  const spec: unknown = JSON.parse(text);
  if (!isDraft(spec)) throw new Error("expected the spec in braces");
  return spec;
}

export function failureOf(error: unknown): Failure {
  const { field, reason, message } = draftOf(error);
  return typeof field === "string" ? { field, reason: String(reason) } : { reason: String(message ?? error) };
}
