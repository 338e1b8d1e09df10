import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { openReference } from "../../../src/backends/reference/index.js";
import { findAdapter } from "../../../src/backends/webgpu/adapter.node.js";
import { borrowDevice, leaseDevice } from "../../../src/backends/webgpu/device.js";
import { openWebGpu } from "../../../src/backends/webgpu/index.js";
import { packedMatrices } from "../../../src/backends/webgpu/linear/upload.js";
import { LIMITS } from "../../../src/base/limits.js";
import { dispose } from "../../../src/index.js";
import { cellsPerMethod, linearJob } from "../../../src/math/linear/job.js";
import { tabulate } from "../../../src/math/linear/table.js";
import { Draws, STREAM } from "../../../src/math/random/generator.js";
import { assertClose, curveTolerance } from "../../conformance/check.js";

const BOTH = ["operator", "hamiltonian"];
/** It crosses 2³², where the instance's number carries into its second word. */
const RANGE = { first: 2 ** 32 - 2, count: 3 };

/** Dawn hangs if `gpu` is collected before its device. The device has the default limits and no subgroups. */
let plain: { gpu: GPU; device: GPUDevice } | undefined;
beforeAll(async () => {
  const { gpu, adapter } = await findAdapter({ software: true });
  plain = { gpu, device: await adapter.requestDevice() };
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => {
  plain.device.destroy();
  plain = undefined;
  dispose();
});

function jobOf(ensemble, targets = BOTH, steps = 5, step = 0.1) {
  const methods = targets.map((on) => tabulate(on, steps, () => ({ step, momentum: 0.3, lag: step / 5 })));
  return linearJob({ seed: 2 ** 40 + 7, ensemble, steps, tolerance: 1e-3, methods, pairs: [] });
}

/** The cells of each instance in turn. */
async function instancesOf({ runner }, { cells }, ranges) {
  const instances = [];
  for (const range of ranges) {
    const values = await runner.values(range, new AbortController().signal);
    for (let i = 0; i < range.count; i++) instances.push(values.subarray(i * cells, (i + 1) * cells));
  }
  runner.close();
  return instances;
}

async function expectAsReference(job, { ranges = [RANGE], lease = borrowDevice(plain.device), expected = job } = {}) {
  const ours = await instancesOf(await openWebGpu(job, lease), job, ranges);
  for (const [i, exact] of (await instancesOf(openReference(expected), expected, ranges)).entries()) {
    for (const [index, { kind, on }] of expected.methods.entries()) {
      for (let cell = 0; cell < 2 * (expected.steps + 1); cell++) {
        assertClose(
          ours[i][index * cellsPerMethod(job.steps) + cell],
          exact[index * cellsPerMethod(expected.steps) + cell],
          curveTolerance({ backend: "webgpu" }, cell >> 1),
          `${kind} on the ${on}: ${cell % 2 ? "residual2" : "dist2"} of instance ${i} at ${cell >> 1}`,
        );
      }
    }
  }
}

const squares = (size, samples, more = {}) => ({
  form: "squares",
  size,
  samples,
  entries: "gaussian",
  ridge: 0.25,
  flat: 7,
  ...more,
});

describe("least squares", () => {
  test.each([
    ["by Householder", squares(8, 11)],
    ["without a ridge or flat dimensions", squares(7, 30, { ridge: 0, flat: 0 })],
    ["with one flat dimension", squares(5, 5, { flat: 1 })],
    ["by Lanczos", squares(67, 80)],
    ["bidiagonal", { form: "bidiagonal", size: 41, fullSize: 1e6, samples: 2e6, ridge: 0.25, flat: 1e6 }],
    ["bidiagonal and whole", { form: "bidiagonal", size: 4, fullSize: 4, samples: 4, ridge: 0, flat: 0 }],
  ])("%s", (_, ensemble) => expectAsReference(jobOf(ensemble)));

  test("on the stored matrix, in a run too long for a tridiagonal", async () => {
    const ensemble = squares(68, 68);
    const ranges = [{ first: 5, count: 1 }];
    await expectAsReference(jobOf(ensemble, BOTH, 2048), { ranges, expected: jobOf(ensemble) });
  });

  // With steps this long, the last one depends on the whole of the tridiagonal.
  test.each(BOTH)("Lanczos goes far enough for a method on the %s", (on) =>
    expectAsReference(jobOf(squares(67, 80), [on], 2, 5)),
  );

  test("with subgroups, where lanes share a tridiagonal", async () => {
    const ensemble = { form: "bidiagonal", size: 60, fullSize: 60, samples: 70, ridge: 0.25, flat: 3 };
    await expectAsReference(jobOf(ensemble, BOTH, 25, 0.05), { lease: await leaseDevice({ software: true }) });
  });
});

describe.each([
  { kind: "sparse", density: 0.2 },
  { kind: "sparse", density: 1 },
  { kind: "student", degrees: 2.5 },
  { kind: "student", degrees: 1e12 },
])("entries %j", (entries) => {
  test.each([
    { form: "square", size: 30, radius: 0.5 },
    { form: "game", size: 7, samples: 90 },
  ])("in a $form", (shape) => expectAsReference(jobOf({ ...shape, entries }, ["hamiltonian"])));
});

describe("eigenvalues", () => {
  const re = Float64Array.of(0.2, 1, 0.7);

  test.each([
    { kind: "uniform", min: 0.1, max: 1 },
    { kind: "exponential" },
    { kind: "beta", min: 0.1, max: 1, a: 0.5, b: 2.75 },
    { kind: "beta", min: 0.1, max: 1, a: 0.01, b: 0.002 },
    { kind: "beta", min: 0, max: 1, a: 3e5, b: 1e6 },
    { kind: "list", values: re },
  ])("on the line %j", (line) => expectAsReference(jobOf({ form: "diagonal", size: 37, line })));

  test.each([
    { kind: "ellipse", a: 0.8, b: 0.3, filled: true },
    { kind: "ellipse", a: 0.2, b: 0.9, filled: false },
    { kind: "list", re, im: Float64Array.of(0.5, 0, -0.1) },
  ])("in the cloud %j", (cloud) => expectAsReference(jobOf({ form: "normal", size: 19, cloud })));
});

describe("the user's own", () => {
  const SIZE = 22;
  const ranks = Uint32Array.of(22, 9, 1, 20, 14);
  const listed = { size: SIZE, first: 3, ranks };
  const noise = new Draws(1, 0).row(STREAM.matrix, 0, ranks.length * SIZE * SIZE, "uniform");
  const spectra = noise
    .slice(0, ranks.length * SIZE)
    .map((value, at) => (at % SIZE < ranks[Math.floor(at / SIZE)] ? 0.6 + 0.2 * value : 0));
  const values = noise.map((value, at) => {
    const [row, column] = [Math.floor(at / SIZE) % SIZE, at % SIZE];
    return column < ranks[Math.floor(at / SIZE ** 2)] ? 0.1 * value + (row === column ? 0.6 : 0) : 0;
  });
  const matrices = { form: "matrices", ...listed, values };
  /** Batches that begin at different matrices, and one that goes round the list. */
  const ranges = [RANGE, { first: 3, count: 1 }, { first: 6, count: 7 }];

  test.each([false, true])("spectra of different ranks, with game %s", (game) =>
    expectAsReference(jobOf({ form: "spectra", game, ...listed, values: spectra }), { ranges }),
  );

  test.each(BOTH)("singular matrices, on the %s", (on) => expectAsReference(jobOf(matrices, [on]), { ranges }));

  test("singular matrices, with GMRES", () => {
    const gmres = { kind: "adaptive", on: "operator", minimise: "residual", keepsAll: true, period: 1 };
    // The matrix of rank 1 would be solved at once, and leave only rounding to compare.
    return expectAsReference(linearJob({ ...jobOf(matrices), steps: 3, methods: [gmres] }), {
      ranges: [{ first: 3, count: 2 }],
    });
  });

  test("matrices are uploaded once for all batches, and destroyed with the runner", async () => {
    const { device } = plain;
    const create = device.createBuffer.bind(device);
    const destroyed = [];
    vi.spyOn(device, "createBuffer").mockImplementation((descriptor) => {
      const buffer = create(descriptor);
      if (descriptor.size === packedMatrices(matrices).byteLength) destroyed.push(vi.spyOn(buffer, "destroy"));
      return buffer;
    });
    await expectAsReference(jobOf(matrices, ["hamiltonian"]), { ranges });
    expect(destroyed.map(({ mock }) => mock.calls.length)).toEqual([1]);
  });

  test("the list that takes the most room fits the default limits", async () => {
    const countOf = (size) => Math.min(LIMITS.userMatrices, Math.floor(LIMITS.denseEntries / size ** 2));
    const tilesOf = (size) => countOf(size) * (Math.ceil(size / 4) ** 2 + 1);
    const size = Array.from({ length: LIMITS.userSide }, (_, i) => i + 1).reduce((a, b) =>
      tilesOf(b) > tilesOf(a) ? b : a,
    );
    const count = countOf(size);
    const last = new Float64Array(count * size * size);
    last.set(noise.subarray(0, size * size), (count - 1) * size * size);
    const ensemble = { form: "matrices", size, first: 0, ranks: new Uint32Array(count).fill(size), values: last };
    await expectAsReference(jobOf(ensemble, ["operator"]), { ranges: [{ first: count - 1, count: 1 }] });
  });
});
