/** Follows docs/tutorial.md in a fresh folder, as its reader would, and holds the page to what comes out. */
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { CLI, launch, scratchDirectory } from "../support/cli.js";
import { FENCED, page } from "../support/manual.js";

const tutorial = page("docs/tutorial.md");
const cwd = scratchDirectory();
const saved = (name) => readFileSync(join(cwd, name), "utf8");

/** Each output that the page shows, and all that the commands above it printed. */
const outputs: { shown: string; printed: string }[] = [];

beforeAll(async () => {
  mkdirSync(join(cwd, "node_modules/.bin"), { recursive: true });
  symlinkSync(CLI, join(cwd, "node_modules/.bin/avgcase"));
  let printed = "";
  for (const { 1: language, 2: text, index } of tutorial.matchAll(FENCED)) {
    if (language === "text") outputs.push({ shown: text, printed });
    else if (language === "sh") {
      const outcome = await launch("sh", ["-ec", text], { cwd, env: { npm_config_offline: "true" } });
      expect(outcome.status, outcome.stderr).toBe(0);
      printed = outcome.stdout;
    } else {
      const names = [...tutorial.slice(0, index).matchAll(/save this.*? as `(.+?)`/gi)];
      writeFileSync(join(cwd, names.at(-1)[1]), text);
    }
  }
});

const NUMBER = /-?\d+(?:\.\d+)?(?:e-?\d+)?/g;
const numbersIn = (text) => (text.match(NUMBER) ?? []).map(Number);
const withoutNumbers = (text) => text.replace(NUMBER, "#");

/** Another machine may round the other way, by one in the last digit. Counts must be equal, and three digits are enough. */
function slackOf(shown: string): number {
  const [, decimals = "", exponent] = /^-?\d+(?:\.(\d+))?(?:e(.+))?$/.exec(shown);
  if (!decimals && !exponent) return 0;
  return Math.max(1.001 * 10 ** (Number(exponent ?? 0) - decimals.length), 1e-3 * Math.abs(Number(shown)));
}

test("each output on the page is part of what its command prints", () => {
  const steady = (text) => text.replace(/^Ran in .*$/m, "").replace(/\s+/g, " ");
  expect(outputs).toHaveLength(5);
  for (const output of outputs) {
    const [shown, printed] = [steady(output.shown), steady(output.printed)];
    expect(withoutNumbers(printed)).toContain(withoutNumbers(shown));
    const [before] = withoutNumbers(printed).split(withoutNumbers(shown));
    const numbers = numbersIn(printed).slice(before.split("#").length - 1);
    for (const [k, number] of shown.match(NUMBER).entries()) {
      expect(Math.abs(numbers[k] - number), `${number} in\n${output.printed}`).toBeLessThanOrEqual(slackOf(number));
    }
  }
});

/** The table that a section's command printed, as `table[method][column]`. */
function tableOf(section: number) {
  const lines = /^method .*?\n\n/ms.exec(outputs[section - 1].printed)[0].trim();
  const [head, ...rows] = lines.split("\n").map((line) => line.split(/ {2,}/));
  const byColumn = (row) => Object.fromEntries(head.map((column, k) => [column, Number.parseFloat(row[k])]));
  return Object.fromEntries(rows.map((row) => [row[0], byColumn(row)]));
}

/** The page must still say the words, so that a claim and its check change together. */
function says(words: string, holds: boolean) {
  expect(tutorial).toContain(words);
  expect(holds, words).toBe(true);
}

/** The upper end of the Marchenko–Pastur law, at two samples to a feature. */
const L = (1 + Math.SQRT1_2) ** 2;

/** The eigenvalue at which the recurrence of the error gets the root −1. */
const stableUpTo = ({ step, momentum, ahead = 0 }) => (2 * (1 + momentum)) / (step * (1 + 2 * ahead * momentum));

test("the heavy ball wins on a typical instance, and loses on average", () => {
  const { polyak, nesterov } = tableOf(1);
  const { spec, methods } = JSON.parse(saved("result.json"));
  says("the heavy ball is about 1,000 away", Math.abs(polyak["E dist"] / 1000 - 1) < 0.15);
  says("Here the heavy ball wins", polyak.median < nesterov.median);
  says(
    "They agree within the error",
    methods.every(({ dist2 }) => Math.abs(dist2.mean[50] - dist2.theory.exact[50]) < dist2.stderr[50]),
  );
  says(`That law ends at L = ${L.toFixed(2)}`, Math.abs(spec.methods[2].step * L - 1) < 1e-12);
  expect(tutorial).toContain(`stable only up to ${stableUpTo(spec.methods[1]).toFixed(2)}`);
  says("too rare to turn up among 4,096", methods[1].dist2.sampleMean[50] < methods[1].dist2.mean[50] / 100);
});

test("the rule is safe as it is guessed, and fast once it is tuned", () => {
  const [guessed, tuned] = [tableOf(2), tableOf(3)];
  const gain = ({ mine, nesterov }) => nesterov["E dist"] / mine["E dist"];
  says("Your rule is safe", guessed.mine.diverges < 1e-12);
  says("hardly faster than Nesterov's", gain(guessed) > 1 && gain(guessed) < 1.25);
  says("over 40 times closer than Nesterov's", gain(tuned) > 40);
  says("within a factor of 2 of `finite-size`", tuned.mine.exact < 2 * tuned["finite-size"].exact);

  const [{ parameters }, polyak] = JSON.parse(saved("result.json")).spec.methods;
  const mine = { ...parameters, step: parameters.step / L };
  says("`ahead` came out near 0", mine.ahead < 0.05);
  says("a shorter step and more momentum", mine.step < polyak.step && mine.momentum > polyak.momentum);
  says("stable for eigenvalues up to about 4", Math.abs(stableUpTo(mine) - 4) < 0.1);
});

test("on the reader's matrix the order turns round", () => {
  const [own, gaussian] = [tableOf(4), tableOf(5)];
  says("The order has turned round", `${Object.keys(own).reverse()}` === `${Object.keys(gaussian)}`);
  says("the heavy ball is safe", /^polyak .* not seen/m.test(outputs[3].printed));
});

// After a change to the drawing, follow the tutorial, and copy its figure.svg over the page's.
test("the figure on the page is the one that is drawn, and shows what the page says", () => {
  const [drawn, shown] = [saved("figure.svg"), page("docs/figures/tutorial.svg")];
  expect(withoutNumbers(drawn)).toBe(withoutNumbers(shown));
  const expected = numbersIn(shown);
  // In pixels. A decade is about 20 of them, so a median that moves to the next bin, by 1 %, moves by a tenth of one.
  expect(Math.max(...numbersIn(drawn).map((value, k) => Math.abs(value - expected[k])))).toBeLessThan(0.5);

  const [mine, polyak, nesterov] = JSON.parse(saved("result.json")).methods.map(({ dist2 }) => dist2);
  says("median falls fastest of all", polyak.median[50] < Math.min(mine.median[50], nesterov.median[50]));
  says("turns upwards before step 10", polyak.mean.indexOf(Math.min(...polyak.mean)) < 10);
  says("`curves.csv` has every curve", saved("curves.csv").includes(`mine,50,50,dist2,mean,${mine.mean[50]}`));
});
