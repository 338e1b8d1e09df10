import { expect, test } from "vitest";
import { estimate } from "../../../src/index.js";

const square = { kind: "bilinear", rows: 8, cols: 8 };
const disk = { kind: "disk", dim: 4, center: 1, radius: 0.9 };

async function warningsOf(problem, method, fields = {}) {
  const spec = { problem, methods: [method], instances: 200, steps: 30, tails: "off", ...fields };
  return (await estimate(spec, { backend: "reference" })).warnings.join("\n");
}

test("the margin that a warning suggests ends the divergence", async () => {
  const warning = await warningsOf(square, "average-case");
  expect(warning).toMatch(/^average-case diverges on .*\nA few slow .* can be believed only up to step/);
  const suggested = JSON.parse(warning.match(/\{.*\}/)[0]);
  expect(await warningsOf(square, suggested)).not.toMatch(/diverges/);
});

test.each([
  [square, "polyak", /^polyak does not converge on .* Nothing damps a momentum of 1/],
  [square, "gradient", /on 100 %.*every bilinear game/],
  [square, { name: "hamiltonian", step: 0.7 }, /does not suit this problem at any size/],
  [square, { name: "momentum", step: 1 }, /smaller step/],
  [disk, { name: "gradient", step: 1.2 }, /does not suit this problem at any size/],
  [disk, "average-case", /^A few slow instances carry the mean/],
])("on %j, the warning for %j names the cause and suggests no margin", async (problem, method, cause) => {
  const warning = await warningsOf(problem, method);
  expect(warning).toMatch(cause);
  expect(warning).not.toMatch(/margin/);
});

test.each([
  [{ ...disk, kind: "iid" }, "gradient", {}, /margin.*but not against those near 0/],
  [{ ...square, entries: "rademacher" }, "nesterov", {}, /can be singular/],
  [disk, { name: "gradient", step: 1e20 }, {}, /beyond the range of f64/],
  [disk, "gradient", { instances: 2 }, /Fewer than three instances/],
  [disk, "gradient", { instances: 3, steps: 2001 }, /Theory curves are left out/],
])("%j with %j and %j is warned of", async (problem, method, fields, warning) => {
  expect(await warningsOf(problem, method, fields)).toMatch(warning);
});

test("a run with nothing wrong has no warning", async () => {
  expect(await warningsOf({ ...disk, dim: 64 }, "average-case", { steps: 5 })).toBe("");
});

test("methods that diverge for one cause share one warning", async () => {
  const { warnings } = await estimate({ problem: { kind: "bilinear", rows: 64, cols: 128 } }, { backend: "cpu" });
  expect(warnings).toEqual([
    expect.stringMatching(/^average-case diverges on .*, polyak on .* and hamiltonian on .* Use finite-size/),
  ]);
});
