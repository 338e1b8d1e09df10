/** The dense engine beside `@jax-js/jax`, on WebAssembly and on the same WebGPU adapter. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import jaxJs from "../../node_modules/@jax-js/jax/package.json" with { type: "json" };
import { type Game, ONE, STEPS } from "../../src/tasks/bench/jobs.js";
import { COLUMNS, cellsOf, gain, lasting, type Measurement, perInstance, timeGame } from "../game.js";
import type { JaxJsJob } from "../peers/jax-js.js";
import { peerPath } from "../python.js";
import { formatRatio, printTable, type Settings, verdict } from "../suite.js";

const GAME: Game = { size: 64, methods: ONE, instances: 16, steps: STEPS, engine: "dense" };

const PEERS = {
  cpu: { goal: 15, instances: 4096, batches: [64, 256, 1024] },
  gpu: { goal: 5, instances: 65_536, batches: [1024, 4096, 16_384] },
  software: { goal: 1, instances: 256, batches: [64, 256] },
};

export async function jaxJsSuite({ quick, repeats, scale, targets }: Settings): Promise<void> {
  const rows: string[][] = [];
  for (const { backend, hardware, label } of targets) {
    const { goal, instances, batches } = PEERS[hardware];
    const job: JaxJsJob = {
      ...GAME,
      ...(quick ? { instances: 32, batches: [16] } : { instances: instances * scale, batches }),
      device: hardware === "cpu" ? "wasm" : "webgpu",
      tune: !quick,
      repeats,
    };
    const { stdout } = await promisify(execFile)(process.execPath, [peerPath("jax-js.mjs"), JSON.stringify(job)]);
    const peer: Measurement = JSON.parse(stdout);
    const game = quick ? GAME : await lasting(1, GAME, { backend });
    const ours = await timeGame(`${label}, dense`, game, { backend }, repeats);
    const speed = formatRatio(perInstance(peer), perInstance(ours));
    rows.push(
      [...cellsOf(peer), "–", "–", "–"],
      [...cellsOf(ours), speed, `${goal}`, verdict(gain(peer, ours) >= goal)],
    );
  }
  printTable(
    `jax-js ${jaxJs.version}: Gaussian 64 × 64 games, ${STEPS} steps, one method; median (least–most) of ${repeats} runs`,
    [...COLUMNS, "speed", "target", "met"],
    rows,
  );
}
