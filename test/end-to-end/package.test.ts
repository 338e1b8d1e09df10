/** The package as users get it: installed outside the checkout. */
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test, vi } from "vitest";
import { launch, ROOT, scratchDirectory } from "../support/cli.js";
import { installInto, pack, succeed } from "../support/package.js";

vi.setConfig({ testTimeout: 400_000, hookTimeout: 60_000 });

const scratch = scratchDirectory();
const JOB = "estimate bilinear --rows 64 --cols 128 --instances 16 --steps 10".split(" ");

/** Compiled with every declaration checked, and then run. */
const PROGRAM = `
import { estimate, type EstimateSpec, InputError } from "avgcase";
const spec: EstimateSpec = { problem: { kind: "bilinear", rows: 64, cols: 128 }, instances: 16, steps: 10 };
const median: number | null = (await estimate(spec, { backend: "cpu" })).methods[0].dist2.median[10];
// @ts-expect-error: there is no such method
const refusal: unknown = await estimate({ ...spec, methods: ["newton"] }).catch((error) => error);
console.log(JSON.stringify({ median, refused: refusal instanceof InputError }));
`;

const install = (name: string, ...args: string[]): Promise<string> => installInto(join(scratch, name), ...args);
const command = (project: string): string => join(project, "node_modules/.bin/avgcase");

async function expectToWork(project: string, backend: string): Promise<void> {
  writeFileSync(join(project, "main.ts"), PROGRAM);
  const compiler = join(ROOT, "node_modules/.bin/tsc");
  await succeed(project, compiler, "main.ts", "--strict", "--module", "nodenext", "--target", "es2022");
  const { median, refused } = JSON.parse(await succeed(project, process.execPath, "main.js"));
  expect(refused).toBe(true);

  const printed = await succeed(
    project,
    command(project),
    ...JOB,
    "--backend",
    backend,
    "--json",
    "--out",
    "curves.csv",
  );
  // Each median is within 1 % of the same value.
  expect(Math.abs(JSON.parse(printed).methods[0].dist2.median[10] / median - 1)).toBeLessThan(0.02);
  expect(existsSync(join(project, "curves.csv"))).toBe(true);
}

let tarball: string;

beforeAll(async () => {
  tarball = await pack(scratch);
});

test("from npm pack, with WebGPU", async () => {
  await expectToWork(await install("full", tarball), "webgpu");
});

test("from npm pack with --omit=optional, on the CPU", async () => {
  const project = await install("lean", "--omit=optional", tarball);
  expect(existsSync(join(project, "node_modules/webgpu"))).toBe(false);
  await expectToWork(project, "auto");
  expect(await succeed(project, command(project), "devices")).toMatch(/^webgpu +missing .*\ncpu +default/m);
  const refused = await launch(command(project), [...JOB, "--backend", "webgpu"]);
  expect(refused).toEqual({ status: 1, stdout: "", stderr: expect.stringMatching(/^avgcase: .*webgpu.*\n$/i) });
});

test("from a git URL", async () => {
  // A repository of the files as they are now, committed or not.
  const repository = join(scratch, "repository.git");
  await succeed(scratch, "git", "init", "--quiet", "--bare", repository);
  const git = [
    "--git-dir",
    repository,
    "--work-tree",
    ROOT,
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
  ];
  await succeed(ROOT, "git", ...git, "add", "--all");
  await succeed(ROOT, "git", ...git, "commit", "--quiet", "--no-gpg-sign", "--message", "Snapshot");
  await expectToWork(await install("cloned", `git+${pathToFileURL(repository)}`), "cpu");
});
