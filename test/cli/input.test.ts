import { mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/base/limits.js";
import { parseJson } from "../../src/io/json.js";
import { avgcase, scratchDirectory } from "../support/cli.js";

const cwd = scratchDirectory();
const SPEC = '{"problem": {"kind": "bilinear", "rows": 2, "cols": 3}}';
const FILES = {
  "spec.json": SPEC,
  "broken.json": '{\n  "steps": 3,\n  "methods": [polyak]\n}',
  "deep.json": "[".repeat(1e6),
  "list.json": "[]",
  "task.json": '{"task": "guess"}',
  "escape.json": '{"\\u001b[2J": 1}',
  "wide.json": Buffer.from(`\ufeff${SPEC}`, "utf16le"),
  "huge.json": "",
};
for (const [name, content] of Object.entries(FILES)) writeFileSync(join(cwd, name), content);
truncateSync(join(cwd, "huge.json"), LIMITS.specBytes + 1);
mkdirSync(join(cwd, "folder.csv"));

const GAME = "estimate bilinear --rows 2 --cols 3";
/** A run that would never end: what is refused with it is refused beforehand. */
const ENDLESS = "run spec.json --instances 1e14";

test.concurrent.each([
  ["estimate", /problem\.kind: missing; expected bilinear, /],
  ["estimate square --rows 2", /problem\.kind: expected bilinear, .*got "square"/],
  ["estimate bilinear --rows 2", /problem\.cols: missing/],
  [`${GAME} --dim 4`, /problem\.dim: unknown key/],
  [`${GAME} --sigma -1`, /problem\.sigma: must be above 0, got -1/],
  [`${GAME} --instances 4,096`, /instances: expected a number, got "4,096"/],
  [`${GAME} --seed=`, /seed: expected a number, got ""/],
  [`${GAME} --methods polyak,newton`, /methods\[1\]: expected average-case, .*got "newton"/],
  [`${GAME} --methods {"name":}`, /--methods, line 1, column 9: not valid JSON/],
  [`${GAME} --methods {"name":"momentum","step":"process.exit(0)"}`, /methods\[0\]\.step: /],
  [`${GAME} --methods polyak,tuned.json`, /--methods: "tuned.json" looks like a file; .* an @ before/],
  [`${GAME} --rule mine.json`, /--rule: "mine.json" looks like a file/],
  [`${GAME} --sample 5`, /Did you mean --samples/],
  [`${GAME} --backend cuda`, /backend: expected auto, /],
  [`${GAME} --threads 0`, /threads: must be at least 1/],
  [`${GAME} --stepz 3`, /unknown option '--stepz' \(Did you mean --steps\?\)/],
  ["estimate bilinear --rows 1e5 --cols 1e5 --engine dense", /problem\.rows × problem\.cols: .*at most/],
  ["estimat", /unknown command 'estimat'/],
  ["run absent.json", /absent\.json: cannot be read: no such file/],
  ["run folder.csv", /folder\.csv: cannot be read: .*directory/],
  ["run broken.json --json", /broken\.json, line 3, column 15: not valid JSON: invalid symbol$/],
  ["run deep.json", /deep\.json, line 1, column 65: is nested more than 64 levels/],
  ["run list.json", /list\.json: expected a spec/],
  ["run task.json", /task: expected estimate.*got "guess"/],
  ["run escape.json", /\\u001b\[2J": unknown key/],
  ["run wide.json", /wide\.json: is not UTF-8/],
  ["run huge.json", /huge\.json: is larger than the limit of 256 MiB/],
  ["run -", /standard input: is empty/],
  ["replay spec.json", /--instance/],
  ["replay spec.json --instance -1", /instance: expected a whole number from 0 to 4,095, got -1/],
  [`${ENDLESS} --out curves.txt`, /--out: expected a file name that ends in \.json.*got "curves\.txt"/],
  [`${ENDLESS} --out absent/curves.csv`, /absent\/curves\.csv: cannot be written: no such file/],
  [`${ENDLESS} --out spec.json/curves.csv`, /cannot be written: not a directory/],
  [`${ENDLESS} --out folder.csv`, /folder\.csv: cannot be written: it is a directory/],
  [`${ENDLESS} --out ./spec.json`, /cannot be written: it is the file that is being read/],
])("avgcase %s is refused in one line", async (args, message) => {
  const { status, stdout, stderr } = await avgcase(args, { cwd });
  expect(stderr).toMatch(/^avgcase: \P{Cc}+\n$/u);
  expect(stderr.trimEnd()).toMatch(message);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(readFileSync(join(cwd, "spec.json"), "utf8")).toBe(SPEC);
});

test.each([
  ['{"a": 1,\n}', "line 2, column 1"],
  ['{"a": [1,\r\n  ]}', "line 2, column 3"],
  ['{\r"a": NaN}', "line 2, column 6"],
  ['{"a":\n  True}', "line 2, column 3"],
  ['{"a":\n  tru}', "line 2, column 3"],
  ["{\n  // why\n}", "line 2, column 3"],
  ['{"a": "at position 1",\n"b": x}', "line 2, column 6"],
  ['{\n"a": [1\n\n', "line 4, column 1"],
  ['{\n"a":\n\n', "line 4, column 1"],
  ["{}\n{}", "line 2, column 1"],
])("the fault in %j is at %s", (text, place) => {
  expect(() => parseJson(text, "file")).toThrow(`file, ${place}: not valid JSON`);
});

test("brackets in a string are not nesting, and a flood of lists is refused", () => {
  const label = `\\"${"[".repeat(100)}`;
  expect(parseJson(JSON.stringify({ label }), "file")).toEqual({ label });
  expect(() => parseJson(`[${"[],".repeat(4e6)}0]`, "file")).toThrow("more than 4,000,000 lists and objects");
});
