/** Foresees the time that a job takes, so that a caller can ask before a large one starts. */
import { coreCount } from "#threads";
import type { AnyJob } from "../backends/backend.js";
import { cpuSpeed } from "../backends/cpu/index.js";
import type { Options } from "./options.js";

/** Multiply-adds a second. */
const REFERENCE_SPEED = 2e8;

/** On the CPU, unless the reference is asked for: the speed of a GPU is not known before it has run. */
export function secondsFor(job: AnyJob, instances: number, options: Pick<Options, "backend" | "threads">): number {
  const { backend, threads = coreCount() } = options;
  const speed = backend === "reference" ? REFERENCE_SPEED : Math.min(threads, instances) * cpuSpeed(job);
  return (instances * job.work) / speed;
}
