/** What a checkpoint adds to a run. Whole runs vary by more than it costs, so its saves are also timed alone. */
import { mkdtemp, rm, stat } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { type EstimateSpec, estimate } from "avgcase";
import { sample } from "../../src/runtime/sampled-run.js";
import { openCheckpoint } from "../../src/runtime/saving/checkpoint.js";
import { prepareEstimate } from "../../src/tasks/estimate/task.js";
import { formatFigure, formatRatio, printTable, type Settings, verdict } from "../suite.js";

const JOBS: Record<string, EstimateSpec> = {
  "64 × 128, the six default methods, 50 steps": { problem: { kind: "bilinear", rows: 64, cols: 128 } },
  "64 × 64, dense, finite-size, 100 steps": {
    problem: { kind: "bilinear", rows: 64, cols: 64 },
    methods: ["finite-size"],
    steps: 100,
    engine: "dense",
  },
};
const SAVES = 20;

/** Processor seconds, of all threads and the kernel, to save the finished run once. */
async function costOfSave(spec: EstimateSpec, path: string): Promise<number> {
  const prepared = await prepareEstimate(spec);
  const { tally, began } = await sample(prepared, {}, { began: performance.now() });
  const usage = process.cpuUsage();
  for (let turn = 0; turn < SAVES; turn++) {
    await rm(path, { force: true });
    const checkpoint = await openCheckpoint(path, {
      prepared,
      tally,
      began,
      placement: {},
      whole: { first: 0, count: prepared.instances },
    });
    checkpoint.saveIfDue();
    await checkpoint.close();
  }
  const { user, system } = process.cpuUsage(usage);
  return (user + system) / 1e6 / SAVES;
}

export async function checkpointSuite({ quick, repeats }: Settings): Promise<void> {
  const directory = await mkdtemp(join(tmpdir(), "avgcase-"));
  const checkpoint = join(directory, "checkpoint");
  const rows: string[][] = [];
  for (const [name, job] of Object.entries(JOBS)) {
    const pilot = await estimate({ ...job, tails: "off", instances: quick ? 100 : 1e5 });
    const spec: EstimateSpec = {
      ...job,
      tails: "off",
      instances: quick ? 100 : Math.ceil((10 * 1e5) / pilot.run.seconds),
    };
    const [plain, saved]: number[][] = [[], []];
    for (let turn = 0; turn < repeats; turn++) {
      await rm(checkpoint, { force: true });
      plain.push((await estimate(spec)).run.seconds);
      saved.push((await estimate(spec, { checkpoint })).run.seconds);
    }
    const seconds = await costOfSave(spec, checkpoint);
    const share = seconds / availableParallelism();
    const megabytes = ((await stat(checkpoint)).size / 1e6).toFixed(1);
    rows.push([
      name,
      megabytes,
      formatFigure(1000 * seconds),
      `${(100 * share).toFixed(1)} %`,
      verdict(share < 0.03),
      formatRatio(saved, plain),
    ]);
  }
  await rm(directory, { recursive: true });
  printTable(
    `checkpoint: Gaussian games on the default back end; median (least–most) of ${repeats} runs`,
    ["job", "file, MB", "a save, CPU ms", "share of the cores (target: below 3 %)", "met", "time with / without"],
    rows,
  );
}
