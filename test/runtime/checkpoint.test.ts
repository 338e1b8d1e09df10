import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { estimate, run } from "../../src/index.js";
import { avgcase, CLI, outcomeOf, scratchDirectory } from "../support/cli.js";
import { expectSameResult } from "../support/same.js";

const cwd = scratchDirectory();
const SPEC = {
  problem: { kind: "disk", dim: 8, center: 2, radius: 1 },
  methods: ["gradient"],
  steps: 5,
  instances: 64,
};
const savedIn = (name) =>
  existsSync(join(cwd, name)) ? JSON.parse(readFileSync(join(cwd, name), "latin1").split("\n")[0]).run.instances : 0;

/** Runs on the slow back end until the first range is done, and then stops. */
async function interrupted(spec, checkpoint) {
  const stop = new AbortController();
  const options = { backend: "reference", checkpoint, signal: stop.signal, onProgress: () => stop.abort() };
  await expect(run(spec, options)).rejects.toMatchObject({ name: "AbortError" });
}

test("kill -9, again and again, and the resumed run gives the plain run's result", async () => {
  const args =
    "estimate bilinear --rows 64 --cols 64 --engine dense --methods polyak --steps 8 --instances 1.5e5 --backend cpu --threads 1 --json".split(
      " ",
    );
  const plain = avgcase(args);
  for (const delay of [0, 7, 995]) {
    const before = savedIn("killed");
    const child = spawn(process.execPath, [CLI, ...args, "--checkpoint", "killed"], { cwd });
    const outcome = outcomeOf(child);
    await vi.waitUntil(() => savedIn("killed") > before || child.exitCode !== null, { timeout: 60_000, interval: 2 });
    setTimeout(() => child.kill("SIGKILL"), delay);
    await outcome;
    if (delay === 0) expect(savedIn("killed")).toBeLessThan(1.5e5);
  }
  const resumed = await avgcase([...args, "--checkpoint", "killed"], { cwd });
  expectSameResult(JSON.parse(resumed.stdout), JSON.parse((await plain).stdout));
});

test.each(["SIGINT", "SIGTERM"])("%s saves, and prints what there is, marked as partial", async (signal) => {
  const args = `estimate disk --dim 8 --center 2 --radius 1 --instances 1e12 --json --checkpoint ${signal}`.split(" ");
  const child = spawn(process.execPath, [CLI, ...args], { cwd });
  const outcome = outcomeOf(child);
  await vi.waitUntil(() => savedIn(signal) > 0, { timeout: 60_000 });
  child.kill(signal);
  const { status, stdout } = await outcome;
  const { run, warnings } = JSON.parse(stdout);
  expect([status, run.partial, run.instances]).toEqual([130, true, savedIn(signal)]);
  expect(warnings[0]).toMatch(/^This result is partial/);
});

test.each([
  { ...SPEC, instances: 3000 },
  { task: "regret", losses: "z*x", domain: [[-1, 1]], rounds: 64, runs: 300, learners: ["ftpl"] },
  { task: "equilibrium", payoff: "x*y + x", x: [[-1, 1]], y: [[-2, 2]], rounds: 256, runs: 100 },
])("case %# resumes in the library, and does no instance twice", async (spec) => {
  const name = `resumed-${spec.task}`;
  await interrupted(spec, join(cwd, name));
  const [saved, done] = [savedIn(name), []];
  const onProgress = (progress) => done.push(progress.done);
  const resumed = await run(spec, { backend: "reference", checkpoint: join(cwd, name), onProgress });
  expect(0 < saved && saved < done[0]).toBe(true);
  expectSameResult(resumed, await run(spec, { backend: "reference" }));
});

test("another spec's checkpoint, or a damaged one, is refused by name and left as it is", async () => {
  const checkpoint = join(cwd, "refused");
  await estimate(SPEC, { checkpoint });
  const whole = readFileSync(checkpoint);
  const flipped = Buffer.from(whole).fill(whole.at(-9) ^ 1, whole.length - 9, whole.length - 8);
  const edited = (from, to) => Buffer.from(whole.toString("latin1").replace(from, to), "latin1");
  for (const [bytes, spec, message] of [
    [whole, { ...SPEC, seed: 1 }, /another spec: seed is 0 there and 1 here/],
    [whole.subarray(0, -1), SPEC, /damaged checkpoint/],
    [whole.subarray(0, 50), SPEC, /damaged checkpoint/],
    [flipped, SPEC, /checksum does not match/],
    [edited('"count":64', '"count":63'), SPEC, /checksum does not match/],
    [edited('"format":1', '"format":2'), SPEC, /needs a newer avgcase/],
    [Buffer.from(""), SPEC, /or not one/],
    [Buffer.from("[1]\n"), SPEC, /is not a checkpoint/],
  ]) {
    writeFileSync(checkpoint, bytes);
    const error = await estimate(spec, { checkpoint }).catch((refusal) => refusal);
    expect(error).toMatchObject({ name: "InputError", message: expect.stringMatching(message) });
    expect(error.message).toContain(checkpoint);
    expect(readFileSync(checkpoint).equals(bytes)).toBe(true);
  }
});

test("a matrix file that has changed makes it another spec", async () => {
  const [file, checkpoint] = [join(cwd, "A.csv"), join(cwd, "of-file")];
  const spec = { problem: { kind: "matrix", files: [file] }, methods: ["gmres"], steps: 2, instances: 8 };
  writeFileSync(file, "2,1\n0,3\n");
  await estimate(spec, { checkpoint });
  writeFileSync(file, "2,1\n0,4\n");
  await expect(estimate(spec, { checkpoint })).rejects.toThrow(/A.csv has other contents/);
});

test("a checkpoint that can no longer be written costs a warning, not the result", async () => {
  const directory = join(cwd, "vanishing");
  const options = { checkpoint: join(directory, "saved"), backend: "reference" };
  await expect(estimate(SPEC, options)).rejects.toThrow(/cannot be written/);
  mkdirSync(directory);
  const onProgress = () => rmSync(directory, { recursive: true, force: true });
  const { run, warnings } = await estimate(SPEC, { ...options, onProgress });
  expect([run.instances, warnings[0]]).toEqual([64, expect.stringMatching(/^A checkpoint was not saved/)]);
});

test("an --out that fails after the run costs neither the result nor the other files", async () => {
  mkdirSync(join(cwd, "late"));
  // The directory goes when the progress bar first shows, which is after the paths are checked.
  writeFileSync(
    join(cwd, "hook.cjs"),
    'process.stderr.isTTY = true; process.stderr.write = () => require("fs").rmSync("late", { force: true, recursive: true });',
  );
  const env = { NODE_OPTIONS: "--require ./hook.cjs" };
  const { status, stdout } = await avgcase("run - --json --out late/a.csv --out kept.json", {
    cwd,
    env,
    input: JSON.stringify(SPEC),
  });
  expect([status, JSON.parse(stdout).run.instances]).toEqual([1, 64]);
  expect(readFileSync(join(cwd, "kept.json"), "utf8")).toBe(stdout);
});
