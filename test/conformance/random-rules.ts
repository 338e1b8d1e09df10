/** Seeded random rules, each as text and as a direct run on a matrix. Nothing here is shared with the product. */
import { combine, operatorOf, times, transpose } from "./printed.js";

const POINTS = ["x", "y", "z"];
const DIRECTIONS = ["u", "v"];

export function randomRule(seed, operators) {
  let state = Math.imul(seed + 1, 0x9e3779b9) >>> 0;
  function below(count) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  }
  const pick = (options) => options[below(options.length)];
  function weight() {
    const c = (below(7) + 1) / 16;
    return pick([
      [`${c}`, () => c],
      [`${c}*t/(t + 2)`, ({ t }) => (c * t) / (t + 2)],
      [`${c}*a`, ({ a }) => c * a],
      [`${c}*turn`, ({ t }) => c * [1, 0, -0.5][(t - 1) % 3]],
    ]);
  }
  function direction(isCall) {
    const [p, q, d, operator] = [pick(POINTS), pick([...POINTS, "x0"]), pick(DIRECTIONS), pick(operators)];
    const call = [`(-${operator}(${p})/L${operator === "H" ? "^2" : ""})`, (s) => combine([-1, s[operator](s[p])])];
    if (isCall) return call;
    return pick([call, [d, (s) => s[d]], [`(${q} - ${p})`, (s) => combine([1, s[q]], [-1, s[p]])]]);
  }
  function line(name, isCall = false) {
    const base = POINTS.includes(name)
      ? [[["1", () => 1], ((p) => [p, (s) => s[p]])(isCall ? name : pick(POINTS))]]
      : [];
    const terms = [
      ...base,
      ...Array.from({ length: 1 + below(3) }, (_, k) => [weight(), direction(isCall && k === 0)]),
    ];
    return {
      text: `${name} = ${terms.map(([[w], [v]]) => `${w}*${v}`).join(" + ")}`,
      run: (s) => Object.assign(s, { [name]: combine(...terms.map(([[, w], [, v]]) => [w(s), v(s)])) }),
    };
  }
  const lines = [
    ...Array.from({ length: 1 + below(5) }, () => line(pick([...POINTS, ...DIRECTIONS]))),
    line("x", true),
  ];
  const [output, average] = [pick(["x", "x", "y"]), below(4) === 0];

  const method = {
    name: "rule",
    label: `rule ${seed}`,
    parameters: { turn: { cycle: [1, 0, -0.5] } },
    start: { y: "x0", z: "x0", u: "0", v: "0", a: 1 },
    update: [...lines.map(({ text }) => text), "a = 1/(1 + a)"],
    output,
    average,
  };

  /** dist² at each step. */
  function curve({ spec, matrix, start }, L) {
    const A = operatorOf(spec.problem, matrix);
    const F = (x) => times(A, x).map((entry) => entry / L);
    const zero = start.map(() => 0);
    const s = { x0: start, x: start, y: start, z: start, u: zero, v: zero, a: 1, F };
    s.H = (x) => times(transpose(A), F(x)).map((entry) => entry / L);
    s.F1 = (x) => F(x).fill(0, matrix.length);
    s.F2 = (x) => F(x).fill(0, 0, matrix.length);
    const points = [start];
    for (s.t = 1; s.t <= spec.steps; s.t++) {
      for (const { run } of lines) run(s);
      s.a = 1 / (1 + s.a);
      points.push(s[output]);
    }
    const measured = average
      ? points.map((_, t) => combine(...points.slice(0, t + 1).map((x) => [1 / (t + 1), x])))
      : points;
    return measured.map((x) => x.reduce((sum, entry) => sum + entry * entry, 0));
  }
  return { method, curve };
}
