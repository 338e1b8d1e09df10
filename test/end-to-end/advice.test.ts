/** Each warning or error that suggests a change is provoked, and the change is made. */
import { expect, test } from "vitest";
import {
  createLearner,
  equilibrium,
  estimate,
  fit as fitMethod,
  InputError,
  regret,
  solve,
  spectrum,
} from "../../src/index.js";
import { NO_FILES } from "../../src/io/reading.js";
import { prepareShared } from "../../src/tasks/distributed.js";
import { planEquilibrium } from "../../src/tasks/equilibrium/plan.js";
import { planEstimate } from "../../src/tasks/estimate/plan.js";
import { planRegret } from "../../src/tasks/regret/plan.js";

const ON_CPU = { backend: "cpu", threads: 1 } as const;

/** All that a task says of a spec: its warnings, or the error that refuses it. */
async function hear(task, spec): Promise<{ said: string; refused: boolean }> {
  try {
    return { said: ((await task(spec)).warnings ?? []).join("\n"), refused: false };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { said: error.message, refused: true };
  }
}

const estimating = (spec) => estimate({ instances: 200, steps: 30, tails: "off", ...spec }, ON_CPU);
const fitting = (spec) => fitMethod({ instances: 32, steps: 12, tails: "off", ...spec }, ON_CPU);
const learning = (spec) => regret({ rounds: 2, runs: 4, ...spec }, ON_CPU);
const playing = (spec) => equilibrium({ rounds: 4, runs: 4, ...spec }, ON_CPU);
/** A limit of size is met by the plan, which is far cheaper than the run. */
const planning = (plan) => (spec) => plan(spec, NO_FILES);

const game = { kind: "bilinear", rows: 8, cols: 8 };
const wide = { kind: "bilinear", rows: 8, cols: 16 };
const bounded = { ...wide, entries: "uniform" };
const disk = { kind: "disk", dim: 4, center: 1, radius: 0.9 };
const own = (...matrices) => ({ kind: "matrix", matrices });
const diagonal = (...entries) => entries.map((entry, i) => entries.map((_, j) => (i === j ? entry : 0)));
const illConditioned = own(diagonal(1, 1e-4));
const indefinite = own(diagonal(1, -1));
const sample = (random) => diagonal(1 + random(), 2 + random());
const sampled = { kind: "custom", sample };
const system = { matrix: diagonal(1, 2, 3, 40), rhs: [1, 1, 1, 1] };
const tall = { matrix: [...diagonal(1, 2), [1, 1]], rhs: [1, 2, 2] };
const affine = { operator: ([x, y]) => [2 * x + y - 1, 3 * y - 1], start: [0, 0] };
const circle = { kind: "circle", center: 2, radius: 1 };
const line = { domain: [[0, 1]] };
const table = { matrix: diagonal(1, 2) };
const cube = (axes) => Array(axes).fill([0, 1]);

const using = (method) => () => ({ methods: [method] });
const theExample = (said) => ({ methods: [JSON.parse(said.match(/\{.*\}/)[0])] });
/** Sets a key to the number that the advice captures. */
const theNumber =
  (key) =>
  (_, [, count]) => ({ [key]: Number(count.replaceAll(",", "")) });

type Change = (said: string, match: string[]) => object;
/** The task, a spec, its advice, the ways to follow that, and what must then be gone if not the advice itself. */
type Case = [name: string, task: unknown, spec: object, advice: RegExp, changes: Change[], gone?: RegExp];

const DIVERGES = /diverges/;
const NO_PROMISE = /$^./;

const WARNINGS: Case[] = [
  [
    "players that circle",
    estimating,
    { problem: wide, methods: ["alternating"], steps: 100 },
    /negative momentum/,
    [theExample],
    DIVERGES,
  ],
  [
    "a rule that diverges",
    estimating,
    { problem: disk, methods: [{ name: "rule", update: "x = x - 9*F(x)/L" }] },
    /smaller steps/,
    [using({ name: "rule", update: "x = x - F(x)/(9*L)" })],
    DIVERGES,
  ],
  [
    "an edge",
    estimating,
    { problem: game, methods: ["average-case"] },
    /Use finite-size.* margin/,
    [using("finite-size"), theExample],
    DIVERGES,
  ],
  [
    "an edge with no exact law",
    estimating,
    { problem: bounded, methods: ["polyak"], instances: 2000 },
    /A margin guards/,
    [theExample],
    DIVERGES,
  ],
  [
    "a margin that is too small",
    estimating,
    { problem: bounded, methods: [{ name: "chebyshev", margin: 0.01 }], instances: 2000 },
    /A margin guards/,
    [theExample],
    DIVERGES,
  ],
  [
    "an edge with a chosen step",
    estimating,
    { problem: bounded, methods: [{ name: "hamiltonian", step: 0.68 }], instances: 2000 },
    /margin.*, with no step\./,
    [theExample],
    DIVERGES,
  ],
  [
    "an edge in the plane",
    estimating,
    { problem: { ...disk, kind: "iid" }, methods: ["gradient"] },
    /on its far side/,
    [theExample],
    NO_PROMISE,
  ],
  [
    "a chosen step",
    estimating,
    { problem: disk, methods: [{ name: "gradient", step: 1.5 }] },
    /: leave out step\./,
    [using("gradient")],
    DIVERGES,
  ],
  [
    "a chosen law",
    estimating,
    { problem: disk, methods: [{ name: "gradient", law: { ...circle, center: 0.5, radius: 0.1 } }] },
    /: leave out law\./,
    [using("gradient")],
    DIVERGES,
  ],
  [
    "one of two parameters",
    estimating,
    { problem: own(diagonal(1, 2)), methods: [{ name: "polyak", momentum: 1.2 }] },
    /: leave out momentum\./,
    [using("polyak")],
    DIVERGES,
  ],
  ...["polyak", "asymptotic"].flatMap((name): Case[] =>
    [
      illConditioned,
      { kind: "eigenvalues", dim: 2, values: [1, 1e-4] },
      { kind: "custom", sample: () => diagonal(1, 0.5, 1e-4) },
    ].map((problem) => [
      `untuned ${name} on an ill-conditioned ${problem.kind}`,
      estimating,
      { problem, methods: [name], steps: 10 },
      /grow before they fall\. Use nesterov/,
      [using("nesterov")],
      DIVERGES,
    ]),
  ),
  [
    "descent on a game",
    estimating,
    { problem: wide, methods: ["gradient"] },
    /every bilinear game\. Use average-case/,
    [using("average-case")],
    /gradient diverges/,
  ],
  [
    "one's own descent on a game",
    estimating,
    { problem: wide, methods: [{ name: "momentum", on: "operator" }] },
    /every bilinear game\. Use average-case/,
    [using("average-case")],
    /momentum diverges/,
  ],
  ...["gradient", "extragradient", "optimistic"].map(
    (name): Case => [
      `${name} on an indefinite matrix`,
      estimating,
      { problem: indefinite, methods: [name] },
      /no positive real part.* Use average-case/,
      [using("average-case")],
      DIVERGES,
    ],
  ),
  [
    "one's own step",
    estimating,
    { problem: game, methods: [{ name: "momentum", step: 1 }] },
    /smaller step/,
    [using({ name: "momentum", step: 0.1 })],
    DIVERGES,
  ],
  [
    "a mean with tails off",
    estimating,
    { problem: game, methods: ["average-case"], steps: 8 },
    /leave tails on auto/,
    [() => ({ tails: "auto", instances: 2000 })],
  ],
  [
    "a mean with too few planted",
    estimating,
    { problem: game, methods: ["average-case"], steps: 8, tails: 8 },
    /plant more with tails/,
    [() => ({ tails: 2000 })],
    NO_PROMISE,
  ],
  [
    "a mean of few instances",
    estimating,
    {
      problem: wide,
      methods: ["finite-size", "polyak", { name: "hamiltonian", step: 0.7 }],
      instances: 40,
      tails: "auto",
    },
    /run more instances; if those do not help, a larger margin for polyak may/,
    [() => ({ instances: 60 }), using({ name: "polyak", margin: 0.5 })],
    NO_PROMISE,
  ],
  [
    "a sampler with no law",
    estimating,
    { problem: sampled, instances: 8 },
    /Give a law, or use fit/,
    [() => ({ problem: { ...sampled, law: { kind: "uniform", min: 1, max: 3 } } })],
  ],
  [
    "a fit that diverges",
    fitting,
    { problem: game, margin: 0 },
    /Fit to more instances, or try a margin above 0\./,
    [() => ({ margin: 3 })],
  ],
  [
    "a fit to few instances",
    fitting,
    { problem: wide, instances: 8 },
    /too few instances.* it takes (\d+)/,
    [theNumber("instances")],
  ],
  [
    "a fit to few matrices",
    fitting,
    { problem: own(diagonal(1, 2), diagonal(1, 3)), steps: 1 },
    /too few matrices.* it takes 30 and 10/,
    [() => ({ problem: own(...Array(40).fill(diagonal(1, 2))) })],
  ],
  [
    "a solve out of steps",
    solve,
    { ...system, steps: 4 },
    /Allow more steps, or try conjugate-gradient/,
    [() => ({ steps: 400 }), () => ({ method: "conjugate-gradient", steps: 5 })],
    /Not converged/,
  ],
  [
    "a solve out of coefficients",
    solve,
    { ...system, method: { name: "momentum", step: Array(6).fill(0.01) } },
    /has no more, so try conjugate-gradient/,
    [() => ({ method: "conjugate-gradient" })],
    /Not converged/,
  ],
  [
    "a solve that diverges",
    solve,
    { ...system, method: { name: "gradient", step: 9 } },
    /Leave the method out/,
    [() => ({ method: undefined })],
    /Not converged/,
  ],
  [
    "a table with a domain",
    learning,
    { losses: { kind: "table", ...table }, ...line },
    /domain and grid are not used/,
    [() => ({ domain: undefined })],
  ],
];

const ERRORS: Case[] = [
  [
    "finite-size for too long",
    estimating,
    { problem: game, methods: ["finite-size"], steps: 501, instances: 4 },
    /use average-case with a margin/,
    [using({ name: "average-case", margin: 0.2 })],
  ],
  [
    "a reduced engine",
    estimating,
    { problem: bounded, engine: "reduced", instances: 4 },
    /use dense or auto/,
    [() => ({ engine: "dense" }), () => ({ engine: "auto" })],
  ],
  [
    "an operator that is not square",
    estimating,
    { problem: own(tall.matrix), instances: 4 },
    /take it as bilinear or least-squares/,
    ["bilinear", "least-squares"].map((as) => () => ({ problem: { ...own(tall.matrix), as } })),
  ],
  [
    "a long method",
    planning(planEstimate),
    { problem: disk, methods: ["gmres"], steps: 1001 },
    /may take ([\d,]+) steps/,
    [theNumber("steps")],
  ],
  [
    "a long method on a large matrix",
    planning(planEstimate),
    { problem: { ...disk, dim: 65536 }, methods: ["gmres"], steps: 1000 },
    /at this size it may take ([\d,]+) steps/,
    [theNumber("steps")],
  ],
  [
    "a long run on a huge game",
    planning(planEstimate),
    { problem: { ...game, rows: 1e6, cols: 1e6 }, methods: ["polyak"], steps: 20000, tails: "off" },
    /may take ([\d,]+) steps/,
    [theNumber("steps")],
  ],
  [
    "a huge iid matrix",
    planning(planEstimate),
    { problem: { ...disk, kind: "iid", dim: 5000 }, methods: ["polyak"], tails: "off" },
    /none may run on the Hamiltonian/,
    [using("gradient")],
  ],
  [
    "too large a ridge",
    planning(planEstimate),
    { problem: { kind: "least-squares", samples: 4, features: 4, ridge: 1e9 } },
    /times sigma² \((\d+)\)/,
    [(_, [, most]) => ({ problem: { kind: "least-squares", samples: 4, features: 4, ridge: Number(most) } })],
  ],
  [
    "a function for another process",
    planning(prepareShared),
    { task: "estimate", problem: sampled },
    /use a formula or matrices/,
    [() => ({ problem: illConditioned })],
  ],
  [
    "a solve that needs a square",
    solve,
    { ...tall, method: "gmres" },
    /average-case and conjugate-gradient take any/,
    [() => ({ method: "average-case" }), () => ({ method: "conjugate-gradient" })],
  ],
  [
    "a law that needs a square",
    solve,
    { ...tall, method: { name: "average-case", law: circle } },
    /average-case with no law and/,
    [() => ({ method: "average-case" })],
  ],
  [
    "a solve that needs a transpose",
    solve,
    { ...affine, method: "conjugate-gradient" },
    /as a matrix, or use average-case or gmres/,
    [
      () => ({ method: "average-case" }),
      () => ({ method: "gmres" }),
      () => ({
        operator: undefined,
        matrix: [
          [2, 1],
          [0, 3],
        ],
        rhs: [1, 1],
      }),
    ],
  ],
  [
    "a law that needs a transpose",
    solve,
    { ...affine, method: { name: "average-case", law: { kind: "uniform", min: 1, max: 12 } } },
    /use average-case with no law/,
    [() => ({ method: "average-case" })],
  ],
  [
    "two systems",
    solve,
    { ...system, operator: affine.operator },
    /give one of them/,
    [() => ({ operator: undefined })],
  ],
  ["a system out of range", solve, { matrix: [[1e300]], rhs: [1] }, /rescale it/, [() => ({ matrix: [[1]] })]],
  [
    "too fine a grid",
    planning(planRegret),
    { losses: "x1", domain: cube(7), grid: 9, rounds: 1, learners: ["ftl"] },
    /(\d+) on each would fit/,
    [theNumber("grid")],
  ],
  [
    "a guess on a table",
    learning,
    { losses: { kind: "table", ...table }, learners: [{ name: "optimistic-ftpl", guess: "x" }] },
    /expected last or mean/,
    ["last", "mean"].map((guess) => () => ({ learners: [{ name: "optimistic-ftpl", guess }] })),
  ],
  [
    "a formula with no domain",
    learning,
    { losses: "z*x" },
    /such as (\[.*\])/,
    [(_, [, domain]) => ({ domain: JSON.parse(domain) })],
  ],
  [
    "a table with a grid",
    playing,
    { payoff: table, grid: 5 },
    /^grid: .* leave this out/,
    [() => ({ grid: undefined })],
  ],
  [
    "a robust game with a y",
    playing,
    { payoff: { kind: "robust", objective: "x^2", radius: 0.1 }, x: cube(1), y: cube(1) },
    /^y: .* leave this out/,
    [() => ({ y: undefined })],
  ],
  [
    "a function on too fine a grid",
    planning(planEquilibrium),
    { payoff: () => 0, x: cube(10), y: cube(1), grid: { x: 3, y: 1000 } },
    /(\d+) points on each axis would fit/,
    [theNumber("grid")],
  ],
  [
    "noise for ftl",
    createLearner,
    { ...line, name: "ftl", scale: 1, rounds: 4 },
    /ftpl does/,
    [() => ({ name: "ftpl" })],
  ],
  [
    "a guess for ftpl",
    createLearner,
    { ...line, name: "ftpl", guess: "mean", scale: 1, rounds: 4 },
    /optimistic-ftpl does/,
    [() => ({ name: "optimistic-ftpl" })],
  ],
];

async function follow(isError: boolean, [, task, spec, advice, changes, gone = advice]: Case): Promise<void> {
  const { said, refused } = await hear(task, spec);
  expect([said, refused]).toEqual([expect.stringMatching(advice), isError]);
  for (const change of changes) {
    const after = await hear(task, { ...spec, ...change(said, said.match(advice) ?? []) });
    expect(after).toEqual({ said: expect.not.stringMatching(gone), refused: false });
  }
}

test.each(WARNINGS)("the warning for %s can be followed", (...row) => follow(false, row));
test.each(ERRORS)("the error for %s can be followed", (...row) => follow(true, row));

test("finite-size on a problem that has no exact law is sent to fit, which takes it", async () => {
  expect((await hear(estimating, { problem: bounded, methods: ["finite-size"] })).said).toMatch(/fit finds the best/);
  expect((await hear(fitting, { problem: bounded })).refused).toBe(false);
  expect((await hear(fitting, { problem: sampled })).refused).toBe(false);
});

test("a spectrum names a count of instances that is within its limit", async () => {
  const { said } = await hear(spectrum, { problem: { ...disk, dim: 6 }, instances: 1e6 });
  expect(said).toMatch(`at most ${Math.floor(2 ** 22 / 6).toLocaleString("en")} here`);
});

test.each([
  ["finite-size", { problem: game, instances: 40, tails: "auto" }, /carry the mean/],
  ["conjugate-gradient", { problem: wide, instances: 40, steps: 6, tails: "auto" }, /carry the mean/],
  ["finite-size", { problem: { ...game, rows: 1, cols: 1 }, instances: 4000, steps: 2 }, DIVERGES],
  [
    "gmres",
    {
      problem: own([
        [1, 9],
        [0, 1],
      ]),
      steps: 1,
    },
    DIVERGES,
  ],
])("%s is not told to change what it lacks: %j", async (method, spec, warning) => {
  const { said } = await hear(estimating, { ...spec, methods: [method] });
  expect(said).toMatch(warning);
  expect(said).not.toMatch(/margin|smaller step|leave out/);
});

test("a filled spec gets the same advice as the spec that it came from", async () => {
  const { spec, warnings } = await estimating({ problem: illConditioned, methods: ["polyak"] });
  expect((await estimating(spec)).warnings).toEqual(warnings);
});
