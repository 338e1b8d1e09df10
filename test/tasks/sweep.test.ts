import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { estimate, replay, run } from "../../src/index.js";
import { avgcase, scratchDirectory } from "../support/cli.js";
import { expectSameResult } from "../support/same.js";

const cwd = scratchDirectory();
const problem = { kind: "bilinear", rows: 4, cols: 6 };
const SPEC = { problem, methods: ["polyak"], steps: 3, instances: 16 };

test("every combination runs, as if it had been written out", async () => {
  const spec = {
    ...SPEC,
    problem: { kind: "bilinear", cols: 6 },
    sweep: { "problem.rows": [3, 4], "methods[0].margin": [0, 0.5] },
  };
  const { points, run: whole, spec: stored } = await estimate(spec);
  expect(points.map(({ at }) => Object.values(at).join())).toEqual(["3,0", "3,0.5", "4,0", "4,0.5"]);
  expectSameResult(points[3].result, await estimate({ ...SPEC, methods: [{ name: "polyak", margin: 0.5 }] }));
  expect([whole.instances, stored]).toEqual([64, { format: 1, task: "estimate", ...spec }]);
});

test.each([
  [{ task: "spectrum", problem, instances: 2 }, "seed", [1, 2]],
  [{ task: "fit", problem, instances: 40 }, "steps", [2, 3]],
  [{ task: "solve", matrix: [[2]] }, "rhs", [[1], [2]]],
  [{ task: "regret", losses: "x", domain: [[0, 1]], runs: 4 }, "rounds", [4, 8]],
  [{ task: "equilibrium", payoff: "x*y", x: [[0, 1]], y: [[0, 1]], runs: 2, rounds: 8 }, "learner", ["ftpl", "hedge"]],
])("%j sweeps, and its values become a column", async (spec, path, values) => {
  const input = JSON.stringify({ ...spec, sweep: { [path]: values } });
  const { stdout } = await avgcase(`run - --json --out ${spec.task}.csv`, { cwd, input });
  expectSameResult(JSON.parse(stdout).points[1].result, await run({ ...spec, [path]: values[1] }));
  const rows = readFileSync(join(cwd, `${spec.task}.csv`), "utf8")
    .trim()
    .split("\n");
  expect([...new Set(rows.map((row) => row.split(",")[0]))]).toEqual([
    path,
    ...values.map((value) => (Array.isArray(value) ? `[${value}]` : `${value}`)),
  ]);
});

test("--sweep, with paths that are relative to the spec", async () => {
  mkdirSync(join(cwd, "in"));
  const spec = { task: "solve", rhs: [1], sweep: { matrix: ["a.csv", "b.csv"] } };
  for (const [name, text] of [
    ["a.csv", "2\n"],
    ["b.csv", "4\n"],
    ["spec.json", JSON.stringify(spec)],
  ])
    writeFileSync(join(cwd, "in", name), text);
  const { stdout } = await avgcase("run in/spec.json --sweep tolerance=1e-3,1e-9", { cwd });
  expect(stdout.match(/^x = .*/gm)).toEqual(["x = 0.500000", "x = 0.500000", "x = 0.250000", "x = 0.250000"]);
  expect(stdout).toMatch(/b.csv, tolerance = 1e-9$/m);
});

test("progress names the point, the result so far is partial, and each point has its checkpoint", async () => {
  const [checkpoint, seen] = [join(cwd, "saved"), []];
  const onProgress = ({ point }, soFar) => seen.push([point, soFar()]);
  await estimate({ ...SPEC, sweep: { seed: [1, 2] } }, { onProgress, checkpoint });
  expect([seen[0][0], seen.at(-1)[0].index]).toEqual([{ index: 1, count: 2 }, 2]);
  expect(await seen[0][1]).toMatchObject({ run: { partial: true }, points: [{ at: { seed: 1 } }] });
  expect([1, 2].map((k) => existsSync(`${checkpoint}.${k}`))).toEqual([true, true]);
});

test.each([
  [{ "problem.rows": [4, -1] }, /problem.rows: must be at least 1, got -1 \(at problem.rows = -1\)/],
  [{ "problem.row": [4] }, /problem.row: unknown key/],
  [{ "methods[3].step": [1] }, /no such item/],
  [{ "steps.x": [1] }, /looks for x in 3/],
  [{ "problem.__proto__.rows": [1] }, /unknown key/],
  [{ task: ["fit"] }, /expected a path/],
  [{ seed: [] }, /sweep.seed: must have at least 1 item/],
  [{ seed: 3 }, /sweep.seed: expected a list/],
  [{}, /sweep: is empty/],
  [{ seed: Array(101).fill(1), steps: Array(100).fill(1) }, /may have 10,000 points, got 10,100/],
])("case %# is refused before any point runs", async (sweep, message) => {
  const onProgress = vi.fn();
  await expect(estimate({ ...SPEC, sweep }, { onProgress })).rejects.toThrow(message);
  expect(onProgress).not.toHaveBeenCalled();
});

test("replay takes one point", () =>
  expect(replay({ ...SPEC, sweep: { seed: [1] } }, 0)).rejects.toThrow(/one point's spec/));
