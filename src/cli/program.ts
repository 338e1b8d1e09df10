/** The commands. A new one is a file in `commands/` and a name in `COMMANDS`. */

import { Command } from "commander";
import { VERSION } from "../runtime/result.js";
import { TASKS } from "../tasks/registry.js";
import { addBenchCommand } from "./commands/bench.js";
import { addDevicesCommand } from "./commands/devices.js";
import { addMergeCommand } from "./commands/merge.js";
import { addMethodsCommand } from "./commands/methods.js";
import { addPlotCommand } from "./commands/plot.js";
import { addReplayCommand } from "./commands/replay.js";
import { addRunCommand } from "./commands/run.js";
import { addTaskCommands } from "./commands/task.js";
import { addWorkerCommand } from "./commands/worker.js";
import { addExamples } from "./help.js";
import { complain } from "./terminal.js";

const COMMANDS = [
  addTaskCommands,
  addRunCommand,
  addPlotCommand,
  addReplayCommand,
  addMergeCommand,
  addWorkerCommand,
  addMethodsCommand,
  addDevicesCommand,
  addBenchCommand,
];

export function createProgram(signal: AbortSignal): Command {
  const program = new Command("avgcase")
    .description("How fast a solver converges on a typical problem, and which is best on average.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: (message) => complain(message.replace(/^error: /, "")) });
  for (const add of COMMANDS) add(program, signal);
  addExamples(program, [
    ...Object.values(TASKS).map(({ examples }) => examples[0]),
    "run spec.json --out curves.csv",
    "estimate --help",
  ]);
  return program;
}
