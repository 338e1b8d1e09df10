import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { estimate } from "../../src/index.js";
import { assertClose, curveTolerance } from "../conformance/check.js";
import { launchChromium, serve } from "../support/browser.js";

const SPEC = { problem: { kind: "bilinear", rows: 12, cols: 20 }, methods: ["average-case"], instances: 64, steps: 8 };
let site: Awaited<ReturnType<typeof serve>>;

beforeAll(async () => {
  const stdin = { contents: 'import * as avgcase from "avgcase"; window.avgcase = avgcase;', resolveDir: "." };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false, tsconfigRaw: {} });
  site = await serve((path) =>
    path === "/app.js" ? outputFiles[0].text : '<script type="module" src="app.js"></script>',
  );
});
afterAll(() => site.close());

async function inChromium(webgpu, backends) {
  const browser = await launchChromium({ webgpu });
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    const run = ([spec, backend]) => window.avgcase.estimate(spec, { backend }).catch(({ name }) => name);
    return await Promise.all(backends.map((backend) => page.evaluate(run, [SPEC, backend])));
  } finally {
    await browser.close();
  }
}

test("without WebGPU, a page runs on the CPU workers and gets Node's numbers", async () => {
  const [auto, named] = await inChromium(false, ["auto", "webgpu"]);
  expect(auto.run.backend).toBe("cpu");
  expect(auto.methods[0].dist2.median).toEqual((await estimate(SPEC, { backend: "cpu" })).methods[0].dist2.median);
  expect(named).toBe("BackendError");
});

test("with WebGPU, a page runs the shaders", async () => {
  const [{ run, methods }] = await inChromium(true, ["webgpu"]);
  expect(run.backend).toBe("webgpu");
  const plain = (await estimate(SPEC, { backend: "reference" })).methods[0].dist2.mean;
  for (const [t, mean] of plain.entries())
    assertClose(methods[0].dist2.mean[t], mean, curveTolerance({}, t), `step ${t}`);
});
