import { expect, test } from "vitest";
import { equilibrium, regret } from "../../../src/index.js";
import { NO_FILES } from "../../../src/io/reading.js";
import { evaluate } from "../../../src/math/expression/operations.js";
import { parseFormula } from "../../../src/math/expression/parse.js";
import { gridOn } from "../../../src/math/online/actions.js";
import { sampleDraws } from "../../../src/math/online/losses.js";
import { rowReader } from "../../../src/math/online/program.js";
import { planEquilibrium } from "../../../src/tasks/equilibrium/plan.js";
import { formulaLosses } from "../../../src/tasks/regret/formula.js";
import { withoutPauses } from "../../support/pause.js";

const SMALL = { domain: [[-1, 1]], grid: 21, rounds: 64, runs: 16 };
const ON_CPU = { backend: "cpu", threads: 1 } as const;

test.each([
  ["1e8 + z*x", "z*x"],
  ["1e30 + z*x", "z*x"],
  ["2*(1e8 + z*x)", "2*(z*x)"],
  ["z*(x + 1e8)", "z*x"],
  ["x^2 + 1e8 + z*x", "x^2 + z*x"],
  ["z*x + 1e8*z1 - t^5", "z*x"],
  ["-(1e8*u - z*x)/3", "z*x/3"],
  ["(1e8 + z*x) - 1e8", "z*x"],
  ["1e17 + sin(t)*x", "sin(t)*x"],
  ["abs(1e8 + z*x)", "z*x"],
  ["max(1e8 + z*x, 1e8 - x)", "max(z*x, -x)"],
])("%s has the regret of %s", async (losses, plain) => {
  const [shifted, expected] = await Promise.all([losses, plain].map((losses) => regret({ ...SMALL, losses }, ON_CPU)));
  expect(shifted.learners).toEqual(expected.learners);
});

test("a guess loses its offset too", async () => {
  const guessing = (guess) =>
    regret({ ...SMALL, losses: "z*x", learners: [{ name: "optimistic-ftpl", guess }] }, ON_CPU);
  expect((await guessing("1e9*t + (z + z1)*x")).learners).toEqual((await guessing("(z + z1)*x")).learners);
});

test.each([
  ["z*x", [1e6, 1e6 + 2]],
  ["z*sqrt(1e6 + x)", [-1, 1]],
  ["z*x + 1e6*(sin(x)^2 + cos(x)^2)", [-1, 1]],
  ["(1e4 + z*x)^3", [-1, 1]],
  ["(x - 1e4*t + z)^2", [-1, 1]],
  ["(1e4 + z*x)*(1e4*t + u*x^2)", [-1, 1]],
  ["(1e6 + z*x)/(1e6 + x)", [-1, 1]],
  ["min(1e6*t + z*x, 2e6 + x, 1e9)", [-1, 1]],
  ["abs(z*x - 1e6*(t - 2))", [-1, 1]],
])("what is left of %s on %j differs between actions as it does, and has no large offset", (text, side) => {
  const set = gridOn([side], 9, "grid");
  const read = rowReader(withoutPauses(formulaLosses(text, set, 4, 4, "losses")).losses, 9);
  const formula = parseFormula(text, ["x", "t", "z", "u"], "losses");
  for (let row = 0; row < 4; row++) {
    const draw = sampleDraws(7, row);
    const [z, u] = [draw("normal", 0), draw("uniform", 0)];
    const whole = [...set.axes[0]].map((x) => evaluate(formula, { x, t: row + 1, z, u }));
    const rest = [...read(row, draw)];
    const sizeOf = (values) => Math.max(...values.map(Math.abs));
    // Each formula has under 16 roundings.
    const rounding = 16 * Number.EPSILON * sizeOf(whole);
    expect(sizeOf(rest.map((value, k) => value - rest[0] - (whole[k] - whole[0])))).toBeLessThanOrEqual(rounding);
    expect(sizeOf(rest)).toBeLessThanOrEqual(2 * (Math.max(...rest) - Math.min(...rest)));
  }
});

test("an offset that is undefined is still refused", async () => {
  await expect(regret({ ...SMALL, losses: "log(z) + x" })).rejects.toThrow(/undefined or infinite/);
});

test("reading a formula can pause after every round", () => {
  const pauses = [...formulaLosses("1 + sin(t*x)", gridOn([[0, 1]], 9, "grid"), 100, 100, "losses")];
  // It is checked, tabulated and measured.
  expect(pauses).toHaveLength(3 * 100);
});

const LARGE = { x: [[-1, 1]], y: [[-1, 1]], grid: 2049, rounds: 64, runs: 4 };

test("a game too large to tabulate has the same gap with a constant added", async () => {
  const play = (payoff) => equilibrium({ ...LARGE, payoff }, ON_CPU);
  const [shifted, plain] = [await play("(x - 0.3)*(y + 0.2) + 1e8"), await play("(x - 0.3)*(y + 0.2)")];
  expect([shifted.gap, shifted.strategies]).toEqual([plain.gap, plain.strategies]);
  // The bounds are rounded outwards at 1e8 for each of at most 256 points of a strategy.
  expect(Math.abs(shifted.value.upper - 1e8 - plain.value.upper)).toBeLessThan(4 * 256 * 1e8 * Number.EPSILON);
});

test("a player's losses leave out terms in the opponent's action, and a robust objective its constant", async () => {
  const lossesOfX = async (spec) =>
    (await planEquilibrium({ x: [[-1, 1]], grid: 3, ...spec }, NO_FILES)).job.players[0].losses;
  const robust = (objective) => lossesOfX({ payoff: { kind: "robust", objective, radius: 0.1 } });
  expect(await robust("1e17 + sin(3*x)")).toEqual(await robust("sin(3*x)"));
  const { values } = await lossesOfX({ y: [[-1, 1]], payoff: "(x*y + 1e17*y)/3" });
  expect([...values].map((value) => value / values[1])).toEqual([2, 1, 0, 0, 0, 0, 0, 1, 2]);
});
