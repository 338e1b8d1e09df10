/** A problem on the command line: its kind as an argument, and a flag for each field. */
import type { Command } from "commander";

import { problemSchema } from "../math/linear/problems/index.js";
import { addFlags, flagName, readFlags } from "./flags.js";
import { addGlossary } from "./help.js";
import type { Choice } from "./schema.js";
import { choicesOf, isRequired } from "./schema.js";

/** `custom` takes a function, which no flag can give. */
const kinds = choicesOf(problemSchema).filter(({ name }) => name !== "custom");

export function addProblemFlags(command: Command): void {
  addFlags(
    command,
    kinds.flatMap(({ fields }) => fields),
    "Problem:",
  );
  addGlossary(command, "Kinds of problem:", kinds.map(kindEntry));
}

export async function readProblem(command: Command, kind: string | undefined, signal: AbortSignal): Promise<object> {
  const own = kinds.find(({ name }) => name === kind)?.fields ?? [];
  // Another kind's flags go in too, to be refused by name.
  return { kind, ...(await readFlags(command, [...own, ...kinds.flatMap(({ fields }) => fields)], signal)) };
}

function kindEntry({ name, description, fields }: Choice): [string, string] {
  const flags = fields.map(([field, schema]) => (isRequired(schema) ? flagName(field) : `[${flagName(field)}]`));
  return [name, `${description}: ${flags.join(" ")}`];
}
