import { describe, expect, test } from "vitest";
import { estimate } from "../../../src/index.js";
import { planEstimate } from "../../../src/tasks/estimate/plan.js";
import { replay } from "../../../src/tasks/replay/replay.js";

const options = { backend: "reference" } as const;
const TUNED = "average-case asymptotic gradient hamiltonian polyak nesterov chebyshev extragradient optimistic".split(
  " ",
);
const ALL = [...TUNED, "momentum"];
const STEPS = 12;

type Vector = number[];
const dot = (a: Vector, b: Vector) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const mix = (...terms: [number, Vector][]) => terms[0][1].map((_, i) => terms.reduce((s, [c, v]) => s + c * v[i], 0));
const transpose = (rows: Vector[]) => rows[0].map((_, j) => rows.map((row) => row[j]));

/** F and the Hamiltonian's gradient, from the matrix alone. */
function operators(matrix: Vector[], isGame: boolean) {
  const zeros = (length: number) => new Array(length).fill(0);
  const A = isGame
    ? [
        ...matrix.map((row) => [...zeros(matrix.length), ...row]),
        ...transpose(matrix).map((column) => [...column.map((entry) => -entry), ...zeros(matrix[0].length)]),
      ]
    : matrix;
  const F = (x: Vector) => A.map((row) => dot(row, x));
  const H = isGame
    ? (x: Vector) => mix([1, F(mix([1, x], [-1, F(x)]))], [-1, F(x)])
    : (x: Vector) => transpose(A).map((column) => dot(column, F(x)));
  return { F, H };
}

/** A method as its source prints it: given F, H and x₀, the map from (x_{t−1}, x_{t−2}, t) to x_t. */
type Printed = (tools: ReturnType<typeof operators>, start: Vector) => (x: Vector, old: Vector, t: number) => Vector;

const heavyBall =
  (on: "F" | "H", step: (t: number) => number, momentum: (t: number) => number): Printed =>
  (tools) =>
  (x, old, t) =>
    mix([1, x], [-step(t), tools[on](x)], [momentum(t), x], [-momentum(t), old]);
const fixed = (on: "F" | "H", step: number, momentum = 0) =>
  heavyBall(
    on,
    () => step,
    () => momentum,
  );

const marchenkoPastur =
  (r: number, variance: number): Printed =>
  ({ H }) => {
    const rho = (1 + r) / Math.sqrt(r);
    let delta = 0;
    return (x, old) => {
      delta = 1 / (-rho - delta);
      const [h, m] = [-delta / (variance * Math.sqrt(r)), 1 + rho * delta];
      return mix([1, x], [-h, H(x)], [m, old], [-m, x]);
    };
  };

const averaged =
  (center: number, beta: (t: number) => number): Printed =>
  ({ F }, start) => {
    let [y, sum, weight] = [start, start, 1];
    return (_x, _old, t) => {
      y = mix([1, y], [-1 / center, F(y)]);
      sum = mix([1, sum], [beta(t), y]);
      weight += beta(t);
      return mix([1 / weight, sum]);
    };
  };

const smoothed =
  (center: number, q: number): Printed =>
  ({ F }, start) => {
    let y = start;
    return (x) => {
      y = mix([1, y], [-1 / center, F(y)]);
      return mix([q, x], [1 - q, y]);
    };
  };

const nesterov =
  (step: number, momentum: (t: number) => number): Printed =>
  ({ H }) =>
  (x, old, t) => {
    const y = mix([1 + momentum(t), x], [-momentum(t), old]);
    return mix([1, y], [-step, H(y)]);
  };

/** From the definition: T_t((max + min − 2H)/(max − min)) x₀, scaled to be 1 at H = 0. */
const chebyshev =
  (min: number, max: number): Printed =>
  ({ H }) =>
  (x, old, t) => {
    const T = (k: number) => Math.cosh(k * Math.acosh((max + min) / (max - min)));
    const shifted = mix([T(1), x], [-2 / (max - min), H(x)]);
    return t === 1 ? mix([1 / T(1), shifted]) : mix([(2 * T(t - 1)) / T(t), shifted], [-T(t - 2) / T(t), old]);
  };

const extragradient =
  (step: number): Printed =>
  ({ F }) =>
  (x) =>
    mix([1, x], [-step, F(mix([1, x], [-step, F(x)]))]);
const optimistic =
  (step: number): Printed =>
  ({ F }) =>
  (x, old) =>
    mix([1, x], [-2 * step, F(x)], [step, F(old)]);

/** The methods that are tuned for an interval of the Hamiltonian. */
function onInterval(min: number, max: number): [unknown, Printed][] {
  const [low, high] = [Math.sqrt(min), Math.sqrt(max)];
  const rate = (high - low) / (high + low);
  return [
    ["hamiltonian", fixed("H", 2 / (min + max))],
    ["polyak", fixed("H", 4 / (low + high) ** 2, rate ** 2)],
    ["nesterov", nesterov(1 / max, (t) => (min > 0 ? rate : (t - 1) / (t + 2)))],
    min > 0 ? ["chebyshev", chebyshev(min, max)] : [{ name: "chebyshev", min: 0.1 }, chebyshev(0.1, max)],
  ];
}

function onGame(rows: number, cols: number, sigma: number) {
  const r = rows / cols;
  const [min, max] = [(sigma * (1 - Math.sqrt(r))) ** 2, (sigma * (1 + Math.sqrt(r))) ** 2];
  const methods: [unknown, Printed][] = [
    ["average-case", marchenkoPastur(r, sigma ** 2)],
    [{ name: "average-case", law: { kind: "marchenko-pastur", ratio: 0.7, variance: 9 } }, marchenkoPastur(0.7, 9)],
    ["asymptotic", onInterval(min, max)[1][1]],
    ...onInterval(min, max),
    ["gradient", fixed("F", 1 / (2 * Math.sqrt(max)))],
    ["extragradient", extragradient(1 / Math.sqrt(2 * max))],
    ["optimistic", optimistic(1 / (2 * Math.sqrt(max)))],
    [
      { name: "momentum", step: "1/(9 + t)", momentum: "t/(t + 3)" },
      heavyBall(
        "H",
        (t) => 1 / (9 + t),
        (t) => t / (t + 3),
      ),
    ],
    [{ name: "momentum", step: 0.1, momentum: -0.3, on: "operator" }, fixed("F", 0.1, -0.3)],
  ];
  return { name: `${rows} × ${cols} game`, problem: { kind: "bilinear", rows, cols, sigma }, methods };
}

function onRound(kind: "disk" | "iid") {
  const [center, radius] = [2, 1.5];
  const q = (radius / center) ** 2;
  const list = Array.from({ length: STEPS }, (_, k) => 0.4 / (k + 1));
  const methods: [unknown, Printed][] = [
    ["average-case", averaged(center, (t) => (kind === "disk" ? t + 1 : 1) / q ** t)],
    [{ name: "average-case", law: { kind: "disk", center: 3, radius: 1 } }, averaged(3, (t) => (t + 1) * 9 ** t)],
    ["asymptotic", smoothed(center, q)],
    ["gradient", fixed("F", 1 / center)],
    ["extragradient", extragradient(Math.SQRT1_2 / 3.5)],
    [{ name: "optimistic", step: 0.1 }, optimistic(0.1)],
    [
      { name: "momentum", step: list, momentum: list },
      heavyBall(
        "F",
        (t) => 0.4 / t,
        (t) => 0.4 / t,
      ),
    ],
    [{ name: "polyak", step: 0.05, momentum: 0.3 }, fixed("H", 0.05, 0.3)],
    ...(kind === "disk" ? onInterval(0.5 ** 2, 3.5 ** 2) : []),
  ];
  return { name: kind, problem: { kind, dim: 6, center, radius }, methods };
}

describe.each([onGame(5, 5, 1), onGame(3, 7, 2), onGame(7, 3, 0.5), onGame(1, 1, 1), onRound("disk"), onRound("iid")])(
  "on $name",
  ({ problem, methods }) => {
    test.each(methods)("%j is the method as printed", async (method, printed) => {
      const {
        matrix,
        start,
        methods: [found],
      } = await replay({ problem, methods: [method], steps: STEPS }, 3, options);
      const advance = printed(operators(matrix, problem.kind === "bilinear"), start);
      for (let t = 0, x = start, old = start; t <= STEPS; t++, [x, old] = [advance(x, old, t), x]) {
        // The plain loop leaks rounding into a game's kernel, where nothing shrinks it: about 1e-15 of the start.
        const dist = Math.sqrt(dot(x, x));
        expect(Math.abs(Math.sqrt(found.dist2[t]) - dist), `step ${t}`).toBeLessThan(1e-11 * dist + 1e-14);
      }
    });
  },
);

const game = { kind: "bilinear", rows: 4, cols: 16 };
const disk = { kind: "disk", dim: 6, center: 1, radius: 0.5 };
const problems = [game, { ...game, rows: 16 }, disk, { ...disk, kind: "iid" }];
const small = { instances: 8, steps: STEPS };

test("evaluations count two for a Hamiltonian step and for an extragradient step", async () => {
  const perStep = async (problem) =>
    (await estimate({ problem, methods: ALL, ...small }, options)).methods.map(({ evaluations }) => evaluations[3] / 3);
  expect(await perStep(game)).toEqual([2, 2, 1, 2, 2, 2, 2, 2, 1, 2]);
  expect(await perStep(disk)).toEqual([1, 1, 1, 2, 2, 2, 2, 2, 1, 1]);
});

test.each([
  // [0.25, 2.25] becomes [0.25, 6.25], and [0.5, 1.5] becomes [0.5, 2.5].
  [game, 16 / 9, { kind: "marchenko-pastur", ratio: 4 / 9, variance: 2.25 }],
  [{ ...game, rows: 16, cols: 4, sigma: 0.5 }, 16 / 9, { kind: "marchenko-pastur", ratio: 4 / 9, variance: 2.25 }],
  [disk, 2 / 3, { kind: "disk", center: 1.5, radius: 1 }],
])("a margin on %j moves the far edge and keeps the near one", async (problem, margin, law) => {
  for (const name of TUNED) {
    const [widened, named] = (
      await planEstimate({
        problem,
        methods: [
          { name, margin },
          { name, law },
        ],
        ...small,
      })
    ).job.methods;
    for (const column of ["step", "momentum", "lag"]) {
      for (const [row, value] of named[column].entries()) expect(widened[column][row]).toBeCloseTo(value, 12);
    }
  }
});

test.each(problems)("the filled spec of %j gives the same result again", async (problem) => {
  const methods = [...ALL, ...TUNED.map((name) => ({ name, margin: 0.3 }))];
  const first = await estimate({ problem, methods, ...small }, options);
  const again = await estimate(JSON.parse(JSON.stringify(first.spec)), options);
  expect(again.spec).toEqual(first.spec);
  expect(again.warnings).toEqual(first.warnings);
  for (const [index, { dist2 }] of again.methods.entries()) {
    const { median, max, theory } = first.methods[index].dist2;
    expect(dist2).toMatchObject({ median, max, theory });
  }
});

describe.each([1e-18, 1e18])("a problem times %d", (factor) => {
  test.each(problems)("has the same relative curves: %j", async (problem) => {
    const scaled = problem.kind === "bilinear" ? { sigma: factor } : { center: factor, radius: 0.5 * factor };
    const plain = await estimate({ problem, methods: ALL, ...small }, options);
    const other = await estimate({ problem: { ...problem, ...scaled }, methods: ALL, ...small }, options);
    for (const [index, { dist2, residual2, residual }] of other.methods.entries()) {
      const expected = plain.methods[index];
      expect(dist2.mean[STEPS] / expected.dist2.mean[STEPS]).toBeCloseTo(1, 10);
      expect(dist2.theory.worstCase[STEPS] / expected.dist2.theory.worstCase[STEPS]).toBeCloseTo(1, 10);
      expect(residual2.mean[STEPS] / expected.residual2.mean[STEPS] / factor ** 2).toBeCloseTo(1, 10);
      expect(residual.max[STEPS] / expected.residual.max[STEPS] / factor).toBeCloseTo(1, 10);
    }
  });
});

test.each([
  { ...disk, radius: 0 },
  { ...disk, kind: "iid", dim: 1, center: 49, radius: 0 },
  { ...game, rows: 1, cols: 1 },
  { ...game, rows: 1, cols: 1, entries: "rademacher" },
])("every number is finite on %j", async (problem) => {
  const { methods } = await estimate({ problem, methods: ALL, instances: 8, steps: 4 }, options);
  expect(JSON.stringify(methods.map((method) => ({ ...method, halting: 0 })))).not.toContain("null");
  if (problem.radius === 0) expect(methods[0].dist.max[1]).toBeLessThan(1e-15);
});
