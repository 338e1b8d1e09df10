/** What makes two runs the same job: the filled spec, with the contents of its files in place of their paths. */
import { createHash } from "node:crypto";
import { InputError } from "../../base/errors.js";
import { formatValue } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import { mapPaths, pathsIn } from "../../base/spec/paths.js";
import { nameOf, readBytes, STANDARD_INPUT } from "../../io/files.js";

export interface Identity {
  spec: object;
  /** The SHA-256 of each file, in the spec's order. */
  files: string[];
}

/** Tuned parameters may differ this much between platforms, whose elementary functions round differently. */
const ROUNDING = 1e-9;

export function digest(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
}

export async function identityOf(spec: object, signal = new AbortController().signal): Promise<Identity> {
  const files: string[] = [];
  for (const path of pathsIn(spec)) {
    if (path === STANDARD_INPUT) throw new InputError(nameOf(path), "cannot be read again; save it to a file");
    files.push(digest(await readBytes(path, LIMITS.tableBytes, signal)));
  }
  const asData = (_: string, value: unknown): unknown => {
    if (typeof value === "function") return String(value);
    return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
  };
  return { spec: JSON.parse(JSON.stringify(spec, asData)), files };
}

/** The first way in which a stored job is not this one. */
export function difference(stored: Identity, here: Identity): string | undefined {
  // Release 0.1 had no `tails`, and its plain instances are those of any.
  const ignored = { plot: undefined, ...(!("tails" in stored.spec && "tails" in here.spec) && { tails: undefined }) };
  const [a, b] = [stored, here].map(({ spec }) => mapPaths({ ...spec, ...ignored }, () => ""));
  const found = firstDifference(a, b, "");
  if (found) return found;
  // Equal specs may list their keys, and so their files, in another order.
  const changed = here.files.findIndex((file) => !stored.files.includes(file));
  if (changed >= 0) return `${pathsIn(here.spec)[changed]} has other contents`;
  return stored.files.join() === here.files.join() ? undefined : "its files are in another order";
}

function firstDifference(a: unknown, b: unknown, field: string): string | undefined {
  if (a === b) return undefined;
  if (typeof a === "number" && typeof b === "number" && !(Number.isSafeInteger(a) && Number.isSafeInteger(b))) {
    if (Math.abs(a - b) <= ROUNDING * Math.abs(a)) return undefined;
  }
  if (Array.isArray(a) && Array.isArray(b) && a.length !== b.length) {
    return `${field} has a length of ${a.length} there and ${b.length} here`;
  }
  if (!isNested(a) || !isNested(b)) {
    const [there, here] = [a, b].map((value) => (value === undefined ? "left out" : formatValue(value)));
    return `${field} is ${there} there and ${here} here`;
  }
  for (const key of Array.isArray(a) ? a.keys() : new Set([...Object.keys(a), ...Object.keys(b)])) {
    const found = firstDifference(
      a[key],
      b[key],
      Array.isArray(a) ? `${field}[${key}]` : `${field}${field && "."}${key}`,
    );
    if (found) return found;
  }
  return undefined;
}

function isNested(value: unknown): value is Record<string | number, unknown> {
  return typeof value === "object" && value !== null;
}
