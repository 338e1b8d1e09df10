/** The methods that came with rules, against the rates and bounds of their papers. */
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { estimate } from "../../../src/index.js";

/** Its singular values fill [0, 2]. */
const square = { kind: "bilinear", rows: 8, cols: 8 };
const single = (...sigmas) => ({
  kind: "matrix",
  as: "bilinear",
  matrices: [sigmas.map((sigma, i) => sigmas.map((_, j) => (i === j ? sigma : 0)))],
});

async function run(problem, method, steps) {
  return (await estimate({ problem, methods: [method], steps, instances: 1 }, { backend: "reference" })).methods[0];
}

/** Of dist, in the worst case, over the second half of the steps. A constant factor K shifts it by ln K / steps. */
async function rateOf(problem, method, steps = 2000) {
  const { worstCase } = (await run(problem, method, steps)).dist2.theory;
  // Modes of nearly equal rate beat, so their peaks are compared.
  const peak = (end) => Math.max(...worstCase.slice(end - steps / 10, end));
  return (peak(steps) / peak(steps / 2)) ** (1 / steps);
}

test("anchored extragradient has ‖F‖² ≤ 260·L²/(t + 1)², and that rate is sharp (Yoon and Ryu, Corollary 1)", async () => {
  const { worstCase } = (await run(square, "anchored-extragradient", 1000)).residual2.theory;
  const constants = worstCase.map((value, t) => (value * (t + 1) ** 2) / 4);
  expect(Math.max(...constants)).toBeLessThan(260);
  expect(constants[1000]).toBeGreaterThan(200);
});

test("silver steps have f − f* ≤ L/(1 + √(4ρ^2k − 3)) after 2^k − 1 (Altschuler and Parrilo, Theorem 1.1)", async () => {
  // On a game f is ½‖F‖², and L is 4.
  const [silver, constant] = await Promise.all(
    ["silver", { name: "hamiltonian", step: 1 / 4 }].map(
      async (method) => (await run(square, method, 511)).residual2.theory.worstCase,
    ),
  );
  for (let k = 1; k <= 9; k++)
    expect(silver[2 ** k - 1] / 2).toBeLessThan(4 / (1 + Math.sqrt(4 * (1 + Math.SQRT2) ** (2 * k) - 3)));
  expect(silver[511]).toBeLessThan(constant[511] / 4);
});

test.each([
  [{ momentum: 0.9, angle: Math.PI / 16, step: 0.025 }, 0.973, 5e-4],
  [{ momentum: 0.986, angle: (15 * Math.PI) / 16, step: 0.75 }, 0.9998, 5e-5],
])(
  "complex momentum with %j has the rate %d (Lorraine and others, Corollary 1)",
  async (parameters, rate, lastDigit) => {
    expect(Math.abs((await rateOf(single(1), { name: "complex-momentum", ...parameters })) - rate)).toBeLessThan(
      lastDigit,
    );
  },
);

test("consensus has the eigenvalues 1 − step·gamma·σ² ± i·step·σ (Mescheder and others)", async () => {
  const rate = await rateOf(single(0.5), { name: "consensus", step: 0.4, gamma: 2 }, 100);
  expect(rate).toBeCloseTo(Math.hypot(1 - 0.4 * 2 * 0.25, 0.4 * 0.5), 12);
});

test("alternating steps without momentum neither converge nor diverge (Gidel and others)", async () => {
  const { worstCase } = (await run(square, "alternating", 1000)).dist2.theory;
  // ‖x‖² + ‖y‖² − step·xᵀMy is kept, and step·σ is at most ½.
  expect(Math.max(...worstCase)).toBeLessThan(((2 + 0.5) / (2 - 0.5)) * (1 + 1e-3));
  expect(Math.min(...worstCase)).toBeGreaterThan(1 - 1e-12);
});

test("with momentum β they have the largest root of (λ − 1)²(λ − β)² + step²σ²λ³ (Gidel and others)", async () => {
  const [beta, step] = [-0.4, 0.9];
  const [sum, product] = [1 + beta, beta];
  const companion = [
    [2 * sum - step ** 2, -(sum ** 2 + 2 * product), 2 * sum * product, -(product ** 2)],
    [1, 0, 0, 0],
    [0, 1, 0, 0],
    [0, 0, 1, 0],
  ];
  const { realEigenvalues, imaginaryEigenvalues } = new EigenvalueDecomposition(new Matrix(companion));
  const largest = Math.max(...realEigenvalues.map((re, k) => Math.hypot(re, imaginaryEigenvalues[k])));
  expect(largest).toBeLessThan(1);
  expect(Math.abs((await rateOf(single(1), { name: "alternating", step, momentum: beta })) - largest)).toBeLessThan(
    Math.log(4) / 2000,
  );
});

test("momentum −½ for the first player alone shrinks dist² by 1 − step²σ²/16 a step (Gidel and others, Theorem 6)", async () => {
  const update = ["move = -move/2 - F1(x)/L", "x = x + move", "x = x - F2(x)/L"];
  const rate = await rateOf(single(1, 0.5), { name: "rule", start: { move: "0" }, update });
  expect(rate ** 2).toBeLessThan(1 - 0.5 ** 2 / 16);
});
