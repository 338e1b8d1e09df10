/** The demo's verdict, rule, noise, games and benchmark. */
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { GAMES, LOSSES, RACES } from "../../demo/examples.js";
import { listMethods, tune } from "../../src/index.js";
import { toText } from "../../src/plot/index.js";
import { assertClose } from "../conformance/check.js";
import { scratchDirectory } from "../support/cli.js";
import {
  dropMatrix,
  errorBeside,
  expectSameNumbers,
  field,
  GAME,
  goTo,
  hintBeside,
  inChromium,
  inNode,
  linkedSpec,
  open,
  PATIENCE,
  page,
  press,
  SMALL,
  settles,
  shownResult,
  slide,
  tableRows,
  text,
  valueBeside,
  warnings,
  withDemo,
} from "../support/demo.js";
import { expectWithin, PARRILO_VALUE } from "../support/games.js";

withDemo(join(scratchDirectory(), "site"));

const SQUARES = { kind: "least-squares", samples: 32, features: 16 };
const flat = (printed) => printed.replace(/\s+/g, " ");
const faultyLines = () => page.locator(".faulty").allTextContents();

describe("without WebGPU", () => {
  inChromium(false);

  test("the verdict and the table are the command line's, and the mean has its band", async () => {
    await open({ ...SMALL, methods: ["finite-size", "polyak", "optimistic"], instances: 2048 });
    await settles("done");
    const printed = flat(toText(await inNode(linkedSpec())));
    expect(await text("#verdict")).toMatch(/is clearly best on average/);
    expect(printed).toContain(`${(await tableRows()).flat().join(" ")} ${await text("#verdict")}`);
    expect(await text("#first")).toMatch(/measured mean± 2 standard errors.*evaluations of F/s);
  });

  test("every example runs unasked and names its outcome, and every game meets its tolerance", async () => {
    await open(SMALL);
    for (const [name, { spec }] of Object.entries({ ...RACES, ...GAMES, ...LOSSES })) {
      await goTo(spec);
      const result = await shownResult();
      expect(await field("Example").inputValue()).toBe(name);
      expect(await text("#verdict"), name).toMatch(/best on average|within the tolerance|least mean regret|Too close/);
      expect(result.converged, name).toBe(name in GAMES || undefined);
    }
  });

  test("each method has a line on what it is", async () => {
    await open(SMALL);
    const shown = await page.locator("fieldset > div:visible").allTextContents();
    const builtIn = listMethods().filter(({ name }) => !["rule", "momentum", "fitted"].includes(name));
    expect(shown).toEqual(builtIn.map(({ name, summary }) => `${name} ${summary}`));
  });

  test("the rule starts from any built-in method, and then gives that method's curve", async () => {
    const spec = { ...SMALL, instances: 8, steps: 5, tails: "off" };
    await open(spec);
    const names = await field("Start from").locator("option:enabled").allTextContents();
    expect(names).toHaveLength(listMethods().length - 4);
    for (const name of names) {
      const own = { ...spec, ...(name === "sgd" && { problem: SQUARES }), methods: [name] };
      await goTo({ ...own, seed: 0 });
      await field("Start from").selectOption(name);
      await expect.poll(() => field("Race it").isChecked(), PATIENCE).toBe(true);
      // Through the text and back.
      for (const box of ["Rule", "Parameters", "First values"])
        await field(box).fill(`${await field(box).inputValue()}\n`);
      const [method, copy] = (await shownResult()).methods;
      expect([copy.label, copy.evaluations], name).toEqual(["mine", method.evaluations]);
      expectSameNumbers(copy.dist2.mean, method.dist2.mean, name);
    }
  });

  test("a rule's error stands at its line, in the page's words", async () => {
    await open(SMALL);
    const faults = [
      ["Rule", "# a comment\ny = x; z = y\n\nx = z - F(w)", "4", /^line 4: .*unknown name "w"/],
      [
        "Rule",
        "x = x - v\nv = F(x)",
        "1",
        /v is read before it is set; give it a first value under First values, as in v = x0/,
      ],
      ["Rule", "x = x - step*H(x)"],
      ["Parameters", "a = 1\nstep 2", "2", /line 2: expected name = value/],
      ["Parameters", "a = 1\nstep = [1, 2]", "2", /^step: has 2 values, but there are 10 steps/],
      ["Parameters", "step = 1/(L^2*t)"],
    ];
    for (const [box, typed, line, message = /^$/] of faults) {
      await field(box).fill(typed);
      await settles(line ? "error" : "done");
      expect(await errorBeside(box)).toMatch(message);
      expect(await faultyLines()).toEqual(line ? [line] : []);
      expect(await text("#failure")).not.toMatch(/methods\[|[{}]/);
    }
    await field("Race it").uncheck();
    await settles("done");
    expect([linkedSpec().methods, await field("Parameters").inputValue()]).toEqual([["polyak"], "step = 1/(L^2*t)"]);
  });

  test("Tune gives the library's optimum, and races it", async () => {
    await open(SMALL);
    await field("Start from").selectOption("polyak");
    await expect.poll(() => field("Rule").inputValue(), PATIENCE).toContain("step*H(x)\n");
    expect(await field("Ranges to tune").inputValue()).toBe("step = 0:4, momentum = 0:1");
    await field("Ranges to tune").fill("stpe = 0:2");
    await press("Tune");
    await settles("error");
    expect(await errorBeside("Ranges to tune")).toBe("stpe: the rule does not use stpe");

    await field("Ranges to tune").fill("step = 0:2, momentum = 0:1");
    await press("Tune");
    await page.waitForSelector("#tuning svg");
    const { spec, methods } = await shownResult();
    const { problem, steps } = SMALL;
    const { landscape } = await tune({
      problem,
      steps,
      method: "polyak",
      over: { step: [0, 2], momentum: [0, 1] },
      instances: 4,
    });
    // The box has six digits, and the optimum is flat.
    assertClose(methods[1].dist2.theory.exact.at(-1), 10 ** landscape.optimum.log10, 1e-6, "the least mean");
    expect(await field("Parameters").inputValue()).toContain(`step = ${spec.methods[1].parameters.step}`);
    expect(await text("#tuning > p")).toMatch(/^mine is best with step = /);
    expect(await text("#verdict")).toMatch(/^mine is clearly best on average/);
  });

  test("a copy that comes late is dropped, and a rule comes back into the race as it was", async () => {
    await open(RACES["SGD on a power law"].spec);
    await field("Race it").uncheck();
    await field("Race it").check();
    expect(await field("Example").inputValue()).toBe("SGD on a power law");

    // Both at once, so that the copy cannot come between them.
    await field("Start from").evaluate((menu) => {
      menu.value = "polyak";
      menu.dispatchEvent(new Event("change"));
      document.getElementById("view-online").click();
    });
    await settles("done");
    await page.click("#view-linear");
    await expect.poll(() => field("Start from").inputValue(), PATIENCE).not.toBe("polyak");
    await page.click("#view-online");
    expect((await shownResult()).spec).not.toHaveProperty("methods");
  });

  test("a tuning is shown only for its own matrix, and neither erases nor ignores what is typed", async () => {
    await open({ ...SMALL, instances: 16, steps: 3 });
    await dropMatrix("m.csv", 100, 50);
    await field("Ranges to tune").fill("step = 0.5:1.5");
    await field("Parameters").fill("step = 1\nmomentum = 0\ng = 1");
    await field("Parameters").fill("step = 1\nmomentum = 0\ng");
    await press("Tune");
    expect([await field("Ranges to tune").inputValue(), await errorBeside("Ranges to tune")]).toEqual([
      "step = 0.5:1.5",
      "mend Parameters first",
    ]);

    await field("Parameters").fill("step = 1\nmomentum = 0");
    await press("Tune");
    await page.waitForSelector("#tuning svg");
    await dropMatrix("m.csv", 100, 60);
    expect(await page.locator("#tuning").isHidden()).toBe(true);

    await field("Rule").fill("x = x - step*H(q)");
    await field("Race it").uncheck();
    await press("Tune");
    await settles("error");
    expect([await errorBeside("Rule"), await faultyLines()]).toEqual([expect.stringMatching(/^line 1: .*"q"/), ["1"]]);
  });

  test("the menus bring back the latest matrix and every game of one's own, and an example clears a faulty field", async () => {
    await open(SMALL);
    await dropMatrix("a.csv", 3, 3);
    await field("Problem").selectOption("bilinear");
    await dropMatrix("b.csv", 4, 4);
    await field("Example").selectOption("A game with noise");
    await field("Problem").selectOption("matrix");
    expect(await hintBeside("Your matrix")).toMatch(/^b\.csv: 4 × 4/);

    await page.click("#view-online");
    await field("Payoff").fill("x*y");
    await field("Range of x").fill("2:1");
    await field("Example").selectOption("Hide and seek");
    expect([await field("Range of x").inputValue(), await errorBeside("Range of x")]).toEqual(["-1:1", ""]);
    await field("Range of x").fill("0:1");
    expect(await field("Example").inputValue()).toBe("Your own (2)");
    await field("Example").selectOption("Your own");
    expect((await shownResult()).spec).toMatchObject({ payoff: "x*y", x: [[-1, 1]] });
  });

  test("batches, noise and a covariance are controls, on log–log axes, and wait on other problems", async () => {
    await open({ ...SMALL, problem: SQUARES, methods: ["gradient", "conjugate-gradient"], steps: 40 });
    await settles("done");
    expect(await text("#first")).not.toContain("exponent of the power law");
    await slide("Power-law covariance", "1.5");
    await slide("Mini-batch", "8");
    await slide("Label noise", "0.1");
    await slide("Gradient noise", "0.01");
    await field("Judge by").selectOption("loss");
    await field("Every method takes that batch").check();
    const problem = { ...SQUARES, covariance: { kind: "power", exponent: 1.5 }, labelNoise: 0.1, noise: 0.01 };
    const methods = ["gradient", "sgd"].map((name) => ({ name, batch: 8 }));
    const spec = { ...SMALL, problem, methods, metrics: ["loss"], steps: 40 };
    expectSameNumbers(await shownResult(), await inNode(spec));
    expect(await text("#first")).toMatch(/excess loss.*exponent of the power law/s);
    expect(await text(".refusal")).toMatch(/takes neither noise nor a batch/);

    await field("Problem").selectOption("disk");
    await settles("done");
    expect([linkedSpec().methods, linkedSpec().metrics, await valueBeside("Gradient noise")]).toEqual([
      [{ name: "gradient" }],
      undefined,
      "0.01",
    ]);
    await field("Problem").selectOption("least-squares");
    await settles("done");
    expect(linkedSpec()).toEqual(spec);
  });

  test("a warning's advice can be followed with a control", async () => {
    await open({ ...SMALL, methods: ["average-case"], instances: 1024, steps: 30 });
    const before = (await shownResult()).methods[0].divergence.mean.at(-1);
    const [, margin] = (await warnings())[0].match(/set Margin to ([\d.]+) or more/);
    await slide("Margin", margin);
    expect((await shownResult()).methods[0].divergence.mean.at(-1)).toBeLessThan(before / 10);
  });

  test("a game is solved to its tolerance, with its strategies as short lists", async () => {
    await open(GAME);
    await field("Tolerance").selectOption("1e-9");
    const { value } = await shownResult();
    expectWithin(value, PARRILO_VALUE);
    expect(value.upper - value.lower).toBeLessThan(1e-9);
    expect(await text("#verdict")).toMatch(/certified over the whole domain\. That is within the tolerance of 1\.0e-9/);
    // Parrilo's saddle point is x = 4^(−2/3) and y = 4^(−1/3).
    const [x, y] = [-2 / 3, -1 / 3].map((power) => [String(Number((4 ** power).toPrecision(5))), "100 %"]);
    expect(await tableRows()).toEqual([["x plays", "share"], x, ["y plays", "share"], y]);
    expect(await text("#first")).not.toContain("duality gap");
    await slide("Rounds", "64");
    await settles("done");
    expect(await text("#first")).toContain("duality gap");
  });

  test("the benchmark says that there is no GPU, and times the CPU", async () => {
    await open(SMALL);
    await press("How fast is my GPU?");
    await page.waitForSelector('[data-bench="done"]');
    expect(await text("#bench-verdict")).toMatch(/no GPU to time/);
    expect(await text("#bench-details")).toMatch(/WebGPU: missing.*default, d = 64, 1 method[\d,]{3}/s);
    expect(await text("#bench-details")).not.toMatch(/FAILED|--/);
  });
});

describe("with WebGPU", () => {
  inChromium(true);

  test("the benchmark checks and times the adapter, and calls it software", async () => {
    await open(SMALL);
    await press("How fast is my GPU?");
    await page.waitForSelector('[data-bench="done"]');
    expect(await text("#bench-verdict")).toMatch(/A software adapter's speed is no GPU's/);
    const cells = page.locator("#bench-details tr", { hasText: "reduced game" }).locator("td");
    const [allowed, , difference] = (await cells.allTextContents()).slice(1).map(Number);
    expect(difference).toBeLessThanOrEqual(allowed);
    await press("Close");
    await press("Run again");
    await settles("done");
  });
});
