/** The CPU back end: WebAssembly SIMD kernels on worker threads, each with its own memory and its own ranges. */
import { coreCount, processorName } from "#threads";
import type { AnyJob, OpenBackend } from "../backend.js";
import type { Runner } from "../runner.js";
import { hasFusedMultiplyAdd } from "./fused.js";
import { PooledWorker } from "./pool.js";

/** The linear tasks have one instance in each SIMD lane; the online ones have one action. */
const LANES = 4;

/** Fused multiply-adds round differently, so with them a processor counts as another device. */
export function cpuName(threads = coreCount()): string {
  return `${processorName()}, ${threads} thread${threads === 1 ? "" : "s"}${hasFusedMultiplyAdd() ? ", FMA" : ""}`;
}

export async function openCpu(job: AnyJob, threads = coreCount()): Promise<OpenBackend> {
  // Like the shaders, the kernels load on demand.
  const { default: script } = await (hasFusedMultiplyAdd()
    ? import("../../../build/worker-fused.js?raw")
    : import("../../../build/worker.js?raw"));
  const free: PooledWorker[] = [];
  function onWorker<T>(work: (worker: PooledWorker) => Promise<T>): Promise<T> {
    const worker = free.pop() ?? PooledWorker.take(script);
    return work(worker).finally(() => free.push(worker));
  }
  const run: Runner["run"] = (range, signal, use, leading) =>
    onWorker(async (worker) => use(...(await worker.run(job, range, signal, leading))));
  const values: Runner["values"] = (range, signal) => onWorker((worker) => worker.ask("values", job, range, signal));
  const weigh: Runner["weigh"] = (planted, range, signal) =>
    onWorker((worker) => worker.ask("weighted", job, range, signal, { planted }));
  function close(): void {
    for (const worker of free.splice(0)) worker.giveBack();
  }
  const isLinear = job.task === "estimate" || job.task === "krylov";
  const grain = isLinear ? LANES : 1;
  const speed = isLinear ? 2e10 : 3e9;
  return {
    backend: "cpu",
    device: cpuName(threads),
    runner: { slots: threads, grain, speed, run, values, weigh, close },
  };
}
