#!/usr/bin/env node
/** The `avgcase` command: runs the program, and turns its outcome into an exit status. */
import { debuglog } from "node:util";
import { CommanderError } from "commander";
import { InputError, messageOf } from "../base/errors.js";
import { createProgram } from "./program.js";
import { complain, watchStreams } from "./terminal.js";

const STATUS = { done: 0, failed: 1, badInput: 2, interrupted: 130 };

const interrupt = new AbortController();

function explainFailure(error: unknown): number {
  // Commander has already printed its message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? STATUS.done : STATUS.badInput;
  if (interrupt.signal.aborted) {
    complain("interrupted");
    return STATUS.interrupted;
  }
  complain(messageOf(error));
  debuglog("avgcase")("%o", error);
  return error instanceof InputError ? STATUS.badInput : STATUS.failed;
}

watchStreams();
// A second signal ends the process without waiting. The listener stays, or a file writer's own would end it at the first.
for (const signal of ["SIGINT", "SIGTERM"])
  process.on(signal, () => (interrupt.signal.aborted ? process.exit(STATUS.interrupted) : interrupt.abort()));
createProgram(interrupt.signal)
  .parseAsync()
  .catch((error) => {
    process.exitCode = explainFailure(error);
  });
