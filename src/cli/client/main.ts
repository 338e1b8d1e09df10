/**
 * The command as the Python client starts it: one request on standard input, and messages on standard output until the
 * answer. Only the wheel holds this, beside the client of the same release, so no other program relies on it.
 */
import { readFileSync } from "node:fs";
import { InputError, messageOf } from "../../base/errors.js";
import type { Progress } from "../../runtime/options.js";
import { REQUESTS } from "./requests.js";
import { decode, encode } from "./wire.js";

const PULSE_MS = 100;
/** To save a checkpoint, or take a run off its queue. */
const GRACE_MS = 2000;

const interrupt = new AbortController();
let progress: Progress | undefined;

function send(message: object): void {
  for (const block of encode(message)) process.stdout.write(block);
}

function stop(): void {
  interrupt.abort();
  setTimeout(() => process.exit(1), GRACE_MS).unref();
}

// A write fails once the client has closed its end or been killed. So the pulse also stops the job, on any system.
const pulse = setInterval(() => send({ progress }), PULSE_MS).unref();
process.stdout.on("error", stop);
process.on("SIGINT", stop).on("SIGTERM", stop);

try {
  const { request, ...given } = decode(readFileSync(0)) as { request: keyof typeof REQUESTS };
  const answer = await REQUESTS[request](given as never, {
    signal: interrupt.signal,
    onWarning: (warning) => send({ warning }),
    onProgress(latest): void {
      progress = latest;
    },
  });
  send({ progress, answer: answer ?? null });
} catch (error) {
  const { field, reason } = error instanceof InputError ? error : { field: undefined, reason: messageOf(error) };
  send({ error: { field, reason } });
} finally {
  clearInterval(pulse);
}
