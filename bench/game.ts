/** Times the job that the suites share. */
import type { EstimateResult, Options } from "avgcase";
import * as avgcase from "avgcase";
import { type Game, specOf } from "../src/tasks/bench/jobs.js";
import {
  formatCount,
  formatFigure,
  formatSeconds,
  type Library,
  median,
  type Timing,
  time,
  timeOnce,
} from "./suite.js";

/** The step whose median is printed, to show that every program ran the same job. */
export const CHECKED_STEP = 10;

export interface Measurement extends Timing {
  label: string;
  instances: number;
  /** The median dist² of the first method, by step. */
  curve: (number | null)[];
}

/** The peers check nothing, so the audit is left to a suite of its own. */
function play(game: Game, options: Options, library: Library = avgcase): Promise<EstimateResult> {
  return library.estimate(specOf(game), { ...options, audit: false });
}

export async function timeGame(label: string, game: Game, options: Options, repeats: number): Promise<Measurement> {
  // So that the first run starts its workers or its device, and compiles.
  avgcase.dispose();
  const { result, ...timing } = await time(repeats, () => play(game, options));
  return { ...timing, label, instances: game.instances, curve: result.methods[0].dist2.median };
}

/** The seconds of an earlier build and of this one, run in turns, since a machine drifts by more than they may differ. */
export async function timeBeside(release: Library, game: Game, options: Options, repeats: number): Promise<number[][]> {
  const libraries = [release, avgcase];
  const seconds: number[][] = [[], []];
  for (let turn = 0; turn <= repeats; turn++) {
    for (const [index, library] of libraries.entries())
      seconds[index].push((await timeOnce(() => play(game, options, library))).seconds);
  }
  release.dispose();
  // The first turn warms them up.
  return seconds.map((all) => all.slice(1));
}

/** The game with as many instances as take about this long. */
export async function lasting(wanted: number, game: Game, options: Options): Promise<Game> {
  for (let { instances } = game; ; instances *= 4) {
    const [seconds] = (await time(1, () => play({ ...game, instances }, options))).seconds;
    if (seconds > wanted / 8) return { ...game, instances: 16 * Math.ceil((instances * wanted) / seconds / 16) };
  }
}

export function perInstance({ seconds, instances }: Measurement): number[] {
  return seconds.map((whole) => whole / instances);
}

/** How many times faster ours is, for an instance. */
export function gain(peer: Measurement, ours: Measurement): number {
  return median(perInstance(peer)) / median(perInstance(ours));
}

export const COLUMNS = ["program", "instances", "seconds", "µs an instance", "set-up, s", `dist² at ${CHECKED_STEP}`];

export function cellsOf(measurement: Measurement): string[] {
  const { label, instances, seconds, setup, curve } = measurement;
  return [
    label,
    formatCount(instances),
    formatSeconds(seconds),
    formatFigure(1e6 * median(perInstance(measurement))),
    setup.toFixed(2),
    curve[CHECKED_STEP]?.toPrecision(3) ?? "–",
  ];
}
