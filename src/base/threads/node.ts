import { availableParallelism, cpus } from "node:os";
import { Worker } from "node:worker_threads";
import type { Thread, ThreadListener } from "./thread.js";

export function coreCount(): number {
  return availableParallelism();
}

let name: string | undefined;

export function processorName(): string {
  name ??= cpus()[0]?.model.trim() ?? "CPU";
  return name;
}

export function startThread(script: string, listener: ThreadListener): Thread {
  const prelude = 'const port = require("node:worker_threads").parentPort;';
  // The caller's own flags, such as --input-type or a loader, are not meant for this script.
  const worker = new Worker(prelude + script, { eval: true, execArgv: [] });
  worker.on("message", listener.message);
  worker.on("error", listener.failure);
  worker.on("exit", (code) => listener.failure(new Error(`it exited with status ${code}`)));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    keepAlive: (alive) => (alive ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}
