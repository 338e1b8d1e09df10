/** The published claims, as `npm run figures` computes them. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { launch, ROOT, scratchDirectory } from "../support/cli.js";

const folder = scratchDirectory();
let printed = "";

beforeAll(async () => {
  const { status, stdout, stderr } = await launch(process.execPath, ["examples/figures.mjs", folder], { cwd: ROOT });
  expect(status, stderr).toBe(0);
  printed = stdout;
}, 300_000);

const numbers = (what) => printed.split(`  ${what}: `)[1].split("\n")[0].split(", ").map(Number);
const expectWithin = (values, known, share) => {
  expect(values).toHaveLength(known.length);
  for (const [k, value] of values.entries()) expect(Math.abs(value / known[k] - 1)).toBeLessThan(share);
};

test("on bilinear games the gain over Polyak's method is largest at r = 1", () => {
  const ratios = numbers("ratio r");
  const gains = numbers("gradient norm after 100 evaluations, polyak over average-case");
  expect(Math.min(...gains)).toBeGreaterThan(1);
  expect(ratios[gains.indexOf(Math.max(...gains))]).toBe(1);
  // The limits of dist² are s^t and 1/Σ s^−k. Each median is within 1 %, and the printed digits within 0.5 %.
  const sums = ratios.map((r) => Array.from({ length: 51 }, (_, k) => Math.min(r, 1 / r) ** k).reduce((a, b) => a + b));
  expectWithin(numbers("distance after 100 evaluations, polyak over average-case"), sums.map(Math.sqrt), 0.025);
});

test("it beats every baseline in distance, but not in the gradient norm at r = 1", () => {
  const wins = (metric) =>
    numbers(`${metric} after 100 evaluations, best baseline over average-case`).map((gain) => gain > 1);
  expect(wins("distance")).toEqual([true, true, true, true]);
  expect(wins("gradient norm")).toEqual([true, true, false, true]);
});

test("the disk method beats the worst-case optimal one, by more where the conditioning is worse", () => {
  const [easy, hard] = numbers("dist² after 40 evaluations, worst-case optimal over disk");
  expect(easy).toBeGreaterThan(1);
  expect(hard).toBeGreaterThan(easy);
  // Four standard errors above a coin's share, on 1,024 instances.
  expect(Math.min(...numbers("share of instances that the disk method wins"))).toBeGreaterThan(0.5 + 2 / 32);
});

test.each([
  ["regret of ftpl", 0.5],
  ["regret of ftl", 1],
  ["gap of ftpl", -0.5],
  ["gap of optimistic-ftpl", -0.75],
])("the slope of the %s is near %d", (what, rate) => {
  // A quarter of the way to the nearest rival rate.
  expect(Math.abs(numbers(`slope of the ${what}`)[0] - rate)).toBeLessThan(0.25 / 4);
});

test("at 64 × 64 the published method's mean diverges, and finite-size's does not", () => {
  // Known to two digits, from the Wishart moments.
  expectWithin(numbers("published, exact mean"), [1.63, 3.1e7, 6.9e28], 0.02);
  expectWithin(numbers("finite-size, exact mean"), [0.1, 0.057, 0.034], 0.02);
  // An instance's dist² has a standard deviation below its mean, so four standard errors are under 4/128.
  expectWithin(numbers("finite-size, measured mean"), numbers("finite-size, exact mean"), 4 / 128);
  // Four of the standard errors that planted instances leave here, at most 3 % each.
  expectWithin(numbers("published, measured mean"), numbers("published, exact mean"), 0.12);
  const limit = numbers("limit of dist²");
  for (const [k, median] of numbers("published, median").entries()) expect(median).toBeLessThan(2 * limit[k]);
});

test("Gaussian and Rademacher games share a median, and differ in the mean by orders of magnitude", () => {
  const [medians, means] = [numbers("median of dist²"), numbers("mean of dist²")];
  expect(Math.max(...medians) / Math.min(...medians)).toBeLessThan(1.5);
  expect(means[0] / means[1]).toBeGreaterThan(1000);
  // The first is exact. The second is from an independent sampler, and has an error of 7.6 %.
  const errors = numbers("its standard error, in %").map((percent) => percent / 100);
  expectWithin([means[0]], [1.489e23], 4 * errors[0] + 0.05 / 1.5);
  expectWithin([means[1]], [1.45e19], 4 * Math.hypot(errors[1], 0.076));
});

test("the docs show these figures and quote these numbers", () => {
  const page = readFileSync(join(ROOT, "docs/figures.md"), "utf8");
  const names = readdirSync(folder);
  const ofOtherExamples = ["halting-time.svg", "scaling-law.svg", "tutorial.svg", "volterra.svg"];
  expect([...names, ...ofOtherExamples].sort()).toEqual(readdirSync(join(ROOT, "docs/figures")));
  for (const name of names) {
    expect(page + readFileSync(join(ROOT, "README.md"), "utf8")).toContain(`figures/${name})`);
    expect(statSync(join(folder, name)).size).toBeLessThan(150_000);
  }
  const rows = page.replaceAll("−", "-").replace(/ *\| */g, ", ");
  for (const [, values] of printed.matchAll(/^ {2}.*: (.*)$/gm)) expect(rows).toContain(values);
});
