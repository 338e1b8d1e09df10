import { describe, expect, test } from "vitest";
import { estimate, InputError, replay, solve } from "../../../src/index.js";
import { asObject } from "../../../src/math/linear/methods/index.js";
import { printedRule } from "../../../src/math/linear/methods/printed.js";
import { productsOf } from "../../../src/math/linear/procedure.js";
import { listMethods } from "../../../src/tasks/catalogue.js";
import { planEstimate } from "../../../src/tasks/estimate/plan.js";
import { randomRule } from "../../conformance/random-rules.js";

const game = { kind: "bilinear", rows: 6, cols: 12 };
const disk = { kind: "disk", dim: 12, center: 2, radius: 1 };
const squares = { kind: "least-squares", samples: 30, features: 10 };
const f64 = { backend: "reference" };
const rule = (update, more = {}) => ({ name: "rule", update, ...more });
const curvesOf = async (problem, methods, steps = 12) =>
  (await replay({ problem, methods, steps }, 0, f64)).methods.map(({ dist2 }) => dist2);

/** Each step rounds a few times, and a polynomial of degree t magnifies that by up to 2t². */
function expectAlike(found, expected) {
  expect(found.length).toBe(expected.length);
  for (const [t, value] of expected.entries())
    expect(Math.abs(found[t] / value - 1), `step ${t}`).toBeLessThan(
      2 ** -45 * (t + 2) ** 2 * Math.sqrt(Math.max(...expected) / value),
    );
}

describe("a built-in method, typed as a rule", () => {
  const ellipse = { kind: "ellipse", dim: 12, center: 2, a: 1, b: 0.5 };
  test.each([
    [game, ["rule", "fitted", "conjugate-gradient", "gmres"]],
    [squares, ["alternating", "rule", "fitted", "conjugate-gradient", "gmres"]],
    [disk, ["finite-size", "alternating", "rule", "fitted", "conjugate-gradient", "gmres"]],
    [ellipse, ["finite-size", "alternating", "rule", "fitted", "conjugate-gradient", "gmres"]],
  ])("has the built-in's curves, cost and kernel on %j", async (problem, others) => {
    const names = listMethods()
      .map(({ name }) => name)
      .filter((name) => ![...others, "sgd"].includes(name));
    const builtIn = await planEstimate({ problem, methods: names, steps: 12 });
    const context = { problem: builtIn.problem, steps: 12, field: "" };
    const typed = JSON.parse(JSON.stringify(names.map((name) => printedRule(asObject(name), context))));
    const { job } = await planEstimate({ problem, methods: typed, steps: 12 });
    expect(job.methods).toEqual(builtIn.job.methods);
  });
});

describe("the fused kernels", () => {
  test.each([
    ["x = x - F(x)/L"],
    ["y = x - F(x)/(2*L); x = x - F(y)/(2*L)"],
    ["next = x - H(x)/L^2 + 0.5*(x - last); last = x; x = next", { last: "x0" }],
    ["next = y - F(y)/L; y = next + (t - 1)/(t + 2)*(next - x); x = next", { y: "x0" }],
    ["g = F(x); x = x - (2*g - last)/(2*L); last = g", { last: "F(x0)" }],
  ])("run %s", async (update, start) => {
    const { job } = await planEstimate({ problem: game, methods: [rule(update, { start })] });
    expect(job.methods[0].kind).toBe("table");
  });

  test("run every built-in method that was a table", async () => {
    const methods = [
      "average-case",
      "asymptotic",
      "worst-case",
      "gradient",
      "hamiltonian",
      "polyak",
      "nesterov",
      "chebyshev",
      "extragradient",
      "optimistic",
      "momentum",
      "silver",
    ];
    for (const problem of [
      game,
      { ...game, cols: 6 },
      squares,
      disk,
      { ...disk, radius: 1.999 },
      { ...disk, radius: 0.01 },
    ]) {
      const { job } = await planEstimate({ problem, methods, steps: 3000 });
      expect(job.methods.map(({ kind }) => kind)).toEqual(methods.map(() => "table"));
    }
  });
});

test("a step of a rule costs the same however many came before", async () => {
  const ellipse = { kind: "ellipse", dim: 12, center: 2, a: 1, b: 0.5 };
  const { job } = await planEstimate({
    problem: ellipse,
    methods: ["anchored-extragradient", "average-case"],
    steps: 20_000,
  });
  for (const method of job.methods) {
    expect(method.vectors).toBeLessThan(8);
    expect(method.weights.length).toBeLessThan(16 * 20_000);
    expect(productsOf(method, 20_000)).toBe(method.evaluations * 20_000);
  }
});

test.each([
  ["x = x - F(x)/L - F(x)/L/2", 1],
  ["g = F(x); y = x; x = x - g/L - F(y)/L/2", 1],
  ["x = x - H(x)/L^2", 2],
  ["x = x - F(x)/L - H(x)/L^2", 3],
  ["x = x - F1(x)/L; x = x - F2(x)/L", 1],
  ["x = x - F1(x)/L", 0.5],
])("%s costs %d evaluations", async (update, each) => {
  const { methods } = await estimate({ problem: game, methods: [rule(update)], steps: 2, instances: 1 }, f64);
  expect(methods[0].evaluations).toEqual([0, each, 2 * each]);
});

test("methods are compared at the counts of evaluations that both reach", async () => {
  const spec = {
    problem: game,
    methods: ["consensus", "polyak"],
    compare: [["consensus", "polyak"]],
    steps: 9,
    instances: 1,
  };
  const { methods, comparisons } = await estimate(spec, f64);
  expect(comparisons[0].evaluations).toEqual([0, 6, 12, 18]);
  expect(comparisons[0].logRatio.mean[2]).toBeCloseTo(Math.log10(methods[0].dist.mean[4] / methods[1].dist.mean[6]), 4);
});

test("momentum takes a cycle, L, mu and mod", async () => {
  const steps = (step) => ({ name: "momentum", step });
  const [cycle, formula, list] = await curvesOf(
    disk,
    [steps({ cycle: [1 / 3, 1 / 2] }), steps("1/(L - mu*mod(t + 1, 2))"), steps([1 / 3, 1 / 2, 1 / 3, 1 / 2])],
    4,
  );
  expectAlike(cycle, list);
  expectAlike(formula, list);
});

test("average measures the mean of the iterates, with the start", async () => {
  const problem = { kind: "matrix", matrices: [[[1]]] };
  const methods = [
    { name: "gradient", step: 0.5, average: true },
    { name: "fitted", step: [0.5, 0.5, 0.5], momenta: [[], [0], [0, 0]], average: true },
  ];
  for (const curve of await curvesOf(problem, methods, 3))
    expectAlike(
      curve,
      [1, 1.5 / 2, 1.75 / 3, 1.875 / 4].map((mean) => mean ** 2),
    );
  await expect(estimate({ problem, methods: [{ name: "gmres", average: true }] })).rejects.toThrow(/average/);
});

describe("the theory of a rule", () => {
  test.each([
    [game, ["F", "F", "H"]],
    [{ ...game, rows: 15 }, ["F1", "F2", "F"]],
    [{ ...game, rows: 30, cols: 30 }, ["F1", "F2", "H"]],
    [squares, ["F", "H"]],
    [disk, ["F", "H"]],
    [{ kind: "ellipse", dim: 12, center: 2, a: 1, b: 1.5 }, ["F", "H"]],
  ])("is the mean of a sample of %j", async (problem, operators) => {
    const methods = Array.from({ length: 8 }, (_, seed) => randomRule(seed, operators).method);
    const result = await estimate({ problem, methods, steps: 6, instances: 20_000 }, { backend: "cpu" });
    for (const method of result.methods) {
      // 96 comparisons at 4.5 standard errors, and the rounding of f32.
      for (const { mean, stderr, theory } of [method.dist2, method.residual2])
        expect(Math.abs(mean[6] - theory.exact[6])).toBeLessThan(4.5 * stderr[6] + 1e-5 * mean[6]);
    }
  });

  test("bounds every start of a method with players, and some start comes close", async () => {
    const problem = { kind: "matrix", as: "bilinear", matrices: [[[1]]] };
    const method = { name: "alternating", step: 0.8, momentum: -0.2 };
    const { dist2 } = (await estimate({ problem, methods: [method], steps: 9, instances: 4000 }, f64)).methods[0];
    for (const [t, worst] of dist2.theory.worstCase.entries()) {
      expect(dist2.max[t]).toBeLessThan(worst * (1 + 1e-6));
      expect(dist2.max[t]).toBeGreaterThan(worst * 0.999);
    }
  });

  test.each(["cpu", "webgpu"])(
    "is reached by planted instances on %s, where a plain sample misses it",
    async (backend) => {
      const methods = [
        { name: "alternating", step: 1.05, momentum: 0 },
        { name: "anchored-extragradient", step: 0.6 },
      ];
      const result = await estimate(
        { problem: { kind: "bilinear", rows: 16, cols: 32 }, methods, steps: 30, instances: 2048 },
        { backend },
      );
      for (const { dist2 } of result.methods) {
        expect(dist2.reliableUntil).toBe(30);
        expect(dist2.sampleMean[30]).toBeLessThan(dist2.theory.exact[30] / 2);
        expect(Math.abs(dist2.mean[30] - dist2.theory.exact[30])).toBeLessThan(4 * dist2.stderr[30]);
      }
    },
  );
});

test("a reduced game is the same to players, whatever runs beside them", async () => {
  const problem = { kind: "bilinear", rows: 3000, cols: 4000 };
  const spec = { problem, steps: 5, instances: 2, tails: "off" };
  const deep = rule(`${"x = x - H(x)/L^2; ".repeat(15)}`);
  const [alone, beside] = await Promise.all(
    [["alternating"], ["alternating", deep]].map((methods) => estimate({ ...spec, methods }, f64)),
  );
  expectAlike(alone.methods[0].dist2.max, beside.methods[0].dist2.max);
});

describe("a wrong rule", () => {
  const many = (count, line) => Array.from({ length: count }, (_, k) => line(k));
  test.each([
    [rule(["y = x", "x = 0.9*x - F(x)"]), /line 2.*add up to 0\.9.*origin/],
    [rule("x = x - F(2*x)"), /line 1.*add up to 2.*origin/],
    [rule("x = x - F(x - x0)"), /line 1.*add up to 0.*origin/],
    [rule("x = x*max(1, t - 3) - F(x)"), /line 1.*t = 5/],
    [rule("x = x - F(x)", { output: "x - x0" }), /output.*origin/],
    [rule("y = x\nx = x - h*F(x)"), /line 2.*unknown name "h"/],
    [rule("y = x; z = y\nx = x - h*F(x)"), /line 2.*unknown name "h"/],
    [rule(["y = x; x = y - h*F(x)"]), /line 1.*unknown name "h"/],
    [rule("x = x - v; v = F(x)"), /line 1.*v is read before it is set/],
    [rule("x = x - F(x)*F(x)"), /line 1.*product of vectors/],
    [rule("x = x - 1/F(x)"), /line 1.*linear/],
    [rule("x = x - sqrt(F(x))"), /line 1.*linear/],
    [rule("x = x - F(x) + 1"), /line 1.*scalar/],
    [rule("x = x - F(t)"), /line 1.*scalar/],
    [rule("x - F(x)"), /line 1/],
    [rule("L = 2; x = x - F(x)/L"), /line 1.*L/],
    [rule("x = x - F(x)/(t - 3)"), /line 1.*no finite value at t = 3/],
    [rule("x = x - F1(x)"), /line 1.*not a game/],
    [rule("x = x - h*F(x)", { parameters: { h: [1, 2] } }), /parameters\.h: has 2 values/],
    [rule("x = x - h*F(x)", { parameters: { h: "g", g: "h" } }), /through itself/],
    [rule("x = x"), /never evaluates F/],
    [rule("x = x - F(x); } @compute fn main() {"), /line 2/],
    [rule(many(65, () => "x = x - F(x)")), /64 lines/],
    [rule(many(17, () => "x = x - F(x)")), /16/],
    [
      rule([...many(17, (k) => `v${k} = v${k}/2 + F(x)/${k + 1}`), `x = x - ${many(17, (k) => `v${k}`).join(" - ")}`], {
        start: Object.fromEntries(many(17, (k) => [`v${k}`, "0"])),
      }),
      /16 vectors/,
    ],
    ["alternating", /not a game/],
  ])("%j is refused: %s", async (method, message) => {
    const error = await estimate({ problem: disk, methods: [method] }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
    expect(error.message).toMatch(/^methods\[0\]/);
  });
});

describe("solve", () => {
  const matrix = [
    [2, 1],
    [0, 1],
  ];
  const payoff = { game: matrix, linearX: [1, -1], linearY: [2, 1] };

  test.each([
    { name: "alternating", momentum: -0.4 },
    "consensus",
    "complex-momentum",
    rule("y = x - F(x)/(2*L); x = x - F(y)/(2*L)"),
    rule("x = x - (F(x) + last)/(4*L); last = 2*H(x)/L", { start: { last: "2*H(x0)/L" } }),
  ])("finds a game's equilibrium with %j", async (method) => {
    const [found, expected] = await Promise.all(
      [method, "gmres"].map((each) => solve({ ...payoff, method: each, steps: 50_000, tolerance: 1e-9 })),
    );
    expect(found.converged).toBe(true);
    for (const [i, entry] of expected.x.entries()) expect(found.x[i]).toBeCloseTo(entry, 6);
  });

  test("takes the steps of a rule, on a system with a right-hand side", async () => {
    const method = rule("x = x + (x0 - x)/(t + 1) - F(x)/2", { average: true });
    // From 0 towards 1, the iterates are 1/2 and 7/12.
    const { x } = await solve({ matrix: [[1]], rhs: [1], method, steps: 2 });
    expect(x[0]).toBeCloseTo((1 / 2 + 7 / 12) / 3, 14);
  });
});
