/** Runs a spec of any task: what `run` and the tasks' own commands share. */
import type { Command } from "commander";
import { InputError } from "../base/errors.js";
import { formatValue } from "../base/format.js";
import { pathsIn } from "../base/spec/paths.js";
import { resolvePaths } from "../io/spec-file.js";
import type { Spec } from "../tasks/registry.js";
import { addDistributionFlags, workFor } from "./distribution.js";
import { collect } from "./flags.js";
import { addRunFlags, perform } from "./perform.js";
import { filesIn, untypedList } from "./values.js";

/** @param distributed Whether the task can be saved and spread. */
export function addSpecFlags(command: Command, { distributed }: { distributed: boolean }): void {
  command
    .optionsGroup("Job:")
    .option("--sweep <path=list>", "run for each value, as in problem.rows=32,64; may be repeated", collect);
  addRunFlags(command);
  if (distributed) addDistributionFlags(command);
}

/** @param sources The files that the spec itself came from. */
export async function performSpec(
  command: Command,
  given: Record<string, unknown>,
  signal: AbortSignal,
  sources: string[] = [],
): Promise<void> {
  const swept = await Promise.all((command.getOptionValue("sweep") ?? []).map((text: string) => axisOf(text, signal)));
  const sweep = swept.length > 0 && { sweep: { ...Object(given.sweep), ...Object.fromEntries(swept) } };
  const spec = resolvePaths({ ...given, ...sweep }) as Spec;
  const flagFiles = Object.values(command.opts()).filter(Array.isArray).flatMap(filesIn);
  await perform(
    command,
    { ...workFor(command, spec), spec, inputs: [...sources, ...flagFiles, ...pathsIn(spec)] },
    signal,
  );
}

async function axisOf(text: string, signal: AbortSignal): Promise<[string, unknown[]]> {
  const [, path, list] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!path)
    throw new InputError("--sweep", `expected path=values, as in problem.rows=32,64, got ${formatValue(text)}`);
  return [path.trim(), await untypedList(list, "--sweep", signal)];
}
