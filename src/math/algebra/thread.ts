/** A library's call cannot be paused, so a long one gets a thread that an abort can end. */
import { startThread } from "#threads";
import script from "../../../build/algebra.js?raw";
import type { Operation } from "./operations.js";

export async function onThread(operation: Operation, rows: Float64Array[], signal?: AbortSignal): Promise<unknown> {
  signal?.throwIfAborted();
  let end = (): void => {};
  return new Promise((message, failure) => {
    const thread = startThread(script, { message, failure });
    const abort = (): void => failure(signal?.reason);
    signal?.addEventListener("abort", abort);
    end = (): void => {
      signal?.removeEventListener("abort", abort);
      thread.terminate();
    };
    thread.post([operation, rows], []);
  }).finally(() => end());
}
