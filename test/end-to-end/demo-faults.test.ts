/** What a visitor may run into, each with what should happen. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { avgcase, launch, type Outcome, scratchDirectory } from "../support/cli.js";
import {
  drop,
  dropMatrix,
  ENDLESS,
  errorBeside,
  field,
  GAME,
  goBack,
  hintBeside,
  inChromium,
  isInView,
  linkedSpec,
  open,
  PATIENCE,
  page,
  press,
  SMALL,
  saved,
  settles,
  shownResult,
  slide,
  tableRows,
  text,
  typeSpec,
  valueBeside,
  warnings,
  withDemo,
} from "../support/demo.js";

const scratch = scratchDirectory();
withDemo(join(scratch, "site"));

const SOLVE = { task: "solve", matrix: [[4]], rhs: [1] };
const flat = (printed) => printed.replace(/\s+/g, " ");

/** The stroke of each method's line in the legend. */
const colours = () =>
  page
    .locator('#first [aria-label="legend"]')
    .first()
    .evaluate((legend) => {
      const strokes = [...legend.querySelectorAll('[aria-label="line"]')].map((line) => line.getAttribute("stroke"));
      return Object.fromEntries(
        [...legend.querySelectorAll("text")].map((label, at) => [label.textContent, strokes[at]]),
      );
    });

/** In a new folder, by the page's own words. Both browsers offer the same package, so the second has it already. */
let installed: Outcome | undefined;
async function pasted(lines) {
  const folder = join(scratch, "pasted");
  const env = { npm_config_prefer_offline: "true", npm_config_audit: "false" };
  const inShell = (line) => launch("sh", ["-c", line], { cwd: folder, env });
  mkdirSync(folder, { recursive: true });
  installed ??= await inShell(await text("#install"));
  expect(installed.status, installed.stderr).toBe(0);
  writeFileSync(join(folder, "job.mjs"), await text("#code"));
  return inShell(lines);
}

describe.each([
  ["without WebGPU", false],
  ["with WebGPU", true],
])("%s", (_, webgpu) => {
  inChromium(webgpu);

  test("conjugate-gradient on the disk is ranked as on the command line, and drawn at its cost", async () => {
    await open({ ...SMALL, methods: ["average-case"], steps: 40, tails: "off" });
    await field("Problem").selectOption("disk");
    await field("conjugate-gradient").check();
    const { run, methods } = await shownResult();
    expect(run.backend).toBe(webgpu ? "webgpu" : "cpu");
    expect(methods.map(({ evaluations }) => evaluations.at(-1))).toEqual([40, 80]);
    // Step for step it would win.
    expect(methods[1].dist.median.at(-1)).toBeLessThan(methods[0].dist.median.at(-1));

    writeFileSync(join(scratch, "disk.json"), JSON.stringify(linkedSpec()));
    const { stdout } = await avgcase(`run ${join(scratch, "disk.json")}`);
    const rows = await tableRows();
    expect(rows.map((row) => row.slice(0, 2))).toEqual([
      ["method", "step"],
      ["average-case", "40"],
      ["conjugate-gradient", "20"],
    ]);
    expect(stdout).toMatch(/^average-case +40 .*\nconjugate-gradient +20 /m);
    expect(await text("#verdict")).toMatch(
      /average-case is best: its median is .* lower than that of conjugate-gradient/,
    );
    expect(flat(stdout)).toContain(await text("#verdict"));
    expect(await text("#first")).toContain("evaluations of F");
  });

  test("a dropped matrix counts in the question before a large job", async () => {
    await open({ ...SMALL, methods: ["average-case", "polyak"] });
    await dropMatrix("a.csv", 225, 225);
    await slide("Steps", "500");
    await slide("Instances", "1,048,576");
    await settles("asking");
    expect(await text("#summary")).toMatch(/large job: it may take \d+ \w+ on this machine/);
    expect(linkedSpec()).toMatchObject({ problem: { files: ["a.csv"] }, instances: 2 ** 20, steps: 500 });
  });

  test("the question, Stop and an error stay in view, wherever the visitor has scrolled", async () => {
    await open(ENDLESS);
    await settles("asking");
    await press("Run it anyway");
    await page.waitForSelector("#first svg");
    await page.evaluate(() => scrollTo(0, 300));
    await field("Steps").scrollIntoViewIfNeeded();
    expect([await text("#action"), await isInView(page.locator("#action"))]).toEqual(["Stop", true]);

    const { x, y, width, height } = await field("Steps").boundingBox();
    await page.mouse.move(x + 10, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
    await page.mouse.up();
    await settles("asking");
    expect(linkedSpec().steps).toBeGreaterThan(ENDLESS.steps);
    for (const part of ["#summary", "#action"]) expect(await isInView(page.locator(part)), part).toBe(true);

    await typeSpec({ ...SMALL, stpes: 3 });
    await settles("error");
    expect(await errorBeside("Spec")).toMatch(/^stpes: unknown key/);
    expect(await isInView(page.locator("#failure"))).toBe(true);
  });

  test("Stop leaves the warnings, and the count behind the numbers", async () => {
    await open({ ...ENDLESS, methods: ["gradient"], tails: "off" });
    await press("Run it anyway");
    await page.waitForSelector('[data-status="running"] #first svg');
    await press("Stop");
    await settles("stopped");
    const count = JSON.parse(await saved("JSON")).run.instances.toLocaleString("en-US");
    for (const part of ["#summary", "#first", "#table"]) expect(await text(part), part).toContain(`${count} instances`);
    expect((await warnings()).join(" ")).toMatch(new RegExp(`partial: it has ${count} of .*gradient diverges`));
  });

  test("a large matrix runs on the instances that the slider shows", async () => {
    await open({ ...SMALL, instances: 16 });
    await slide("Instances", "64");
    await dropMatrix("a.csv", 70, 70);
    expect([(await shownResult()).run.instances, await valueBeside("Instances")]).toEqual([64, "64"]);
  });

  test("a typed game comes back, by the menus and by Back", async () => {
    const payoff = "x*y + x/4";
    await open(GAME);
    await field("Payoff").fill("");
    await field("Payoff").pressSequentially(payoff);
    await field("Show").selectOption("regret");
    await field("Show").selectOption("equilibrium");
    expect(await field("Payoff").inputValue()).toBe(payoff);
    await field("Example").selectOption("Hide and seek");
    await field("Example").selectOption("Your own");
    expect((await shownResult()).spec.payoff).toBe(payoff);

    for (const earlier of ["-(x - y)^2", payoff, undefined, payoff, GAME.payoff]) {
      await goBack();
      await expect.poll(() => linkedSpec().payoff, PATIENCE).toBe(earlier);
      if (earlier) expect(await field("Payoff").inputValue()).toBe(earlier);
    }
    await settles("done");
  });

  test("a draft with a typo outlasts a run, Run again and a control", async () => {
    const draft = '{ "problem": { "kind": "disk",, }';
    await open(SMALL);
    await typeSpec(draft);
    await field("Spec").blur();
    await settles("done");
    await press("Run again");
    await settles("done");
    await slide("Steps", "5");
    await settles("done");
    expect(await field("Spec").inputValue()).toBe(draft);
    expect(await errorBeside("Spec")).toMatch(/^Not applied/);
    await press("Drop the draft");
    expect(JSON.parse(await field("Spec").inputValue())).toEqual({ ...SMALL, steps: 5 });
  });

  test("Convergence leads back from a solve spec, to the race as it was", async () => {
    await open(SMALL);
    await typeSpec(SOLVE);
    // `solve` has no use for WebGPU, and says so.
    await settles(webgpu ? "error" : "done");
    expect(await text(webgpu ? "#failure" : "#verdict")).toMatch(webgpu ? /^Run on: solve works in f64/ : /^Solved/);
    await page.getByRole("link", { name: "Convergence" }).click();
    await settles("done");
    expect([linkedSpec(), await valueBeside("Size"), await field("polyak").isChecked()]).toEqual([
      SMALL,
      "16 × 32",
      true,
    ]);
  });

  test("a swept field's control says so, and ends that sweep when it is moved", async () => {
    await open({
      ...SMALL,
      problem: { kind: "bilinear", cols: 32 },
      sweep: { "problem.rows": [8, 24], steps: [3, 4] },
    });
    await settles("done");
    const values = () => Promise.all(["Size", "Steps", "Instances"].map(valueBeside));
    expect(await values()).toEqual(["swept", "swept", "64"]);
    await slide("Steps", "15");
    expect((await shownResult()).points.map(({ result: { spec } }) => [spec.problem.rows, spec.steps])).toEqual([
      [8, 15],
      [24, 15],
    ]);
    await field("Size").press("ArrowRight");
    expect((await shownResult()).spec.problem).toMatchObject({ rows: 12, cols: 48 });
    expect(await values()).toEqual(["12 × 48", "15", "64"]);
  });

  test("ticks and colours stay while the problem and the other methods change", async () => {
    await open({ ...SMALL, methods: ["finite-size", "polyak", "extragradient"] });
    await settles("done");
    const first = await colours();
    expect(new Set([first["finite-size"], first.polyak, first.extragradient]).size).toBe(3);

    await field("Problem").selectOption("disk");
    await settles("done");
    expect(await field("finite-size").isChecked()).toBe(true);
    expect(await text(".refusal")).toMatch(/^Left out here: finite-size is known only for .* entries\.$/);
    expect(linkedSpec().methods).toEqual(["polyak", "extragradient"]);
    expect(await colours()).toMatchObject({ polyak: first.polyak, extragradient: first.extragradient });

    await field("Problem").selectOption("bilinear");
    await field("polyak").uncheck();
    await field("nesterov").check();
    await settles("done");
    expect(linkedSpec()).toEqual({ ...SMALL, methods: ["finite-size", "extragradient", "nesterov"] });
    expect(await colours()).toMatchObject({ "finite-size": first["finite-size"], extragradient: first.extragradient });
  });

  test("a second file with the same name and date has its own shape and spectrum", async () => {
    await open({ ...SMALL, instances: 16 });
    await dropMatrix("a.csv", 70, 70);
    await expect.poll(() => text("#second"), PATIENCE).toMatch(/as operator.*imaginary part/s);
    await dropMatrix("a.csv", 100, 50);
    expect((await shownResult()).spec.problem).toMatchObject({ files: ["a.csv"], as: "least-squares" });
    await expect.poll(() => text("#second"), PATIENCE).toMatch(/least-squares.*density/s);

    const before = await page.innerHTML("#second");
    await dropMatrix("a.csv", 100, 80);
    await settles("done");
    await page.waitForSelector("#second:not(.stale) svg");
    expect(await page.innerHTML("#second")).not.toBe(before);
  });

  test("a slow spectrum says that it is working, and the old one is gone", async () => {
    await open({ ...SMALL, instances: 2, steps: 2 });
    await page.waitForSelector("#second svg");
    await dropMatrix("a.csv", 600, 600);
    await page.waitForSelector('#second[aria-busy="true"]');
    expect(
      await page.locator("#second").evaluate((figure) => [figure.textContent, !!figure.querySelector("svg")]),
    ).toEqual(["Working out the spectrum…", false]);
    await settles("done");
  });

  test("a matrix that is too large meets one limit, before it is read", async () => {
    await open(SMALL);
    // Reading either to its end would find the damage there.
    const row = `${"1,".repeat(3999)}1\n`;
    const files = {
      "a.csv": `${row.repeat(3999)}${row.replace("1", "oops")}`,
      "a.mtx": "%%MatrixMarket matrix array real general\n4000 4000\noops\n",
    };
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(scratch, name), content);
      await field("Your matrix").setInputFiles(join(scratch, name));
      const limit = `${name}: a matrix to average over may have 16,777,216 entries, zeros included, and 2,048 on its smaller side; got 4,000 × 4,000`;
      await expect.poll(() => errorBeside("Your matrix"), PATIENCE).toBe(limit);
      expect(await text("#failure")).toBe(limit);
    }
    await drop("b.csv", "1,2\n0,3\n");
    await expect.poll(() => errorBeside("Your matrix"), PATIENCE).toBe("");
  });

  test("Save SVG has both figures, or says why it has none", async () => {
    await open({ ...SMALL, tails: "off" });
    await settles("done");
    await page.waitForSelector("#second svg");
    const titles = await page.evaluate(
      (file) =>
        [...new DOMParser().parseFromString(file, "image/svg+xml").querySelectorAll("svg > svg > title")].map(
          (title) => title.textContent,
        ),
      await saved("SVG"),
    );
    expect(titles).toEqual([expect.stringMatching(/^bilinear/), expect.stringMatching(/^spectrum of bilinear/)]);

    await typeSpec({ ...SMALL, instances: 2, steps: 2, tails: "off", sweep: { seed: [...Array(70).keys()] } });
    await settles("done");
    await press("Save SVG");
    expect(await text("#save-notice")).toBe(
      "No figure: a figure has panels for up to 36 points, got 70; sweep fewer values, or save the numbers.",
    );
    expect((await saved("CSV")).split("\n").at(-2)).toMatch(/^69,/);
  });

  test("a range may have a comma or a formula, and anything else is told how to write it", async () => {
    await open({ ...GAME, x: [[0, 1]] });
    await field("Range of x").fill("-1,1");
    await field("Range of y").fill("-pi:pi");
    expect((await shownResult()).spec).toMatchObject({ x: [[-1, 1]], y: [[-Math.PI, Math.PI]] });
    expect(await field("Range of y").inputValue()).toBe("-pi:pi");
    await field("Range of x").fill("-1 to 1");
    await settles("error");
    expect(await errorBeside("Range of x")).toMatch(/expected low:high, as in -1:1/);
  });

  test("a game far from 0 keeps the digits that tell its numbers apart", async () => {
    await open(GAME);
    await field("Range of x").fill("2000:2001");
    for (const best of ["2000.4", "2000.4321"]) {
      await field("Payoff").fill(`(x-${best})^2-y^2+100000`);
      await settles("done");
      expect((await tableRows()).slice(0, 2)).toEqual([
        ["x plays", "share"],
        [best, "100 %"],
      ]);
      const [lower, upper] = (await text("#verdict"))
        .match(/between (\S+) and (\S+)/)
        .slice(1)
        .map(Number);
      expect([lower <= 1e5, upper >= 1e5, upper > lower, upper - lower < 1e-5]).toEqual([true, true, true, true]);
    }
  });

  test("the install line, the command and the code run as they are pasted, and print the verdict", async () => {
    const label = 'it\'s "$HOME" `id` \\ & 100% #';
    await open({
      ...SMALL,
      methods: ["extragradient", { name: "momentum", label, momentum: "t/(t + 3)" }],
      tails: "off",
    });
    await settles("done");
    for (const lines of [await text("#command"), "node job.mjs"]) {
      const { status, stdout, stderr } = await pasted(lines);
      expect(status, stderr).toBe(0);
      expect(flat(stdout)).toContain(`on ${webgpu ? "webgpu" : "cpu"}:`);
      expect(flat(stdout)).toContain(await text("#verdict"));
    }
    expect(await text("#verdict")).toContain(label);
  });

  test("Parrilo's game says that it is negated", async () => {
    await open({ ...GAME, payoff: "x*y" });
    await field("Example").selectOption("Parrilo's polynomial game");
    expect(await field("Payoff").inputValue()).toBe(GAME.payoff);
    expect(await hintBeside("Example")).toMatch(/negated so that x minimises/);
  });

  test("on a phone the picture is in view while a payoff is typed", async () => {
    await open(GAME, { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true });
    await settles("done");
    await field("Payoff").tap();
    await page.keyboard.press("End");
    await page.keyboard.type(" + x/4");
    await settles("done");
    expect(await text("#first")).toContain("+ x/4");
    expect([
      await isInView(field("Payoff")),
      await isInView(page.locator('#first [aria-label="panel"] > g > g > svg')),
    ]).toEqual([true, true]);
  });
});
