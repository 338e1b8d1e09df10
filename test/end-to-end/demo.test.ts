/** The built demo in Chromium and Firefox: its first view, its links and its files. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run } from "../../src/index.js";
import { assertClose, curveTolerance } from "../conformance/check.js";
import { openInFirefox, serve } from "../support/browser.js";
import { ROOT, scratchDirectory } from "../support/cli.js";
import {
  drop,
  ENDLESS,
  errorBeside,
  expectLightLoad,
  expectSameNumbers,
  field,
  GAME,
  goTo,
  hashOf,
  inChromium,
  inNode,
  linkedSpec,
  open,
  PATIENCE,
  page,
  SMALL,
  saved,
  served,
  settles,
  shownResult,
  text,
  warnings,
  withDemo,
} from "../support/demo.js";
import { expectWithin, PARRILO_VALUE } from "../support/games.js";

const SELF_PLAY = { ...GAME, rounds: 64, runs: 8 };
const FIRST_VERDICT = /^finite-size is clearly best on average: .* On a typical instance average-case is better/;

const scratch = scratchDirectory();
withDemo();

test("its server listens on loopback", async () => {
  const server = spawn(process.execPath, ["--import", "tsx", "scripts/demo-serve.ts"], { cwd: ROOT });
  try {
    const [url] = String(await once(server.stdout, "data")).match(/http:\/\/127\.0\.0\.1:\d+\//);
    expect(await (await fetch(url)).text()).toBe(readFileSync(join(ROOT, "demo/dist/index.html"), "utf8"));
  } finally {
    server.kill();
  }
});

/** Runs in the page. The page's policy lets nothing out but a request for an image. */
function reportFirstView() {
  const faults = [];
  addEventListener("error", ({ message }) => faults.push(message));
  addEventListener("securitypolicyviolation", ({ violatedDirective }) => faults.push(violatedDirective));
  const read = (selector) => document.querySelector(selector)?.textContent;
  setInterval(() => {
    const [verdict, failure, axis] = ["#verdict", "#failure", "#first"].map(read);
    const { status } = document.getElementById("result").dataset;
    const seen = {
      status,
      verdict,
      failure,
      faults,
      hasAxis: axis.includes("evaluations of F"),
      hasSpectrum: !!read("#second svg"),
    };
    new Image().src = `report/${encodeURIComponent(JSON.stringify(seen))}`;
  }, 250);
}

test("the first view runs in Firefox", async () => {
  let seen = {};
  const site = await serve((path) => {
    if (path === "/report.js") return `(${reportFirstView})();`;
    if (path.startsWith("/report/")) seen = JSON.parse(decodeURIComponent(path.slice("/report/".length)));
    const content = readFileSync(join(ROOT, "demo/dist", path), "utf8");
    return path === "/index.html" ? content.replace("</head>", '<script src="report.js"></script></head>') : content;
  });
  const close = openInFirefox(site.url, join(scratch, "profile"));
  try {
    const verdict = expect.stringMatching(FIRST_VERDICT);
    await expect
      .poll(() => seen, PATIENCE)
      .toEqual({ status: "done", verdict, failure: "", faults: [], hasAxis: true, hasSpectrum: true });
  } finally {
    await close();
    site.close();
  }
});

describe("without WebGPU", () => {
  inChromium(false);

  test("it opens on an answered example, falls back to the CPU and says so", async () => {
    served.clear();
    await open("");
    await settles("done");
    expect(await text(".status")).toMatch(/CPU workers \(no GPU\)\s+16,384 instances in .*, [\d,]+ a second/);
    expect(await text("#verdict")).toMatch(FIRST_VERDICT);
    await page.waitForSelector("#second svg");
    expect([...served.keys()]).toContain("worker.js");
    expectLightLoad();
    await field("Problem").selectOption("disk");
    await settles("done");
  });

  test("links of every task give Node's numbers, one after another", async () => {
    const specs = [
      { ...SMALL, seed: 7, engine: "dense", methods: ["gmres", "polyak"], compare: [["gmres", "polyak"]] },
      { ...SMALL, sweep: { "problem.rows": [8, 24] }, plot: { x: "step", y: "residual" } },
      { problem: { kind: "beta", dim: 8, min: 0.1, max: 1, a: 2, b: 2 }, instances: 64, steps: 5 },
      { task: "spectrum", problem: { kind: "disk", dim: 8, center: 2, radius: 1 }, instances: 4 },
      { task: "fit", problem: SMALL.problem, instances: 64, steps: 4 },
      {
        task: "solve",
        matrix: [
          [4, 1],
          [1, 3],
        ],
        rhs: [1, 2],
        method: "polyak",
        tolerance: 1e-3,
      },
      { task: "regret", losses: "z*x + x^2", domain: [[-1, 1]], rounds: 32, runs: 16 },
      SELF_PLAY,
      GAME,
      {
        task: "equilibrium",
        payoff: {
          matrix: [
            [1, -1],
            [-1, 2],
          ],
        },
        rounds: 64,
        runs: 8,
      },
    ];
    await open(hashOf(SMALL));
    for (const spec of specs) {
      await goTo(hashOf(spec));
      expectSameNumbers(await shownResult(), await inNode(spec));
      expect(await page.locator("#first svg").count()).toBeGreaterThan(0);
      expect(linkedSpec()).toEqual(spec);
    }
  });

  test("a label stays text", async () => {
    const label = '<script>alert(1)</script> it\'s "$HOME" `id` \\ & 100% #\nEOF';
    const spec = { ...SMALL, methods: [{ name: "momentum", label, momentum: "t/(t + 3)" }] };
    await open(hashOf(spec, "&backend=cpu"));
    await settles("done");
    expect(await page.locator("td").first().textContent()).toBe(label);
    expect(await text("#first")).toContain("<script>");
    expect(await page.locator("body script").count()).toBe(0);
    expect(await saved("SVG")).toMatch(/<svg.*&lt;script/s);
    expect(await saved("CSV")).toMatch(/^label,step,evaluations,metric,statistic,value/);
  });

  test("a broken link gives an error on the page", async () => {
    await open(hashOf(SMALL));
    const links = [
      ["#spec=%7B%22problem", /cannot be read/],
      ["#spec=%E0%A4%A", /cannot be read/],
      ["#spec=null", /expected the spec in braces/],
      [hashOf({}), /^Problem: missing/],
      [hashOf({ task: "constructor", sweep: 3, methods: 1 }), /^In the spec, task: expected/],
      [hashOf({ ...SMALL, problem: { kind: "bilinear", rows: "many", cols: null } }), /^Size: expected/],
      [hashOf({ ...GAME, x: 3, rounds: {}, learner: [] }), /^Range of x: expected/],
      [hashOf(SMALL, "&backend=cuda"), /^Run on: expected/],
      [hashOf(SMALL, "&backend=webgpu"), /WebGPU/],
    ];
    for (const [hash, message] of links) {
      await goTo(hash);
      await settles("error");
      expect(await text("#failure")).toMatch(message);
    }
    expect(await errorBeside("Run on")).toMatch(/WebGPU/);
  });

  test("a link may be typed, or encoded as a form", async () => {
    const spec = JSON.stringify({ ...SMALL, methods: [{ name: "polyak", label: "a + b" }] });
    await open(hashOf(SMALL));
    for (const hash of [`#backend=reference&spec=${spec}`, `#${new URLSearchParams({ spec, backend: "reference" })}`]) {
      await goTo(hash);
      expect(await shownResult()).toMatchObject({ run: { backend: "reference" }, methods: [{ label: "a + b" }] });
    }
  });

  test("a huge job asks first, can be stopped, and gives way to a change", async () => {
    await open(hashOf(ENDLESS));
    await settles("asking");
    await page.click("text=Run it anyway");
    await page.waitForSelector('[data-status="running"] #first svg');
    await page.click("#action");
    await settles("stopped");
    expect(JSON.parse(await saved("JSON")).run.partial).toBe(true);

    await page.click("text=Run again");
    await page.waitForSelector('[data-status="running"][data-backend]');
    await field("Instances").press("Home");
    expectSameNumbers(await shownResult(), await inNode({ ...SMALL, instances: 16 }));
  });

  test("a sweep asks at the point that is large, and leaves the earlier ones with their warnings", async () => {
    await open({ ...SMALL, methods: ["gradient"], sweep: { instances: [4096, 1e12] } });
    await settles("asking");
    expect((await warnings()).join(" ")).toMatch(/partial: it reaches point 1 of 2.*gradient diverges/);
  });

  test("a worker that cannot pause is replaced", async () => {
    await open(hashOf(ENDLESS));
    await settles("asking");
    const [worker] = page.workers();
    await page.click("text=Run it anyway");
    await page.waitForSelector('[data-status="running"][data-backend="cpu"]');
    // It is now deaf to the page's request to stop.
    await worker.evaluate(() => {
      self.onmessage = null;
    });
    await Promise.all([worker.waitForEvent("close"), goTo(hashOf(SMALL))]);
    await settles("done");
  });

  test("errors stand beside their fields, by the name of the control, until they are mended", async () => {
    await open(hashOf({ ...SMALL, methods: ["polyak", { name: "momentum", label: "old", momentum: "t +" }] }));
    await settles("error");
    const { reason } = await run(linkedSpec()).catch((error) => error);
    expect(await errorBeside("Methods")).toBe(`old: momentum: ${reason}`);
    expect(await text("#failure")).toBe(`Methods: old: momentum: ${reason}`);
    expect(await page.locator("[aria-invalid]").count()).toBe(1);
    await field("momentum").uncheck();
    await settles("done");
    expect(await errorBeside("Methods")).toBe("");

    await goTo(hashOf(GAME));
    await field("Range of y").fill("2:1");
    await settles("error");
    expect(await errorBeside("Range of y")).toMatch(/low below high/);
    await field("Range of y").fill("0:1");
    await field("Payoff").fill("x*w");
    await settles("error");
    expect(await errorBeside("Payoff")).toMatch(/w/);
  });

  test("it works by keyboard, and keeps what has no control", async () => {
    await open(hashOf({ ...SMALL, tolerance: 0.1 }));
    await settles("done");
    async function tabTo(target) {
      for (let presses = 0; !(await target.evaluate((node) => node === document.activeElement)); presses++) {
        expect(presses).toBeLessThan(60);
        await page.keyboard.press("Tab");
      }
    }
    for (const [label, key] of [
      ["Size", "ArrowRight"],
      ["Ratio of rows to cols", "ArrowLeft"],
      ["nesterov", "Space"],
    ]) {
      await tabTo(field(label));
      await page.keyboard.press(key);
    }
    await settles("done");
    const problem = { kind: "bilinear", rows: 18, cols: 48 };
    expect(linkedSpec()).toEqual({ ...SMALL, problem, methods: ["polyak", "nesterov"], tolerance: 0.1 });

    await field("Problem").press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    await tabTo(field("Condition number"));
    await page.keyboard.press("Home");
    await settles("done");
    expect(linkedSpec().problem).toMatchObject({ kind: "iid", radius: expect.closeTo(1 / 3, 6) });

    await tabTo(page.getByRole("link", { name: "Games and regret" }));
    await page.keyboard.press("Enter");
    await expect.poll(() => text("#table"), PATIENCE).toMatch(/x plays/);
  });

  test("a dropped matrix runs, and a small one travels in the link", async () => {
    await open(hashOf(SMALL));
    await drop("bad.csv", "1,2\n3,4\n5,oops\n");
    await expect.poll(() => errorBeside("Your matrix"), PATIENCE).toMatch(/bad\.csv.*3/);
    await drop("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 4\n1 2 1\n2 2 3\n");
    await expect
      .poll(() => linkedSpec().problem.matrices, PATIENCE)
      .toEqual([
        [
          [4, 1],
          [0, 3],
        ],
      ]);
    expectSameNumbers(await shownResult(), await inNode(linkedSpec()));
    await drop("titled.csv", "My own matrix\n5,1\n0,3\n");
    await expect.poll(async () => (await warnings()).join(), PATIENCE).toMatch(/titled\.csv.*My own matrix/);

    const file = join(scratch, "x.csv");
    const row = (i) => Array.from({ length: 50 }, (_, j) => Math.sin((i + 1) * (j + 1) ** 2).toFixed(4)).join(",");
    writeFileSync(file, Array.from({ length: 100 }, (_, i) => row(i)).join("\n"));
    await field("Your matrix").setInputFiles(file);
    await expect.poll(() => linkedSpec().problem.files, PATIENCE).toEqual(["x.csv"]);
    await page.reload();
    await settles("error");
    expect(await errorBeside("Your matrix")).toMatch(/x\.csv/);
    await field("Your matrix").setInputFiles(file);
    await page.waitForSelector('[data-status="done"]');
    const expected = await inNode({ ...linkedSpec(), problem: { kind: "matrix", files: [file], as: "least-squares" } });
    expectSameNumbers((await shownResult()).methods, expected.methods);
  });

  test("it fits a phone, follows the colour scheme, and says when the spectrum is of a smaller matrix", async () => {
    const problem = { kind: "bilinear", rows: 1e6, cols: 2e6 };
    await open(hashOf({ ...SMALL, problem }), { viewport: { width: 375, height: 700 } });
    await settles("done");
    await expect.poll(() => text("#second figcaption"), PATIENCE).toMatch(/same shape, 256 × 512/);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    const light = await page.innerHTML("#first");
    await page.emulateMedia({ colorScheme: "dark" });
    await expect.poll(() => page.innerHTML("#first"), PATIENCE).not.toBe(light);
  });
});

describe("with WebGPU", () => {
  inChromium(true);

  test("it runs the shaders, with the spectrum beside them, and gets the reference's numbers", async () => {
    served.clear();
    await open(hashOf(SMALL, "&backend=webgpu"));
    const { methods } = await shownResult();
    expect(await page.getAttribute("[data-status]", "data-backend")).toBe("webgpu");
    expect(await text("#backend")).toBe("WebGPU");
    await page.waitForSelector("#second svg");
    expectLightLoad();
    const plain = (await run(SMALL, { backend: "reference" })).methods[0].dist2.mean;
    for (const [t, mean] of plain.entries())
      assertClose(methods[0].dist2.mean[t], mean, curveTolerance({}, t), `step ${t}`);
  });

  test("a change cancels a run on it", async () => {
    await open(hashOf(ENDLESS, "&backend=webgpu"));
    await page.click("text=Run it anyway");
    await page.waitForSelector('[data-status="running"][data-backend="webgpu"] #first svg');
    await goTo(SELF_PLAY);
    const { run, value } = await shownResult();
    expect(run.backend).toBe("webgpu");
    expectWithin(value, PARRILO_VALUE);
  });
});
