/** Two workers against one, and what a range costs Redis and the client. It starts a Redis of its own. */
import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { FOUR, type Game, ONE, STEPS, specOf } from "../../src/tasks/bench/jobs.js";
import { runOnQueue } from "../../src/tasks/queue.js";
import { printed, type RedisServer, startRedis } from "../../test/support/redis.js";
import { lasting } from "../game.js";
import {
  formatCount,
  formatFigure,
  formatRatio,
  formatSeconds,
  median,
  printTable,
  type Settings,
  timeOnce,
  verdict,
} from "../suite.js";

const COMMAND = "dist/cli.js";
const TARGET = 1.7;
/** Of one thread, for each job. */
const JOB_SECONDS = 30;

/** Redis's bytes in and out, its processor seconds, and this process's. */
async function meters(redis: RedisServer): Promise<number[]> {
  const info = await redis.ask("INFO");
  const read = (name: string): number => Number(new RegExp(`^${name}:([\\d.]+)`, "m").exec(info)?.[1]);
  const { user, system } = process.cpuUsage();
  const [input, output] = ["total_net_input_bytes", "total_net_output_bytes"].map(read);
  return [input, output, read("used_cpu_sys") + read("used_cpu_user"), (user + system) / 1e6];
}

/** A range's cost is all that the runs cost, divided by their ranges: polling, saving and the theory are in it. */
async function measure(
  redis: RedisServer,
  game: Game,
  repeats: number,
): Promise<{ seconds: number[]; cost: string[] }> {
  let ranges = 0;
  const before = await meters(redis);
  const seconds: number[] = [];
  // No run to warm up: workers prepare each job anew.
  while (seconds.length < repeats) {
    const timed = await timeOnce(() => runOnQueue(specOf(game), { queue: redis.url, onProgress: () => ranges++ }));
    seconds.push(timed.seconds);
  }
  const each = (await meters(redis)).map((after, index) => (after - before[index]) / ranges);
  const scales = [1e-6, 1e-6, 1e3, 1e3];
  return { seconds, cost: [formatCount(ranges), ...each.map((value, index) => formatFigure(value * scales[index]))] };
}

export async function queueSuite({ quick, repeats }: Settings): Promise<void> {
  if (!existsSync(COMMAND)) return console.log(`\nThere is no ${COMMAND} in this folder, so the queue is left out.`);
  const sized = async (game: Game): Promise<Game> =>
    quick ? game : lasting(JOB_SECONDS, game, { backend: "cpu", threads: 1 });
  const dense: Game = { size: 64, methods: ONE, instances: 64, steps: STEPS, engine: "dense" };
  const games = [dense, { ...dense, steps: 10 }, { ...dense, methods: FOUR }];
  for (const [index, game] of games.entries()) games[index] = await sized(game);

  const redis = await startRedis();
  const workers: ChildProcess[] = [];
  function addWorker(): Promise<void> {
    const flags = ["--queue", redis.url, "--backend", "cpu", "--threads", "1"];
    const worker = spawn(process.execPath, [COMMAND, "worker", ...flags]);
    workers.push(worker);
    return printed(worker, "waiting for jobs");
  }
  try {
    await addWorker();
    const one = (await measure(redis, games[0], repeats)).seconds;
    await addWorker();
    const measured = [];
    for (const game of games) measured.push(await measure(redis, game, game === games[0] ? repeats : 1));
    const two = measured[0].seconds;
    const met = verdict(median(one) / median(two) >= TARGET);
    printTable(
      `queue: dense 64 × 64 games, on workers of one thread; median (least–most) of ${repeats} runs`,
      ["instances", "one worker, s", "two workers, s", "ratio", "target", "met"],
      [
        [
          formatCount(games[0].instances),
          formatSeconds(one),
          formatSeconds(two),
          formatRatio(one, two),
          `≥ ${TARGET}`,
          met,
        ],
      ],
    );
    printTable(
      "queue: the cost of one range, with two workers",
      ["methods × steps", "ranges", "MB into Redis", "MB out", "Redis CPU, ms", "client CPU, ms"],
      measured.map(({ cost }, index) => [`${games[index].methods.length} × ${games[index].steps}`, ...cost]),
    );
  } finally {
    for (const worker of workers) worker.kill("SIGKILL");
    await redis.stop();
  }
}
