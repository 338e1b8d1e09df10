/** The sections of `--help` that follow the flags. */
import type { Command } from "commander";
import { wrap } from "../tasks/presentation/text.js";
import { textWidth } from "./terminal.js";

export function addExamples(command: Command, examples: string[]): void {
  command.addHelpText("after", `\nExamples:\n${examples.map((example) => `  avgcase ${example}`).join("\n")}`);
}

/** A list of names, each with a paragraph beside it. */
export function addGlossary(command: Command, heading: string, entries: [string, string][]): void {
  const indent = " ".repeat(4 + Math.max(...entries.map(([name]) => name.length)));
  const entry = ([name, text]: [string, string]): string =>
    `  ${name}`.padEnd(indent.length) + wrap(text, textWidth() - indent.length).replaceAll("\n", `\n${indent}`);
  command.addHelpText("after", () => `\n${heading}\n${entries.map(entry).join("\n")}`);
}
