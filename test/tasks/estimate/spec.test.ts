import { expect, test } from "vitest";
import { InputError } from "../../../src/base/errors.js";
import { estimate } from "../../../src/index.js";
import { planEstimate } from "../../../src/tasks/estimate/plan.js";
import { replay } from "../../../src/tasks/replay/replay.js";

const game = { kind: "bilinear", rows: 4, cols: 6 };
const disk = { kind: "disk", dim: 4, center: 1, radius: 0.5 };
const withGame = (fields) => ({ problem: { ...game, ...fields } });
const withDisk = (fields) => ({ problem: { ...disk, ...fields } });
const withFields = (fields) => ({ problem: game, ...fields });
const withMethod = (method) => ({ problem: game, methods: ["polyak", method] });

async function expectRefusal(running: Promise<unknown>, field: string, reason: RegExp) {
  const error = await running.then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(InputError);
  expect(error.field).toBe(field);
  expect(error.message).toMatch(reason);
  expect(error.message).toMatch(/^.{10,400}$/);
}

test.each([
  [undefined, "spec", /an object/],
  [[], "spec", /expected an object, got a list/],
  [{}, "problem", /missing/],
  [{ problem: "bilinear" }, "problem", /expected an object/],
  [{ problem: {} }, "problem.kind", /missing; expected bilinear, iid/],
  [withGame({ kind: "Bilinear" }), "problem.kind", /expected bilinear, iid.*got "Bilinear"/],
  [{ problem: { kind: "bilinear", rows: 4 } }, "problem.cols", /missing/],
  [{ problem: { kind: "bilinear", rows: 4, columns: 4 } }, "problem.columns", /unknown key.*cols/],
  [withGame({ rows: "4" }), "problem.rows", /expected a number, got "4"/],
  [withGame({ rows: 0 }), "problem.rows", /at least 1/],
  [withGame({ rows: 2.5 }), "problem.rows", /whole number, got 2.5/],
  [withGame({ rows: Number.NaN }), "problem.rows", /got NaN/],
  [withGame({ rows: null }), "problem.rows", /got null/],
  [withGame({ sigma: 0 }), "problem.sigma", /above 0/],
  [withGame({ sigma: Number.POSITIVE_INFINITY }), "problem.sigma", /got Infinity/],
  [withGame({ entries: "normal" }), "problem.entries", /gaussian, rademacher/],
  [withDisk({ dim: 5 }), "problem.dim", /even/],
  [withDisk({ radius: 1 }), "problem.radius", /below center/],
  [withDisk({ radius: -1 }), "problem.radius", /at least 0/],
  [withDisk({ kind: "iid", radius: 2 }), "problem.radius", /below center/],
  [withDisk({ center: -1 }), "problem.center", /above 0/],
  [withFields({ step: 5 }), "step", /unknown key.*steps/],
  [withFields({ "steps\n": 5 }), '"steps\\n"', /unknown key/],
  [withFields({ task: "guess" }), "task", /estimate/],
  [withFields({ format: 2 }), "format", /newer avgcase/],
  [withFields({ engine: "sparse" }), "engine", /dense/],
  [withFields({ instances: 0 }), "instances", /at least 1/],
  [withFields({ steps: -1 }), "steps", /at least 1/],
  [withFields({ seed: -1 }), "seed", /at least 0/],
  [withFields({ seed: 0.5 }), "seed", /whole number/],
  [withFields({ tolerance: 0 }), "tolerance", /at least 1e-300/],
  [withFields({ methods: "polyak" }), "methods", /a list/],
  [withFields({ methods: [] }), "methods", /at least 1 item/],
  [withMethod("adam"), "methods[1]", /average-case, .*got "adam"/],
  [withMethod(7), "methods[1]", /average-case, .*got 7/],
  [withMethod(null), "methods[1]", /got null/],
  [withMethod({}), "methods[1].name", /missing; expected average-case/],
  [withMethod({ name: "adam" }), "methods[1].name", /average-case, .*got "adam"/],
  [withMethod({ name: "gradient", rate: 1 }), "methods[1].rate", /unknown key.*step/],
  [withMethod({ name: "gradient", step: 0 }), "methods[1].step", /above 0/],
  [withMethod({ name: "gradient", step: "1/t" }), "methods[1].step", /expected a number/],
  [withMethod({ name: "gradient", label: "" }), "methods[1].label", /at least 1 character/],
  [withMethod({ name: "average-case", margin: -0.1 }), "methods[1].margin", /at least 0/],
  [withMethod({ name: "average-case", law: "disk" }), "methods[1].law", /an object/],
  [withMethod({ name: "average-case", law: { kind: "wigner" } }), "methods[1].law.kind", /marchenko-pastur/],
  [withMethod({ name: "polyak", law: { kind: "disk", center: 1, radius: 1 } }), "methods[1].law.radius", /below/],
  [withMethod({ name: "chebyshev", min: 2, max: 1 }), "methods[1].min", /at most max/],
  [withMethod({ name: "momentum", step: "1/" }), "methods[1].step", /not an arithmetic formula/],
  [withMethod({ name: "momentum", step: "1/(t - 3)" }), "methods[1].step", /no finite value at t = 3/],
  [withMethod({ name: "momentum", step: true }), "methods[1].step", /a number, text, a list or an object, got true/],
  [withMethod({ name: "momentum", step: [1, "2"] }), "methods[1].step[1]", /expected a number/],
  [withMethod({ name: "momentum", momentum: [0, 0.5] }), "methods[1].momentum", /2 values.*50 steps/],
  [withMethod({ name: "momentum", on: "matrix" }), "methods[1].on", /operator or hamiltonian/],
  [
    withFields({ methods: [1, 2].map((step) => ({ name: "gradient", label: "a", step })) }),
    "methods[1].label",
    /twice/,
  ],
])("%j is refused at %s", (spec, field, reason) => expectRefusal(estimate(spec), field, reason));

test.each([
  ["a side", withGame({ rows: 2e9 }), "problem.rows", /at most 1,000,000,000/],
  ["a dense side", withGame({ rows: 1e9, entries: "uniform" }), "problem.rows × problem.cols", /at most 1,048,576/],
  ["a game", withGame({ rows: 1e5, cols: 1e5, entries: "uniform" }), "problem.rows × problem.cols", /4,096 × 4,096/],
  ["a matrix", withDisk({ kind: "iid", dim: 4097, entries: "uniform" }), "problem.dim", /4,096 × 4,096/],
  ["a disk", withDisk({ dim: 1e6 }), "problem.dim", /at most 65,536/],
  ["a scale", withGame({ sigma: 1e60 }), "problem.sigma", /at most 1e\+50/],
  ["instances", withFields({ instances: 1e300 }), "instances", /at most 1e\+15/],
  ["steps", withFields({ steps: 1e9 }), "steps", /at most 100,000/],
  ["a seed", withFields({ seed: 2 ** 60 }), "seed", /at most/],
  [
    "methods",
    withFields({ methods: Array.from({ length: 1e5 }, (_, k) => ({ name: "polyak", label: `${k}` })) }),
    "methods",
    /at most 64 items/,
  ],
  ["steps times methods", withFields({ steps: 100_000 }), "steps", /400,000/],
  ["a coefficient", withMethod({ name: "momentum", step: "10^(3*t)" }), "methods[1]", /t = 34/],
  ["a formula", withMethod({ name: "momentum", step: "1+".repeat(1e6) }), "methods[1].step", /10,000 characters/],
  ["a label", withMethod({ name: "polyak", label: "x".repeat(1e6) }), "methods[1].label", /200 characters/],
])("%s past the limit is refused before any work", (_, spec, field, reason) =>
  expectRefusal(estimate(spec, { onProgress: () => expect.unreachable() }), field, reason),
);

test.each([
  [{ backend: "cuda" }, "backend", /auto, webgpu, cpu or reference/],
  [{ threads: 0 }, "threads", /at least 1/],
  [{ signal: true }, "signal", /AbortSignal/],
  [{ workers: 2 }, "workers", /unknown key/],
])("the options %j are refused", (options, field, reason) =>
  expectRefusal(estimate({ problem: game }, options), field, reason),
);

test.each([-1, 1.5, 4096])("replay refuses instance %f", (instance) =>
  expectRefusal(replay({ problem: game }, instance), "instance", /from 0 to 4,095/),
);

test("only the problem must be given, and the caller's spec is left as it was", async () => {
  const given = { problem: { ...game } };
  const { spec } = await planEstimate(given);
  expect(given).toEqual({ problem: game });
  expect(spec).toMatchObject({ format: 1, task: "estimate", seed: 0, problem: { sigma: 1, entries: "gaussian" } });
  expect(spec.methods[0]).toEqual({
    name: "average-case",
    label: "average-case",
    law: { kind: "marchenko-pastur", ratio: 4 / 6, variance: 1 },
    margin: 0,
  });
});

test("a name that is used again gets a label of its own", async () => {
  const { spec } = await planEstimate(
    withFields({ methods: ["polyak", "polyak", { name: "gradient", label: "polyak (2)" }] }),
  );
  expect(spec.methods.map(({ label }) => label)).toEqual(["polyak", "polyak (3)", "polyak (2)"]);
});
