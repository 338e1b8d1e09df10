/** Both engines beside JAX and an earlier build: the targets, where the gain comes from, and the times behind them. */
import { hasFusedMultiplyAdd } from "../../src/backends/cpu/fused.js";
import { FOUR, type Game, ONE, STEPS } from "../../src/tasks/bench/jobs.js";
import { COLUMNS, cellsOf, gain, lasting, type Measurement, perInstance, timeBeside, timeGame } from "../game.js";
import type { Target } from "../machine.js";
import {
  formatCount,
  formatFigure,
  formatRatio,
  formatSeconds,
  median,
  printTable,
  type Settings,
  verdict,
} from "../suite.js";

/** Sized so that JAX takes about two seconds on two cores. The goals are for `dense` and for the default engine. */
const JOBS = [
  { size: 64, methods: ONE, instances: 24_576, gpuGoals: [5, 20] },
  { size: 64, methods: FOUR, instances: 16_384, gpuGoals: [5, 20] },
  { size: 256, methods: FOUR, instances: 1024, gpuGoals: [2, 100] },
  { size: 1024, methods: FOUR, instances: 128, gpuGoals: [1, 1000] },
];
/** On a CPU the goals are to be ahead of JAX, lean or not, and this far ahead of release 0.4.0. */
const RELEASE_GOAL = hasFusedMultiplyAdd() ? 1.4 : 1.15;
const INSTANCES_FACTOR = { cpu: 1, gpu: 16, software: 1 / 64 };
const PATHS = ["CPU, dense", "CPU, default", "GPU, dense", "GPU, default"];

interface PeerReport {
  best: Measurement;
  /** The best form that is called from one thread, where a thread for each core was faster. */
  oneThread?: Measurement;
}

interface Comparison {
  jax?: PeerReport;
  /** On a CPU only. */
  jaxLean?: PeerReport;
  jaxReduced?: PeerReport;
  dense: Measurement;
  /** The default engine, on as many instances as take it a second. */
  reduced: Measurement;
  /** The default engine on the dense job's instances, where fixed costs count. */
  short: Measurement;
}

async function compare(game: Game, { backend, hardware, label }: Target, settings: Settings): Promise<Comparison> {
  const { quick, repeats } = settings;
  const peer = (engine: string): Promise<PeerReport> | undefined =>
    settings.jax.get(hardware)?.("estimate.py", { ...game, engine, repeats, tune: !quick });
  const auto: Game = { ...game, engine: "auto" };
  const long = quick ? auto : await lasting(1, auto, { backend });
  return {
    jax: await peer("dense"),
    jaxLean: hardware === "cpu" ? await peer("lean") : undefined,
    jaxReduced: await peer("reduced"),
    dense: await timeGame(`${label}, dense`, game, { backend }, repeats),
    reduced: await timeGame(`${label}, default`, long, { backend }, repeats),
    short: await timeGame(`${label}, default`, auto, { backend }, repeats),
  };
}

function releaseCells([earlier, ours]: number[][]): string[] {
  const met = median(earlier) / median(ours) >= RELEASE_GOAL;
  return [formatSeconds(earlier), formatSeconds(ours), formatRatio(earlier, ours), `${RELEASE_GOAL}`, verdict(met)];
}

function byPath(rows: string[][]): string[][] {
  return PATHS.flatMap((path) => rows.filter(([name]) => name === path));
}

export async function estimateSuite(settings: Settings): Promise<void> {
  const { quick, repeats, scale, targets, release } = settings;
  const [goalRows, gainRows, releaseRows, timeRows]: string[][][] = [[], [], [], []];
  for (const target of targets) {
    const { backend, hardware } = target;
    for (const { size, methods, instances: usual, gpuGoals } of JOBS) {
      const instances = quick ? usual / 64 : usual * scale * INSTANCES_FACTOR[hardware];
      const game: Game = { size, methods, instances, steps: STEPS, engine: "dense" };
      const { jax, jaxLean, jaxReduced, dense, reduced, short } = await compare(game, target, settings);
      const job = [size, methods.length].map(formatCount);
      for (const measurement of [jax?.best, jax?.oneThread, jaxLean?.best, jaxReduced?.best, dense, reduced, short]) {
        if (measurement) timeRows.push([...job, ...cellsOf(measurement)]);
      }
      const paths = [
        { path: `${hardware.toUpperCase()}, dense`, engine: "dense", ours: dense, sameCount: dense },
        { path: `${hardware.toUpperCase()}, default`, engine: "auto", ours: reduced, sameCount: short },
      ] as const;
      if (release && hardware === "cpu") {
        for (const { path, engine, ours } of paths) {
          const same = { ...game, engine, instances: ours.instances };
          releaseRows.push([path, ...job, ...releaseCells(await timeBeside(release, same, { backend }, repeats))]);
        }
      }
      if (!jax || !jaxReduced || hardware === "software") continue;

      for (const [index, { path, ours, sameCount }] of paths.entries()) {
        const goal = hardware === "cpu" ? 1 : gpuGoals[index];
        goalRows.push([
          path,
          ...job,
          formatRatio(perInstance(jax.best), perInstance(ours)),
          jaxLean ? formatRatio(perInstance(jaxLean.best), perInstance(ours)) : "–",
          goal.toLocaleString("en-US"),
          verdict([jax, jaxLean ?? jax].every(({ best }) => gain(best, ours) >= goal)),
          formatFigure(gain(jax.best, sameCount)),
          formatFigure(gain(jax.oneThread ?? jax.best, ours)),
        ]);
      }
      const gains = [gain(jax.best, jaxReduced.best), gain(jaxReduced.best, reduced), gain(jax.best, reduced)];
      gainRows.push([hardware.toUpperCase(), ...job, ...gains.map(formatFigure)]);
    }
  }
  if (goalRows.length > 0) {
    printTable(
      `estimate: JAX's time on the dense model over ours, for an instance; median (least–most) of ${repeats} runs`,
      ["path", "d", "methods", "speed", "against lean JAX", "target", "met", "at JAX's count", "JAX from one thread"],
      byPath(goalRows),
    );
    printTable(
      "estimate: where the default engine's gain comes from",
      ["hardware", "d", "methods", "mathematics: JAX dense / JAX reduced", "kernels: JAX reduced / ours", "both"],
      gainRows,
    );
  }
  if (releaseRows.length > 0) {
    printTable(
      `estimate: the earlier build's time over ours; median (least–most) of ${repeats} runs, in turns`,
      ["path", "d", "methods", "earlier, s", "ours, s", "speed", "target", "met"],
      byPath(releaseRows),
    );
  }
  printTable(`estimate: Gaussian d × d games, ${STEPS} steps`, ["d", "methods", ...COLUMNS], timeRows);
}
