import { join } from "node:path";
import { expect, test } from "vitest";
import { estimate } from "../../../src/index.js";
import { scratchDirectory } from "../../support/cli.js";
import { expectSameResult } from "../../support/same.js";

const SPEC = {
  problem: { kind: "disk", dim: 8, center: 2, radius: 1 },
  methods: ["gradient"],
  steps: 5,
  instances: 1e9,
  precision: 0.01,
};
const errorOf = ({ methods: [{ dist2 }] }) => dist2.stderr[5] / dist2.mean[5];

test("it stops at the first prefix that is good enough, however the work is cut", async () => {
  const result = await estimate(SPEC, { threads: 1 });
  const { instances } = result.run;
  const plain = (count) => estimate({ ...SPEC, precision: undefined, instances: count });
  expect(errorOf(result)).toBeLessThanOrEqual(0.01);
  expect(errorOf(await plain(instances / 2))).toBeGreaterThan(0.01);
  expectSameResult({ ...result, spec: 0 }, { ...(await plain(instances)), spec: 0 });
  const checkpoint = join(scratchDirectory(), "saved");
  for (const threads of [3, 2]) expectSameResult(await estimate(SPEC, { threads, checkpoint }), result);
});

test("instances is the cap, with a warning", async () => {
  const { run, warnings } = await estimate({ ...SPEC, instances: 1500 });
  expect([run.instances, warnings[0]]).toEqual([
    1500,
    expect.stringMatching(/0.01 was not reached in 1,500 instances: gradient is at/),
  ]);
});

test("it never stops on a mean that is not reliable", async () => {
  const spec = {
    problem: { kind: "bilinear", rows: 64, cols: 64 },
    methods: ["average-case"],
    steps: 12,
    instances: 9000,
    precision: 0.99,
    tails: "off",
  };
  const { run, warnings } = await estimate(spec);
  expect([run.instances, warnings[0]]).toEqual([
    9000,
    expect.stringMatching(/the mean of average-case is not reliable/),
  ]);
});
