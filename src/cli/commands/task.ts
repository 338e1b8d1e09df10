/** `avgcase estimate <kind>`, and likewise for each task: a spec made of flags. */
import type { Command } from "commander";
import { TASKS } from "../../tasks/registry.js";
import type { Task } from "../../tasks/task.js";
import { addFlags, flagFields, flagName, readFlags } from "../flags.js";
import { addExamples, addGlossary } from "../help.js";
import { type Choice, choicesOf, isRequired } from "../schema.js";
import { addSpecFlags, performSpec } from "../spec.js";

export function addTaskCommands(program: Command, signal: AbortSignal): void {
  for (const [name, task] of Object.entries(TASKS)) addTaskCommand(program, name, task, signal);
}

function addTaskCommand(program: Command, name: string, task: Task, signal: AbortSignal): void {
  const command = program.command(name).description(task.summary);
  const { problem } = task.schema.shape;
  const kinds = problem ? choicesOf(problem) : [];
  const problemFields = kinds.flatMap(({ fields }) => fields);
  if (problem) {
    // Optional here, so that the spec's check refuses a missing kind with the valid ones.
    command.argument("[kind]", "one of the kinds of problem below").usage("<kind> [options]");
    addFlags(command, problemFields, "Problem:");
    addGlossary(command, "Kinds of problem:", kinds.map(kindEntry));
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
    if (problem) {
      const [kind] = command.args;
      const own = kinds.find(({ name }) => name === kind)?.fields ?? [];
      // Another kind's flags go in too, to be refused by name.
      spec.problem = { kind, ...(await readFlags(command, [...own, ...problemFields], signal)) };
    }
    await performSpec(command, spec, signal);
  });
}

function kindEntry({ name, description, fields }: Choice): [string, string] {
  const flags = fields.map(([field, schema]) => (isRequired(schema) ? flagName(field) : `[${flagName(field)}]`));
  return [name, `${description}: ${flags.join(" ")}`];
}

function choiceEntry({ name, description, fields }: Choice): [string, string] {
  const parameters = fields.map(([field]) => field).filter((field) => field !== "label");
  return [name, parameters.length > 0 ? `${description} (${parameters.join(", ")})` : description];
}
