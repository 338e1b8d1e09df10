/** `avgcase estimate <kind>`, and likewise for each task: a spec made of flags. */

import type { Command } from "commander";
import { TASKS } from "../../tasks/registry.js";
import type { Task } from "../../tasks/task.js";
import { addFlags, flagFields, flagName, readFlags } from "../flags.js";
import { addExamples, addGlossary } from "../help.js";
import { addProblemFlags, readProblem } from "../problem-flags.js";
import { type Choice, choicesOf } from "../schema.js";
import { addSpecFlags, performSpec } from "../spec.js";

export function addTaskCommands(program: Command, signal: AbortSignal): void {
  for (const [name, task] of Object.entries(TASKS)) addTaskCommand(program, name, task, signal);
}

function addTaskCommand(program: Command, name: string, task: Task, signal: AbortSignal): void {
  const command = program.command(name).description(task.summary);
  const { problem } = task.schema.shape;
  if (problem) {
    // Optional here, so that the spec's check refuses a missing kind with the valid ones.
    command.argument("[kind]", "one of the kinds of problem below").usage("<kind> [options]");
    addProblemFlags(command);
  }
  addFlags(command, flagFields(task), "Job:");
  addSpecFlags(command, { distributed: !!task.prepare });
  for (const [name, schema] of flagFields(task)) {
    const entries = choicesOf(schema).map(choiceEntry);
    if (entries.length > 0)
      addGlossary(command, `For ${flagName(name)} (a name, JSON with parameters, or @file):`, entries);
  }
  addExamples(command, task.examples);

  command.action(async () => {
    const spec: Record<string, unknown> = { task: name, ...(await readFlags(command, flagFields(task), signal)) };
    if (problem) spec.problem = await readProblem(command, command.args[0], signal);
    await performSpec(command, spec, signal);
  });
}

function choiceEntry({ name, description, fields }: Choice): [string, string] {
  const parameters = fields.map(([field]) => field).filter((field) => field !== "label");
  return [name, parameters.length > 0 ? `${description} (${parameters.join(", ")})` : description];
}
