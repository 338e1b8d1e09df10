/** The CPU back end: WebAssembly SIMD kernels on worker threads, each with its own memory and its own ranges. */
import { coreCount, processorName } from "#threads";
import { type AnyJob, type OpenBackend, takesDirectRoute } from "../backend.js";
import type { Runner } from "../runner.js";
import { hasFusedMultiplyAdd } from "./fused.js";
import { PooledWorker } from "./pool.js";

/** The linear tasks have one instance in each SIMD lane. The online ones have an action, and the direct kernels a coordinate. */
const LANES = 4;

/** Fused multiply-adds round differently, so with them a processor counts as another device. */
export function cpuName(threads = coreCount()): string {
  return `${processorName()}, ${threads} thread${threads === 1 ? "" : "s"}${hasFusedMultiplyAdd() ? ", FMA" : ""}`;
}

const isLinear = ({ task }: AnyJob): boolean => task === "estimate" || task === "krylov";

/** Multiply-adds a second, of one thread. */
export function cpuSpeed(job: AnyJob): number {
  return isLinear(job) ? 2e10 : 3e9;
}

/** Like the shaders, the kernels load on demand: a job that goes to the GPU does without them. */
function scriptFor(job: AnyJob): Promise<{ default: string }> {
  const isFused = hasFusedMultiplyAdd();
  if (!takesDirectRoute(job))
    return isFused ? import("../../../build/worker-fused.js?raw") : import("../../../build/worker.js?raw");
  return isFused ? import("../../../build/worker-direct-fused.js?raw") : import("../../../build/worker-direct.js?raw");
}

export async function openCpu(job: AnyJob, threads = coreCount()): Promise<OpenBackend> {
  const { default: script } = await scriptFor(job);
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
  const grain =
    isLinear(job) && !(job.task === "estimate" && job.methods.every(({ kind }) => kind === "written")) ? LANES : 1;
  return {
    backend: "cpu",
    device: cpuName(threads),
    runner: { slots: threads, grain, speed: cpuSpeed(job), run, values, weigh, close },
  };
}
