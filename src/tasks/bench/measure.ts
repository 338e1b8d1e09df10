/** Checks and times the back ends of this machine, within a set time. */
import type { BackendName } from "../../backends/backend.js";
import { devices } from "../../backends/choose.js";
import { BackendError } from "../../base/errors.js";
import type { Options } from "../../runtime/options.js";
import { VERSION } from "../../runtime/result.js";
import { callable, TASKS } from "../registry.js";
import { CHECKS, difference } from "./checks.js";
import { type Game, JOBS, STEPS, specOf } from "./jobs.js";

/** A cell that the time did not reach has neither a figure nor an error. */
export interface Outcome {
  error?: string;
}

export interface Checked extends Outcome {
  name: string;
  tolerance: number;
  difference?: number;
}

export interface Timed extends Outcome {
  engine: "default" | "dense";
  size: number;
  methods: number;
  instances?: number;
  seconds?: number;
  /** Of the first run, on one instance: it compiles the shaders or starts the workers. */
  firstSeconds?: number;
}

export interface BackendBench {
  backend: BackendName;
  available: boolean;
  /** Its name, or why there is none. */
  device: string;
  checks: Checked[];
  jobs: Timed[];
}

export interface Bench {
  version: string;
  backends: BackendBench[];
}

export interface Seconds {
  /** For everything. */
  limit: number;
  /** What a job's timed run aims at. One of half that counts. */
  run: number;
}

const FIRST_INSTANCES = 1;
const MOST_GROWTH = 64;

export async function measure(
  { backend: wanted, threads, signal: interrupt }: Options & { signal: AbortSignal },
  seconds: Seconds,
  onCell: (done: number, total: number, backend: BackendName) => void,
): Promise<Bench> {
  const deadline = AbortSignal.timeout(1000 * seconds.limit);
  const signal = AbortSignal.any([interrupt, deadline]);
  const backends = (await devices())
    .filter(({ backend }) => backend !== "reference" && (wanted ?? backend) === backend)
    .reverse()
    .map(({ backend, available, detail }): BackendBench => {
      const checks = CHECKS.map(({ name, tolerance }) => ({ name, tolerance }));
      const jobs = (["default", "dense"] as const).flatMap((engine) =>
        JOBS.map(({ size, methods }) => ({ engine, size, methods: methods.length })),
      );
      return { backend, available, device: detail, checks, jobs };
    });

  const present = backends.filter(({ available }) => available);
  const total = present.reduce((sum, { checks, jobs }) => sum + checks.length + jobs.length, 0);
  let done = 0;
  async function fill(cell: Outcome, backend: BackendName, work: (options: Options) => Promise<void>): Promise<void> {
    try {
      await work({ backend, threads, signal, audit: false });
    } catch (error) {
      interrupt.throwIfAborted();
      if (error instanceof BackendError) cell.error = error.message;
      else if (!deadline.aborted) throw error;
    }
    onCell(++done, total, backend);
  }

  // Right comes before fast, and the CPU before an adapter that may be slow.
  const expected: (number | null)[][] = [];
  for (const { backend, checks } of present) {
    for (const [index, cell] of checks.entries()) {
      await fill(cell, backend, async (options) => {
        expected[index] ??= await CHECKS[index].numbers({ backend: "reference", signal });
        cell.difference = difference(await CHECKS[index].numbers(options), expected[index]);
        if (!(cell.difference <= cell.tolerance)) cell.error = "it differs from the reference by more than rounding";
      });
    }
  }
  for (const one of present) {
    for (const [index, cell] of one.jobs.entries()) {
      const game = {
        ...JOBS[index % JOBS.length],
        steps: STEPS,
        engine: cell.engine === "dense" ? "dense" : "auto",
      } as const;
      await fill(cell, one.backend, async (options) => {
        one.device = await timeJob(cell, game, options, seconds.run);
      });
    }
  }
  return { version: VERSION, backends };
}

/** Takes more instances until a run is long enough to time. Gives the device's name. */
async function timeJob(cell: Timed, game: Omit<Game, "instances">, options: Options, aim: number): Promise<string> {
  for (let instances = FIRST_INSTANCES; ; ) {
    const began = performance.now();
    const { run } = await callable(TASKS.estimate)(specOf({ ...game, instances }), options);
    const seconds = (performance.now() - began) / 1000;
    if (cell.firstSeconds === undefined) {
      cell.firstSeconds = seconds;
    } else if (seconds < aim / 2) {
      instances = Math.ceil(instances * Math.min(MOST_GROWTH, aim / seconds));
    } else {
      Object.assign(cell, { instances, seconds });
      return run.device;
    }
  }
}
