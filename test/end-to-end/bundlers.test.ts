/** An app that installs the packed library builds with no configuration, and runs in a browser. */
import { copyFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { estimate } from "../../src/index.js";
import { launchChromium, serve } from "../support/browser.js";
import { ROOT, scratchDirectory } from "../support/cli.js";
import { installInto, pack, succeed } from "../support/package.js";

const SPEC = { problem: { kind: "bilinear", rows: 24, cols: 40 }, methods: ["polyak"], instances: 256, steps: 10 };
const APP = `
import { estimate } from "avgcase";
import { plot } from "avgcase/plot";

estimate(${JSON.stringify(SPEC)}, { backend: "cpu" }).then((result) => {
  window.result = result;
  document.body.append(plot(result));
});
`;

const scratch = scratchDirectory();
const app = join(scratch, "app");
const tool = (name, ...args) => succeed(app, join(ROOT, "node_modules/.bin", name), ...args);
let browser: Awaited<ReturnType<typeof launchChromium>>;

beforeAll(async () => {
  await installInto(app, "--omit=optional", await pack(scratch));
  writeFileSync(join(app, "main.js"), APP);
  writeFileSync(join(app, "index.html"), '<!doctype html><body><script type="module" src="./main.js"></script>');
  browser = await launchChromium({ webgpu: false });
});
afterAll(() => browser?.close());

async function expectToRun(folder) {
  const site = await serve((path) => readFile(join(app, folder, path)));
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  try {
    await page.goto(site.url);
    expect(await page.locator("body > svg").textContent()).toContain("polyak");
    expect(errors).toEqual([]);
    expect(page.workers().length).toBeGreaterThan(0);
    const { run, methods } = await page.evaluate(() => window.result);
    expect(run.backend).toBe("cpu");
    expect(methods[0].dist2.median).toEqual((await estimate(SPEC, { backend: "cpu" })).methods[0].dist2.median);
  } finally {
    await page.close();
    site.close();
  }
}

test("with Vite", async () => {
  await tool("vite", "build");
  await expectToRun("dist");
});

test("with esbuild", async () => {
  await tool("esbuild", "main.js", "--bundle", "--outdir=out");
  copyFileSync(join(app, "index.html"), join(app, "out/index.html"));
  await expectToRun("out");
});
