/** The demo rewrites phrases of the library's messages. If the library's words change, these fail. */
import { afterAll, expect, test } from "vitest";
import { inPageWords, PHRASES } from "../../demo/wording.js";
import { dispose, run } from "../../src/index.js";
import { readBytes } from "../../src/io/files.browser.js";
import { toReport, toSvg } from "../../src/plot/index.js";

afterAll(dispose);

const game = { kind: "bilinear", rows: 16, cols: 32 };
const disk = { kind: "disk", dim: 8, center: 1, radius: 0.5 };
const squares = { kind: "least-squares", samples: 16, features: 8 };
const stream = { ...squares, samples: "stream" };
const rule = (update, parameters = {}) => [{ name: "rule", update, parameters }];
const diagonal = Array.from({ length: 60 }, (_, i) =>
  Array.from({ length: 60 }, (_, j) => (i === j ? (i + 1) ** -2 : 0)),
);
const angle = Array.from({ length: 8 }, (_, i) => `${i + 1}*x${i + 1}`).join(" + ");

const ESTIMATES = [
  { problem: game, methods: ["average-case", "alternating", "optimistic"], steps: 30, instances: 256 },
  { problem: game, methods: ["average-case"], steps: 8, tails: 8 },
  { problem: game, methods: ["average-case"], steps: 8, tails: "off" },
  { problem: { ...game, entries: { kind: "sparse", density: 0.5 } }, methods: ["gradient"], tails: 500 },
  { problem: game, methods: ["extragradient"], steps: 300, instances: 4, tails: "off" },
  { problem: disk, methods: rule("x = x - 9*F(x)") },
  { problem: stream, methods: [{ name: "polyak", batch: 1 }] },
  { problem: { ...disk, noise: 9 }, methods: ["gradient"] },
  { problem: disk, methods: ["finite-size"] },
  { problem: disk, methods: ["sgd"] },
  { problem: { ...squares, labelNoise: 1 }, methods: ["gradient"] },
  { problem: disk, methods: rule("x = x - v; v = F(x)") },
  { problem: disk, methods: rule("x = x - h*F(x)", { h: [1] }) },
  { problem: disk, methods: ["gradient"], steps: 1, sweep: { seed: [...Array(37).keys()] } },
  { problem: disk, methods: [] },
  { problem: disk, methods: [{ name: "rule", update: "v = v - F(x); x = x + v", start: { v: 1 } }] },
  { problem: disk, methods: rule("x = x - 1e9*F(x)"), steps: 40 },
];
const OTHERS = [
  { task: "regret", losses: "x" },
  { task: "regret", losses: "exp(20) * log(exp(20) + z*x)", domain: [[-1, 1]], rounds: 64, runs: 16 },
  {
    task: "tune",
    problem: { ...game, entries: { kind: "sparse", density: 0.3 } },
    method: "polyak",
    over: { step: [0, 1] },
    steps: 30,
    instances: 16,
  },
  {
    task: "certify",
    payoff: `sin(${angle})^2 + cos(${angle})^2 + y`,
    x: Array(8).fill([-1, 1]),
    y: [[-1, 1]],
    strategies: { x: { points: [Array(8).fill(0)] }, y: { points: [1] } },
  },
];

/** All that the page may show of a run. */
async function messagesOf(spec, backend = "cpu"): Promise<string[]> {
  try {
    const result = await run(spec, { backend });
    if (spec.sweep) toSvg(result);
    return [...result.warnings, ...toReport(result).flatMap(({ verdict, notes }) => [verdict, ...notes])];
  } catch (error) {
    return [error.reason];
  }
}

test("every phrase is one of the library's, and no key, flag or JSON is left", async () => {
  const messages = [await readBytes("a.csv", 1, AbortSignal.abort()).catch((error) => error.reason)];
  for (const spec of [...ESTIMATES.map((each) => ({ instances: 32, steps: 10, ...each })), ...OTHERS])
    messages.push(...(await messagesOf(spec)));
  const rounded = { problem: { kind: "matrix", matrices: [diagonal] }, methods: ["conjugate-gradient"], instances: 16 };
  messages.push(...(await messagesOf(rounded, "webgpu")));

  expect(PHRASES.map(([phrase]) => phrase).filter((phrase) => !messages.some((text) => phrase.test(text)))).toEqual([]);
  const left = messages
    .map(inPageWords)
    .filter((text) => /[{}]|--\w|\b(JSON|backend|tails|fit finds|labelNoise|dist2)\b/.test(text));
  expect(left).toEqual([]);
});
