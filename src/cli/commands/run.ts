/** `avgcase run <file>`: a spec of any task from a file, with flags on top. */
import type { Command } from "commander";
import { readSpec } from "../../io/spec-file.js";
import { TASKS, taskOf } from "../../tasks/registry.js";
import { addFlags, flagFields, readFlags } from "../flags.js";
import { addExamples } from "../help.js";
import { addSpecFlags, performSpec } from "../spec.js";

export function addRunCommand(program: Command, signal: AbortSignal): void {
  const fields = Object.values(TASKS).flatMap(flagFields);
  const command = program
    .command("run")
    .description("run a spec file, or rerun a saved result")
    .argument("<file>", "a JSON spec or result; - reads standard input");
  addFlags(command, fields, "In place of the file's values:", { defaults: false });
  addSpecFlags(command, { distributed: true });
  addExamples(command, [
    "run spec.json --out result.json --out curves.csv",
    "run result.json --seed 1 --instances 1e4",
  ]);

  command.action(async (file: string) => {
    const saved = await readSpec(file, signal);
    const task = taskOf(saved);
    const spec = { ...saved, ...(await readFlags(command, [...flagFields(task), ...fields], signal)) };
    await performSpec(command, spec, signal, [file]);
  });
}
