/** The table says what each of its numbers is. */
import { expect, test } from "vitest";
import { estimate } from "../../src/index.js";
import { estimateReport } from "../../src/tasks/estimate/report.js";

async function textOf(spec): Promise<string> {
  const result = await estimate({ methods: ["average-case"], tails: "off", ...spec }, { backend: "cpu", threads: 1 });
  return estimateReport.table(result, 400).replace(/\s+/g, " ");
}

test.each([
  ["rademacher", /E dist² limit solved.* limit: E dist² in theory, at infinite size/, /exact/],
  ["gaussian", /E dist² exact solved.* exact: E dist² in theory, at this size/, /limit/],
])("with %s entries, the theory's column says which size it is for", async (entries, shown, absent) => {
  const text = await textOf({ problem: { kind: "bilinear", rows: 64, cols: 128, entries }, steps: 30, instances: 16 });
  expect(text).toMatch(shown);
  expect(text).not.toMatch(absent);
});

test("a chance that rests on few instances is marked", async () => {
  // The step of 1 diverges on one matrix in ten.
  const problem = { kind: "matrix", matrices: [[[3]], ...Array(9).fill([[0.5]])] };
  const spec = { problem, methods: [{ name: "gradient", step: 1 }], steps: 2 };
  expect(await textOf({ ...spec, instances: 20 })).toMatch(/ ~10 % .* ~: rests on few instances.* on roughly 10 %/);
  expect(await textOf({ ...spec, instances: 400 })).not.toMatch(/~|roughly/);
});
