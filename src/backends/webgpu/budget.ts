/** How much one submission may hold. Windows resets a GPU that is busy with one for about 2 s. */
import { type DeviceLease, WANTED_BUFFER_BYTES } from "./device.js";

/** Multiply-adds, with memory traffic as `work.ts` prices it. */
export interface Load {
  /** Of all workgroups. */
  work: number;
  /** Of one, however idle the rest of the GPU is. */
  depth: number;
}

const KINDS = ["work", "depth"] as const;
/** A GPU starts with what the slowest does in a moment. */
const FIRST: Load = { work: 2 ** 28, depth: 2 ** 27 };
/** What the largest cards do in a submission. A software adapter has no watchdog, and stays where it starts. */
const MOST: Load = { work: 2 ** 39, depth: 2 ** 30 };
const LEAST = 2 ** 20;
/** Between the two the budget holds, since a submission's time includes waiting for another and for the host. */
const SECONDS = { aim: 0.05, slow: 0.25 };
const MOST_GROWTH = 4;
const CUT_AFTER_LOSS = 1 / 8;

/** By job, so that a job that is tried again stays below the budget that lost the device. */
const ceilings = new WeakMap<object, Load>();

export interface Budget extends Load {
  bufferBytes: number;
  /** What it may grow to. Without it, the budget is fixed. */
  most?: Load;
}

export function budgetOf({ device, software }: DeviceLease, job: object = {}): Budget {
  const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
  const most = ceilings.get(job) ?? { ...MOST };
  ceilings.set(job, most);
  return {
    work: Math.min(FIRST.work, most.work),
    depth: Math.min(FIRST.depth, most.depth),
    bufferBytes: Math.min(WANTED_BUFFER_BYTES, maxStorageBufferBindingSize, maxBufferSize),
    most: software ? undefined : most,
  };
}

/** Follows the time of a submission. A quick one vouches only for a few times what it held. */
export function adaptBudget(budget: Budget, done: Load, seconds: number): void {
  if (!budget.most || (seconds >= SECONDS.aim && seconds <= SECONDS.slow)) return;
  const factor = Math.min(MOST_GROWTH, SECONDS.aim / seconds);
  for (const kind of KINDS) {
    const wanted = factor < 1 ? factor * budget[kind] : Math.max(budget[kind], factor * done[kind]);
    budget[kind] = Math.max(LEAST, Math.min(budget.most[kind], wanted));
  }
}

/** For a budget that lost the device. */
export function lowerCeiling(budget: Budget): void {
  if (!budget.most) return;
  for (const kind of KINDS) budget.most[kind] = Math.max(LEAST, CUT_AFTER_LOSS * budget[kind]);
}
