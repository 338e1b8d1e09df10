/** The examples in the README and the reference are run as they are printed. */
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { choicesOf } from "../../src/cli/schema.js";
import { estimateSchema } from "../../src/tasks/estimate/spec.js";
import { avgcase, launch, ROOT, scratchDirectory } from "../support/cli.js";
import { blocks, page } from "../support/manual.js";

const cwd = scratchDirectory();
mkdirSync(join(cwd, "node_modules"));
symlinkSync(ROOT, join(cwd, "node_modules/avgcase"));

const script = (code: string) => launch(process.execPath, ["--input-type=module", "--eval", code], { cwd });

test("the README's command prints the README's table", async () => {
  const [command] = blocks("README.md", "sh");
  const args = command.trim().replace("npm ci && node dist/cli.js ", "");
  // Another back end may differ in the last digit.
  const { status, stdout } = await avgcase(`${args} --backend cpu`);
  const timeless = (text: string) => text.replace(/^Ran in .* on cpu: .*$/m, "");
  expect(status).toBe(0);
  expect(timeless(stdout)).toBe(timeless(blocks("README.md", "text")[0]));
});

test("the README's other commands run", async () => {
  const lines = page("README.md").match(/^node dist\/cli\.js .*/gm) ?? [];
  expect(lines.length).toBeGreaterThan(1);
  for (const line of lines) {
    const { status, stderr } = await launch("sh", ["-c", line], { cwd: ROOT });
    expect(status, stderr).toBe(0);
  }
});

test("CI runs the README's test command", () => {
  const steps = blocks("README.md", "sh")[1].trim().split(" && ");
  expect(steps).toEqual(["npm ci", "npm test"]);
  expect(page(".ci/run").split("\n")).toEqual(expect.arrayContaining(steps));
});

test.each(["cpu", "webgpu"])("the README's script prints what it says on %s, and exits by itself", async (backend) => {
  const [code] = blocks("README.md", "js");
  expect(code).toContain('backend: "auto"');
  const { status, stdout } = await script(code.replace('backend: "auto"', `backend: "${backend}"`));
  expect(status).toBe(0);
  expect(stdout).toBe([...code.matchAll(/^\/\/ (.*\n)/gm)].map(([, line]) => line).join(""));
});

test("the scripts and specs in the docs run", async () => {
  const scripts = [
    "reference",
    "own-data",
    "rules",
    "stochastic",
    "tune",
    "solve",
    "spectra-and-sweeps",
    "true-means",
    "long-runs",
    "online",
    "games",
    "plots",
  ]
    .flatMap((name) => blocks(`docs/${name}.md`, "js"))
    .map(script);
  const specs = blocks("docs/command-line.md", "json").map((input) => avgcase("run - --instances 8", { input }));
  expect(Math.min(scripts.length, specs.length)).toBeGreaterThan(0);
  for (const { status, stderr } of await Promise.all([...scripts, ...specs])) expect(status, stderr).toBe(0);
});

test("the reference names every key of a spec, every problem and every method", () => {
  const names = Object.entries(estimateSchema.shape).flatMap(([key, schema]) => [
    key,
    ...choicesOf(schema).flatMap(({ name, fields }) => [name, ...fields.map(([field]) => field)]),
  ]);
  expect(names.filter((name) => !page("docs/reference.md").includes(`\`${name}\``))).toEqual([]);
});
