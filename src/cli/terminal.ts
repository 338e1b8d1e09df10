/** Standard output and standard error. */

import { printable } from "../base/format.js";
import { DEFAULT_WIDTH } from "../tasks/presentation/text.js";

export function textWidth(): number {
  return Math.max(40, Math.min(DEFAULT_WIDTH, process.stdout.columns || DEFAULT_WIDTH));
}

export function complain(given: string): void {
  // A queue's URL in the wrong place comes back as an unknown flag, command or file.
  const message = given.replace(/(rediss?:\/+)\S*@/gi, "$1***@");
  process.stderr.write(`avgcase: ${printable(message.replace(/\s*\n\s*/g, " ").trim())}\n`);
}

/** A reader that leaves early, as `head` does, is no failure. A full disk is. */
export function watchStreams(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    complain(`standard output: ${error.message}`);
    process.exitCode = 1;
  });
}
