import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { estimate, merge, run, runShard } from "../../src/index.js";
import { assertClose, curveTolerance } from "../conformance/check.js";
import { avgcase, scratchDirectory } from "../support/cli.js";
import { expectSameResult } from "../support/same.js";

const cwd = scratchDirectory();
const SPEC = {
  problem: { kind: "bilinear", rows: 5, cols: 7 },
  methods: ["polyak", "gmres"],
  compare: [["polyak", "gmres"]],
  steps: 4,
  instances: 101,
};
const shardOf = async (spec, index, count = 3, backend = "cpu") =>
  JSON.parse(JSON.stringify(await runShard(spec, { index, count }, { backend })));

test.each([
  SPEC,
  { task: "regret", losses: "z*x", domain: [[-1, 1]], rounds: 32, runs: 50 },
  { task: "equilibrium", payoff: "x*y + x", x: [[-1, 1]], y: [[-2, 2]], rounds: 64, runs: 10 },
])("case %#: shards in any order merge into the plain result", async (spec) => {
  const shards = await Promise.all([3, 1, 2].map((index) => shardOf(spec, index)));
  expectSameResult(await merge(shards), await run(spec, { backend: "cpu" }));
});

test("shards may come from any mix of back ends", async () => {
  const spec = { ...SPEC, methods: ["polyak"], compare: undefined };
  const merged = await merge(
    await Promise.all(["reference", "cpu", "webgpu"].map((backend, k) => shardOf(spec, k + 1, 3, backend))),
  );
  const plain = await estimate(spec, { backend: "reference" });
  expect(merged.run.device.split("; ")).toHaveLength(3);
  assertClose(merged.methods[0].dist2.mean[4], plain.methods[0].dist2.mean[4], curveTolerance({}, 4), "the mean");
});

test("a duplicate, missing, foreign or damaged shard is refused", async () => {
  const [one, two, three] = await Promise.all([1, 2, 3].map((index) => shardOf(SPEC, index)));
  for (const [shards, message] of [
    [[one, two, two, three], /shards\[2\]: is a duplicate of shards\[1\]/],
    [[one, three], /missing shard 2 of 3/],
    [[one, await shardOf({ ...SPEC, seed: 5 }, 2)], /another run than shards\[0\]: seed is 5 there and 0 here/],
    [[one, await shardOf(SPEC, 2, 4)], /one of 4 shards, not of 3/],
    [[one, { ...two, summary: three.summary }], /damaged shard/],
    [[await estimate(SPEC)], /is not a shard/],
    [[], /at least one shard/],
  ])
    await expect(merge(shards)).rejects.toThrow(message);
});

test.each([
  [{ ...SPEC, precision: 0.1 }, 1, 2, /precision: does not go with a shard/],
  [{ ...SPEC, sweep: { seed: [1, 2] } }, 1, 2, /sweep: does not go with/],
  [{ task: "fit", problem: SPEC.problem }, 1, 2, /task: expected estimate, regret or equilibrium/],
  [SPEC, 0, 2, /at least 1/],
  [SPEC, 3, 2, /at most the count/],
  [SPEC, 1, 102, /cannot fill 102 shards/],
])("case %# cannot be a shard", (spec, index, count, message) =>
  expect(shardOf(spec, index, count)).rejects.toThrow(message),
);

test("on the command line", async () => {
  writeFileSync(join(cwd, "spec.json"), JSON.stringify(SPEC));
  for (const k of [1, 2])
    expect((await avgcase(`run spec.json --shard ${k}/2 --out part${k}.json`, { cwd })).stdout).toContain(
      `Shard ${k} of 2 is done`,
    );
  expectSameResult(
    JSON.parse((await avgcase("merge part2.json part1.json --json", { cwd })).stdout),
    await estimate(SPEC),
  );
  expect(await avgcase("merge part1.json part1.json", { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/part1.json: is a duplicate/),
  });
  expect(await avgcase("run spec.json --shard 1/2", { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/give --out/),
  });
});
