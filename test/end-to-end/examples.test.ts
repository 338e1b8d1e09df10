import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";

const root = new URL("../..", import.meta.url);

async function node(...flags) {
  return (await promisify(execFile)(process.execPath, flags, { cwd: root })).stdout;
}

/** Runs an example, and gives a reader of the numbers that follow the first colon in the lines with a given start. */
async function example(name) {
  const lines = (await node(`examples/${name}.mjs`)).split("\n");
  const numbers = (start) =>
    lines
      .filter((line) => line.startsWith(start))
      .flatMap((line) => line.slice(line.indexOf(":")).match(/-?\d+(\.\d+)?/g))
      .map(Number);
  return { lines, numbers };
}

describe("the examples", () => {
  it("bracket the minimax risks", async () => {
    const { numbers } = await example("minimax-estimation");
    const normal = { 0.5: 0.198986, 1: 0.4496, 1.5: 0.556172, 2: 0.644801, 3: 0.750625, 5: 0.857301 };
    const risks = [
      ...Object.entries(normal).map(([tau, risk]) => [`normal mean, tau = ${tau}:`, risk]),
      ...[1, 4, 10, 25].map((n) => [`binomial proportion, n = ${n}:`, 1 / (4 * (1 + Math.sqrt(n)) ** 2)]),
    ];
    for (const [name, risk] of risks) {
      const [lower, upper] = numbers(name);
      // Six decimals are printed.
      expect(lower, name).toBeLessThanOrEqual(risk + 5e-7);
      expect(upper, name).toBeGreaterThanOrEqual(risk - 5e-7);
      expect(upper - lower, name).toBeLessThan(risk / 1000);
    }
  });

  it("find the robust optimum, and a mixed strategy that beats it", async () => {
    const { lines, numbers } = await example("robust-optimisation");
    const [worstCase, x1, x2] = numbers("best single point");
    // To the published figures' last digit.
    expect(worstCase).toBeCloseTo(4.283, 3);
    expect(Math.max(Math.abs(x1 + 0.1813), Math.abs(x2 - 0.2916))).toBeLessThan(1.5e-4);
    const [lower, upper] = numbers("mixed strategy");
    expect(upper).toBeLessThan(worstCase);
    expect(upper - lower).toBeLessThan(1e-3);
    expect(lines).toContain("certified over the whole domain: true");
  });

  it("play Colonel Blotto with nearly uniform forces", async () => {
    const { lines, numbers } = await example("colonel-blotto");
    const [lower, upper] = numbers("mixed strategies");
    expect(lower).toBeLessThanOrEqual(0);
    expect(upper).toBeGreaterThanOrEqual(0);
    // Any single split loses 1. A line of the lattice, 1/32 wide, holds about 3/64 of a uniform force.
    expect(upper).toBeLessThan(1 / 10);
    const shares = numbers("first field");
    for (const [k, share] of shares.entries()) expect(Math.abs(share - (k + 1) / 4)).toBeLessThan(3 / 64);
    expect(shares).toHaveLength(4);
    expect(numbers("smooth fields").slice(0, 2).map(Math.abs)).toEqual([0, 0]);
    expect(lines).toContain("certified: true");
  });

  it("fit the GAN with a mixture, where one generator and descent–ascent fail", async () => {
    const { numbers } = await example("gan");
    const [lower, upper] = numbers("mixture of generators");
    const [floor] = numbers("any single generator");
    expect(lower).toBeLessThanOrEqual(0);
    expect(upper).toBeGreaterThanOrEqual(0);
    expect(upper - lower).toBeLessThan(floor / 50);
    expect(numbers("best single generator")[0]).toBeGreaterThanOrEqual(floor);
    const [left, right] = numbers("weight near each mode");
    expect(Math.max(Math.abs(left - 0.3), Math.abs(right - 0.7))).toBeLessThan(0.01);
    const [last, mixed] = numbers("descent-ascent");
    expect(last).toBeGreaterThanOrEqual(floor);
    expect(mixed).toBeGreaterThan(20 * upper);
  });

  it("learn in 20 dimensions", async () => {
    const { numbers } = await example("twenty-dimensions");
    for (const oracle of ["local search", "own oracle"]) {
      const [early, , late] = numbers(oracle);
      // Four times the rounds leave half the regret per round at the rate √T, and all of it if nothing is learnt.
      expect(late, oracle).toBeGreaterThan(0);
      expect(late, oracle).toBeLessThan(0.75 * early);
    }
  });

  it("of createLearner in docs/online.md run", async () => {
    const page = await readFile(new URL("docs/online.md", root), "utf8");
    const blocks = [...page.matchAll(/```js\n(import \{ createLearner .*?)```/gs)].map(([, code]) => code);
    expect(blocks).toHaveLength(2);
    for (const code of blocks) {
      const play = await node("--input-type=module", "-e", `${code}console.log(JSON.stringify(await learner.next()))`);
      expect(JSON.parse(play)).toContainEqual(expect.any(Number));
    }
  });
});
