/** What clients and workers send each other: a request, parts of its sum, and a failure. */
import * as z from "zod";
import { BackendError, InputError, messageOf } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { check } from "../../base/spec/check.js";
import { pathsIn } from "../../base/spec/paths.js";
import { readBytes } from "../../io/files.js";
import { parseJson } from "../../io/json.js";
import type { Prepared } from "../sampled-run.js";
import { digest } from "../saving/identity.js";
import { summaryBytes, summaryFrom } from "../saving/summary-bytes.js";
import { type Part, sourceSchema } from "../tally.js";
import { RELEASE } from "./connection.js";

/** Contents by path. On a worker a path is only a name. */
export type Files = Map<string, Buffer>;

export interface Request {
  /** JSON, with the SHA-256 of each file. Its own SHA-256 names the job. */
  text: string;
  /** By SHA-256. */
  contents: Map<string, Buffer>;
}

export async function readFiles(spec: unknown, signal = new AbortController().signal): Promise<Files> {
  const files: Files = new Map();
  for (const path of new Set(pathsIn(spec))) files.set(path, await readBytes(path, LIMITS.tableBytes, signal));
  return files;
}

export function requestOf(spec: object, files: Files): Request {
  const hashed = Array.from(files, ([path, bytes]) => ({ path, bytes, hash: digest(bytes) }));
  const text = JSON.stringify(
    { release: RELEASE, spec: { ...spec, plot: undefined }, files: hashed.map(({ path, hash }) => [path, hash]) },
    (_, value) => (ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value),
  );
  return { text, contents: new Map(hashed.map(({ hash, bytes }) => [hash, bytes])) };
}

const requestSchema = z.object({
  release: z.literal(RELEASE),
  spec: z.unknown(),
  files: z.array(z.tuple([z.string(), z.string()])),
});

export async function readRequest(
  text: string,
  contentOf: (hash: string) => Promise<Buffer | null>,
): Promise<{ spec: unknown; files: Files }> {
  const { spec, files } = check(requestSchema, parseJson(text, "request"), "request");
  const named = files.map(async ([path, hash]): Promise<[string, Buffer]> => {
    const bytes = await contentOf(hash);
    if (bytes && digest(bytes) === hash) return [path, bytes];
    throw new InputError(path, "did not arrive whole");
  });
  return { spec, files: new Map(await Promise.all(named)) };
}

const headerSchema = z.object({
  release: z.literal(RELEASE),
  ranges: z.array(z.object({ first: z.int().min(0), count: z.int().min(1) })).min(1),
  sources: z.array(sourceSchema).min(1),
  warnings: z.array(z.string()),
});

/** A line of JSON, then the summary. */
export function partBytes({ ranges, sources, warnings = [], summary }: Part): Buffer {
  const header = JSON.stringify({ release: RELEASE, ranges, sources, warnings: [...warnings] });
  const bytes = Buffer.concat([Buffer.from(`${header}\n`), summaryBytes(summary)]);
  if (bytes.length <= LIMITS.queueBytes) return bytes;
  const limit = `${LIMITS.queueBytes / 2 ** 20} MiB`;
  throw new InputError("queue", `this job's histograms are over the limit of ${limit}; take fewer steps or methods`);
}

export function partFrom(bytes: Buffer, { job, instances }: Prepared): Part {
  const end = bytes.indexOf("\n");
  try {
    const header = check(headerSchema, JSON.parse(bytes.toString("utf8", 0, end)), "header");
    const held = header.ranges.reduce((sum, { count }) => sum + count, 0);
    const summary = summaryFrom(bytes.subarray(end + 1), job, held);
    if (summary && header.ranges.every(({ first, count }) => first + count <= instances)) return { ...header, summary };
    throw new Error("it does not fit the spec");
  } catch (error) {
    throw new BackendError(`the queue holds a damaged or foreign result: ${messageOf(error)}`);
  }
}

export function failureText(error: unknown): string {
  return JSON.stringify(
    error instanceof InputError ? { field: error.field, reason: error.reason } : { reason: messageOf(error) },
  );
}

export function failureFrom(text: string): Error {
  const { field, reason } = JSON.parse(text);
  return field === undefined ? new BackendError(`a worker failed: ${reason}`) : new InputError(field, reason);
}
