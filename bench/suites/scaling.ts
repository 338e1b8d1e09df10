/** How the time grows with threads, instances, steps and size, and how long the README's first command takes. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";
import type { Options } from "avgcase";
import { FOUR, type Game, ONE, STEPS } from "../../src/tasks/bench/jobs.js";
import { lasting, timeGame } from "../game.js";
import type { Target } from "../machine.js";
import {
  formatFigure,
  formatRatio,
  formatSeconds,
  median,
  printTable,
  type Settings,
  time,
  verdict,
} from "../suite.js";

const FIRST_COMMAND = ["dist/cli.js", "estimate", "bilinear", "--rows", "64", "--cols", "128"];

/** Multiply-adds of the plain algorithm: half a Gram matrix, then a product for each step, player and method. */
function arithmetic({ size, steps, methods }: Game): number {
  return size ** 3 / 2 + 2 * methods.length * steps * size ** 2;
}

async function growthRows({ backend, hardware, label }: Target, { quick, repeats }: Settings): Promise<string[][]> {
  const rows: string[][] = [];
  const sized = async (seconds: number, game: Game): Promise<Game> =>
    quick ? game : lasting(seconds, game, { backend });
  const secondsOf = async (game: Game, options: Options = {}): Promise<number[]> =>
    (await timeGame(label, game, { backend, ...options }, repeats)).seconds;
  function add(change: string, above: number[], below: number[], sign: "≤" | "≥", goal: number): void {
    const ratio = median(above) / median(below);
    const met = verdict(sign === "≤" ? ratio <= goal : ratio >= goal);
    const times = [above, below].map((seconds) => median(seconds).toFixed(3)).join(" / ");
    rows.push([label, change, times, formatRatio(above, below), `${sign} ${formatFigure(goal)}`, met]);
  }

  const dense: Game = { size: 64, methods: ONE, instances: 16, steps: STEPS, engine: "dense" };
  const reduced: Game = { ...dense, size: 256, methods: FOUR, engine: "auto" };
  for (const [name, smallest] of Object.entries({ dense, default: reduced })) {
    const game = await sized(0.2, smallest);
    const times = (factor: number): Game => ({ ...game, instances: factor * game.instances });
    if (hardware === "cpu" && availableParallelism() > 1) {
      const [one, two] = [await secondsOf(times(20), { threads: 1 }), await secondsOf(times(20), { threads: 2 })];
      add(`${name}: one thread / two`, one, two, "≥", 1.8);
    }
    const base = await secondsOf(game);
    add(`${name}: ten times the instances`, await secondsOf(times(10)), base, "≤", 11);
    if (smallest === dense) {
      const longer = { ...game, steps: 10 * STEPS };
      add("dense: 1,000 steps / 100", await secondsOf(longer), base, "≤", arithmetic(longer) / arithmetic(game));
    } else {
      const huge = await secondsOf({ ...times(3), size: 1_000_000 });
      add("default: d = 1,000,000 / 256", huge, await secondsOf(times(3)), "≤", 1.5);
    }
  }

  // The two sizes get counts of their own, and are compared at the smaller count.
  const [small, large] = [
    await sized(0.5, dense),
    await sized(0.5, { ...dense, size: 640, instances: quick ? 2 : 16 }),
  ];
  const scaled = (await secondsOf(small)).map((seconds) => (seconds * large.instances) / small.instances);
  add("dense: d = 640 / 64", await secondsOf(large), scaled, "≤", arithmetic(large) / arithmetic(small));
  return rows;
}

async function firstCommandRows(repeats: number): Promise<string[][]> {
  if (!existsSync(FIRST_COMMAND[0])) {
    console.log(`\nThere is no ${FIRST_COMMAND[0]} in this folder, so the README's first command is left out.`);
    return [];
  }
  const { seconds } = await time(repeats, () => promisify(execFile)(process.execPath, FIRST_COMMAND));
  return [
    ["command line", "the README's first command", formatSeconds(seconds), "–", "< 1 s", verdict(median(seconds) < 1)],
  ];
}

export async function scalingSuite(settings: Settings): Promise<void> {
  const rows: string[][] = [];
  // The targets are not meant for a software adapter, which would take minutes.
  for (const target of settings.targets) {
    if (target.hardware !== "software") rows.push(...(await growthRows(target, settings)));
  }
  rows.push(...(await firstCommandRows(settings.repeats)));
  printTable(
    `scaling: Gaussian games; median (least–most) of ${settings.repeats} runs`,
    ["program", "comparison", "seconds", "ratio", "target", "met"],
    rows,
  );
}
