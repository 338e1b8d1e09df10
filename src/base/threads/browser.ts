import type { Thread, ThreadListener } from "./thread.js";

export function coreCount(): number {
  return navigator.hardwareConcurrency;
}

export function processorName(): string {
  return "CPU";
}

export function startThread(script: string, listener: ThreadListener): Thread {
  // A blob, so that no bundler has to find and copy a worker file.
  const url = URL.createObjectURL(new Blob(["const port = self;", script], { type: "text/javascript" }));
  const worker = new Worker(url);
  worker.onmessage = ({ data }): void => listener.message(data);
  worker.onerror = ({ message }): void =>
    listener.failure(new Error(message ?? "it could not start; the page's policy must allow blob: workers"));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    keepAlive(): void {},
    terminate(): void {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}
