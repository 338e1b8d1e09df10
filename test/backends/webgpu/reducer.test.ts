import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { summarise } from "../../../src/backends/reference/index.js";
import { Batch, budgetOf } from "../../../src/backends/webgpu/batch.js";
import { type DeviceLease, leaseDevice, releaseSharedDevice } from "../../../src/backends/webgpu/device.js";
import { openReducer, VALUE_BYTES } from "../../../src/backends/webgpu/reducer.js";
import { OCTAVES, valueInBin } from "../../../src/math/statistics/wide.js";
import { withoutPauses } from "../../support/pause.js";

/** The bins that shaders/reduce/windows.wgsl takes at a time. */
const WINDOW = 768;
const KEY_OF_ONE = 64 * OCTAVES;
/** Past 32 bits, as an instance's number may be. */
const FIRST = 2 ** 32 + 3;

let lease: DeviceLease;
let reduce: Awaited<ReturnType<typeof openReducer>>;
beforeAll(async () => {
  lease = await leaseDevice({ software: true });
  reduce = await openReducer(lease.device);
});
afterAll(() => {
  lease?.release();
  releaseSharedDevice();
});

const wide = (value, exponent = 0) => ({ value: Math.fround(value), exponent });
const listOf = (length, item) => Array.from({ length }, (_, i) => item(i));

/** `cells` holds each cell's values, one for each instance. */
async function onDevice(cells, budget = {}) {
  const count = cells[0].length;
  const bytes = new DataView(new ArrayBuffer(VALUE_BYTES * cells.length * count));
  for (const [at, { value, exponent }] of cells.flat().entries()) {
    bytes.setFloat32(VALUE_BYTES * at, value, true);
    bytes.setInt32(VALUE_BYTES * at + 4, exponent, true);
  }
  const batch = new Batch(lease.device, { ...budgetOf(lease), ...budget });
  try {
    return await reduce(batch, batch.upload(bytes), cells.length, { first: FIRST, count });
  } finally {
    batch.destroy();
  }
}

/** No tolerance: an f32's offset has 17 bits, so the reference's sums over up to 2¹⁹ values are exact too. */
async function expectSameAsReference(cells, budget = {}) {
  const instances = listOf(cells[0].length, (i) => cells.map((values) => values[i]));
  expect(await onDevice(cells, budget)).toEqual(withoutPauses(summarise(instances, FIRST)));
}

const sign = fc.constantFrom(1, -1);
const fraction = fc.noBias(fc.integer({ min: 0, max: 2 ** 23 - 1 })).map((bits) => 1 + bits * 2 ** -23);
const within = (most) => fc.noBias(fc.integer({ min: -most, max: most }));
const normalOctave = within(126);
const wides = (mantissa, octave, exponent) =>
  fc.tuple(sign, mantissa, octave, exponent).map(([s, m, o, e]) => wide(s * m * 2 ** o, e));

const KINDS = {
  "values of both signs within a few octaves": wides(fraction, within(1), within(1)),
  "zeros of both signs, with any exponent": wides(fc.constant(0), within(0), fc.integer()),
  "powers of two and their neighbours": wides(fc.constantFrom(1, 1 + 2 ** -23, 2 - 2 ** -23), within(20), within(20)),
  "the edges of bins": wides(
    fc.tuple(fc.nat(63), within(1)).map(([bin, units]) => 1 + bin / 64 + units * 2 ** -23),
    within(0),
    within(1),
  ),
  "values spread over many windows": wides(fraction, normalOctave, within(100)),
  "values around the outermost bins": wides(fraction, within(2), fc.constantFrom(-OCTAVES, OCTAVES)),
  "exponents up to the ends of an i32": wides(
    fraction,
    normalOctave,
    fc.oneof(fc.integer(), fc.constantFrom(-(2 ** 31), 2 ** 31 - 1)),
  ),
};
const anyKind = fc.oneof(...Object.values(KINDS));
const sampleCells = (kind, cells, count) =>
  fc.sample(fc.array(kind, { minLength: count, maxLength: count }), { seed: count, numRuns: cells });

test.each(Object.entries(KINDS))("%s are binned as the reference bins them", async (_, kind) => {
  await expectSameAsReference(sampleCells(kind, 3, 300));
});

// A workgroup has 256 threads.
test.each([1, 2, 255, 256, 257, 1000])("%i instances of all kinds together", async (count) => {
  await expectSameAsReference(sampleCells(anyKind, 4, count));
});

test("bins on either side of a window's end, and a run of full windows", async () => {
  const inBin = (bin) => valueInBin(KEY_OF_ONE + bin, 0.5);
  await expectSameAsReference([WINDOW - 1, WINDOW, WINDOW + 1].map((gap) => [0, gap, 2 * gap].map(inBin)));
  await expectSameAsReference([listOf(3 * WINDOW + 1, inBin)]);
});

test("a bin's sums carry past 32 bits", async () => {
  // Offsets of 2¹⁷ units, or just under.
  await expectSameAsReference([listOf(40_000, () => wide(1)), listOf(40_000, (i) => wide(1 - (i % 999) * 2 ** -24))]);
});

test("few cells of many instances are binned in parts, and merged", async () => {
  // The largest value is in the second part, and again later in the first.
  const tied = listOf(16_500, (i) => wide(i === 300 || i === 600 ? 3 : 1 + i / 2 ** 15));
  await expectSameAsReference([tied, listOf(16_500, (i) => wide((i % 7) - 3, i % 40))]);
});

test("of equal largest values, the first instance is kept", async () => {
  const largest = [[130, 257, 258], [255, 256], [299]];
  await expectSameAsReference(largest.map((at) => listOf(300, (i) => wide(at.includes(i) ? -1 : -2))));
});

test.each([
  ["work", { work: 50_000 }],
  ["buffer size", { bufferBytes: 4096 }],
])("a small budget of %s cuts the cells into slices, and changes nothing", async (_, budget) => {
  await expectSameAsReference(sampleCells(anyKind, 11, 60), budget);
});

test("subnormal values count as zero", async () => {
  expect(await onDevice([[wide(2 ** -127, 200), wide(-(2 ** -149))]])).toEqual(await onDevice([[wide(0), wide(0)]]));
});

test.each([Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY])("%f is refused", async (value) => {
  const cells = [listOf(200, () => wide(1)), listOf(200, (i) => wide(i === 150 ? value : 1))];
  await expect(onDevice(cells)).rejects.toThrow(`left the range of f32 in instances ${FIRST} to ${FIRST + 199}`);
});
