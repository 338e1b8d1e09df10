import { expect, test } from "vitest";
import { avgcase } from "../support/cli.js";

const DISK = "estimate disk --dim 16 --center 2 --radius 1 --instances 200 --backend reference";

async function shown(args: string) {
  const { status, stdout, stderr } = await avgcase(args);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  const lines =
    stdout
      .split("\n\n")
      .find((part) => part.startsWith("method "))
      ?.split("\n") ?? [];
  return { stdout, prose: stdout.replace(/\s+/g, " "), rows: lines.slice(1).map((line) => line.split(/ {2,}/)) };
}

test("methods are ranked at equal evaluations, with the numbers of the result", async () => {
  const args = `${DISK} --steps 7 --methods extragradient,gradient`;
  const { prose, rows } = await shown(args);
  const [extragradient, gradient] = JSON.parse((await avgcase(`${args} --json`)).stdout).methods;
  expect(prose).toMatch(
    /on reference.*after 6 evaluations of F, on 200 instances.*gradient is clearly best on average/,
  );
  expect(prose).toMatch(
    /method step E dist median diverges E dist² exact solved.*exact: E dist² in theory, at this size/,
  );
  expect(rows.map((row) => row.slice(0, 2))).toEqual([
    ["gradient", "6"],
    ["extragradient", "3"],
  ]);
  for (const [row, { dist, dist2 }, step] of [
    [rows[0], gradient, 6],
    [rows[1], extragradient, 3],
  ]) {
    const curves = [dist.mean, dist.median, dist2.mean, dist2.theory.exact];
    expect([row[2], row[3], row[5], row[6]].map(Number.parseFloat)).toEqual(
      curves.map((curve) => Number(curve[step].toPrecision(3))),
    );
    expect(Number.parseFloat(row[2].split("± ")[1])).toBeCloseTo((100 * dist.stderr[step]) / dist.mean[step], 0);
  }
});

test.concurrent.each([
  ['--steps 6 --methods gradient,{"name":"gradient","step":0.501}', /Too close to call between gradient/],
  ["--steps 6 --methods gradient,extragradient --instances 5", /more than 5 instances to name a winner/],
  ["--steps 1 --methods gradient,extragradient", /after 1 step.*cannot be compared/],
  ['--methods {"name":"gradient","step":9},{"name":"gradient","step":1e9}', />1e308.*No method wins/],
  [
    "--steps 1200 --instances 16 --methods hamiltonian,gradient,extragradient",
    /<1e-308.* typical instance gradient is best: its median is far lower/,
  ],
])("the verdict on %s", async (args, expected) => {
  expect((await shown(`${DISK} ${args}`)).prose).toMatch(expected);
});

const GAME = "estimate bilinear --rows 16 --cols 32 --backend cpu";

test.each([
  [
    GAME,
    /^finite-size is clearly best on average: .* On a typical instance (average-case|polyak) is better: its median/,
  ],
  [
    `${GAME} --tails off`,
    /^Which is best on average is not known: .* By the exact E dist², finite-size is best. On a typ/,
  ],
  [`${GAME} --methods average-case,polyak`, /^No method wins on average: every E dist is above the start's/],
  [`${GAME} --entries {"kind":"student","degrees":5}`, /^No method is best on average: every E dist is infinite/],
  [
    `${DISK} --steps 6 --methods gradient,{"name":"gradient","step":0.425}`,
    /is probably best on average: .* but by only 2\./,
  ],
])("the verdict on %s", async (args, expected) => {
  expect((await shown(args)).stdout.split("\n\n")[3].replaceAll("\n", " ")).toMatch(expected);
});

test("the theory's heading says when it is a limit", async () => {
  const { prose } = await shown(`${GAME} --entries uniform --steps 5`);
  expect(prose).toMatch(/E dist² limit solved.*limit: E dist² in theory, at infinite size/);
});

test("a mean that cannot be believed is withheld, and the warning is wrapped", async () => {
  const { stdout, prose, rows } = await shown(`${GAME} --methods average-case --tails off`);
  expect([rows[0][1], rows[0][4]]).toEqual(["unreliable", "unreliable"]);
  expect(prose).toMatch(/Warning: average-case diverges on .*margin/);
  expect(prose).not.toMatch(/best/);
  expect(Math.max(...stdout.split("\n").map((line) => line.length))).toBeLessThanOrEqual(90);
});
