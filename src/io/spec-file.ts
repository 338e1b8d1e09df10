import { dirname, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { formatValue } from "../base/format.js";
import { check } from "../base/spec/check.js";
import { earlierDefaults } from "../base/spec/earlier.js";
import { format } from "../base/spec/fields.js";
import { mapPaths } from "../base/spec/paths.js";
import { nameOf, STANDARD_INPUT } from "./files.js";
import { readJson } from "./json.js";

/** The spec in a file, not yet checked. */
export async function readSpec(path: string, signal: AbortSignal): Promise<Record<string, unknown>> {
  return resolvePaths(specIn(await readJson(path, signal), path), dirname(path));
}

/** A result gives the spec that it carries. */
export function specIn(content: unknown, path: string): Record<string, unknown> {
  const spec = isSavedResult(content, path) ? content.spec : content;
  if (isObject(spec)) {
    // That key is for editors.
    const { $schema: _, ...rest } = spec;
    return { ...earlierDefaults(content), ...rest };
  }
  throw new InputError(nameOf(path), `expected a spec, which is a JSON object, got ${formatValue(spec)}`);
}

/** Refuses one from a newer format. */
export function isSavedResult(content: unknown, path: string): content is Record<string, unknown> {
  if (!(isObject(content) && "spec" in content && "run" in content)) return false;
  check(format, content.format, `${nameOf(path)}: format`);
  return true;
}

/** Absolute paths let a result be rerun from wherever it is saved. */
export function resolvePaths<Spec>(spec: Spec, directory = "."): Spec {
  return mapPaths(spec, (path) => (path === STANDARD_INPUT || path === "" ? path : resolve(directory, path)));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
