/** An abort reaches every long phase on the calling thread. `bench/suites/stopping.ts` has the times. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { equilibrium, estimate, spectrum } from "../../src/index.js";
import { loadMatrices } from "../../src/io/matrix-file.js";
import { decompose } from "../../src/math/algebra/index.js";
import { planEstimate } from "../../src/tasks/estimate/plan.js";
import { scratchDirectory } from "../support/cli.js";

const scratch = scratchDirectory();
const STOP = new Error("stop");
const game = (side) => ({ kind: "bilinear", rows: side, cols: side }) as const;
const matrixOf = (side) =>
  Array.from({ length: side }, (_, i) => Float64Array.from({ length: side }, (_, j) => Math.sin((i + 1) * (j + 2))));

afterEach(() => vi.restoreAllMocks());

/** Fires once the event loop has turned this often, which it does only when the work pauses. */
function afterTurns(turns) {
  const stop = new AbortController();
  const turn = (left) => (left === 0 ? stop.abort(STOP) : setTimeout(turn, 0, left - 1));
  turn(turns);
  return stop.signal;
}

let now = 1e9;

/** With this clock a pause is due at every chance, so that the turns count the chances and not the time. */
function raceTheClock() {
  vi.spyOn(performance, "now").mockImplementation(() => (now += 100));
}

test.each([
  ["the exact law of finite-size", { problem: game(61), methods: ["finite-size"], steps: 30, tails: "off" }],
  ["a method's table", { problem: game(4), methods: ["average-case"], steps: 100, tails: "off" }],
  ["the levels of planted instances", { problem: { ...game(16), entries: "uniform" }, methods: ["polyak"], steps: 3 }],
  [
    "the singular values of a matrix",
    { problem: { kind: "matrix", matrices: [matrixOf(24)], as: "bilinear" }, methods: ["polyak"], steps: 1 },
  ],
])("planning pauses within %s", async (_, spec) => {
  raceTheClock();
  await expect(planEstimate(spec, { signal: afterTurns(20), note() {} })).rejects.toBe(STOP);
});

test.each([
  ["long.csv", "1.5,2\n".repeat(100)],
  ["long.mtx", `%%MatrixMarket matrix array real general\n400000 1\n${"1\n".repeat(400_000)}`],
])("reading pauses within %s", async (name, text) => {
  const path = join(scratch, name);
  writeFileSync(path, text);
  // The reader is loaded first, so that the turns below are its own pauses.
  await loadMatrices(path, { note() {} });
  raceTheClock();
  await expect(loadMatrices(path, { signal: afterTurns(60), note() {} })).rejects.toBe(STOP);
});

/** The error, and the partial result that the command would print, of a job that is aborted at its first progress. */
async function stopped(task, spec) {
  const stop = new AbortController();
  let latest = null;
  function onProgress(_, soFar) {
    latest = soFar;
    stop.abort(STOP);
  }
  await expect(task(spec, { backend: "reference", signal: stop.signal, onProgress })).rejects.toBe(STOP);
  vi.restoreAllMocks();
  return latest();
}

test("an abort stops the theory, and the partial result does without it", async () => {
  raceTheClock();
  const { methods, warnings } = await stopped(estimate, {
    problem: game(3),
    methods: ["polyak"],
    steps: 40,
    instances: 1,
    tails: "off",
  });
  expect(methods[0].dist2.median).toHaveLength(41);
  expect(methods[0].dist2.theory).toEqual({});
  expect(warnings.join()).toContain("stopped before all theory curves were ready");
});

test("a stopped game's bounds are loose, say so, and hold", async () => {
  // The game is antisymmetric, so its value is 0.
  const payoff = "sin(40*x*(y+2)) - sin(40*y*(x+2))";
  const { value, warnings } = await stopped(equilibrium, {
    payoff,
    x: [[-1, 1]],
    y: [[-1, 1]],
    grid: 501,
    rounds: 300,
    runs: 1,
  });
  expect(value.lower).toBeLessThanOrEqual(0);
  expect(value.upper).toBeGreaterThanOrEqual(0);
  expect(warnings.join()).toContain("The run was stopped, which left it no time");
});

test("a large decomposition runs on a thread, which an abort ends", async () => {
  const rows = matrixOf(101);
  const trace = rows.reduce((sum, row, i) => sum + row[i], 0);
  const sum = (await decompose("eigenvalues", rows)).reduce((total, [re]) => total + re, 0);
  // Each eigenvalue's backward error is about side·ε·‖A‖, and ‖A‖ is at most the side.
  expect(Math.abs(sum - trace)).toBeLessThan(101 ** 3 * Number.EPSILON);
  await expect(decompose("singularVectors", matrixOf(400), afterTurns(3))).rejects.toBe(STOP);
});

test("spectrum stops within its first matrix", async () => {
  raceTheClock();
  const onProgress = vi.fn();
  await expect(spectrum({ problem: game(32), instances: 1 }, { signal: afterTurns(40), onProgress })).rejects.toBe(
    STOP,
  );
  expect(onProgress).not.toHaveBeenCalled();
});

test("a job that may need over 2 GB says so before any work, and in its result", async () => {
  const [stop, heard] = [new AbortController(), []];
  const spec = { problem: game(2), methods: ["polyak"], steps: 2500, instances: 1e9, tails: "off" } as const;
  let partial = null;
  const running = estimate(spec, {
    backend: "reference",
    signal: stop.signal,
    onWarning: (warning) => heard.push(warning),
    onProgress(_, soFar) {
      heard.push("progress");
      partial = soFar;
      stop.abort(STOP);
    },
  });
  await expect(running).rejects.toBe(STOP);
  expect(heard).toEqual([expect.stringMatching(/may need .* GB .* fewer steps, methods or instances/), "progress"]);
  expect((await partial()).warnings).toContain(heard[0]);
});

test("a billion instances of the usual steps, and the advised fewer instances, need no such warning", async () => {
  for (const change of [
    { steps: 50, instances: 1e9 },
    { steps: 2500, instances: 4096 },
  ]) {
    const onWarning = vi.fn();
    const stop = new AbortController();
    const options = {
      backend: "reference",
      signal: stop.signal,
      onWarning,
      onProgress: () => stop.abort(STOP),
    } as const;
    await expect(estimate({ problem: game(2), methods: ["polyak"], tails: "off", ...change }, options)).rejects.toBe(
      STOP,
    );
    expect(onWarning).not.toHaveBeenCalled();
  }
});
