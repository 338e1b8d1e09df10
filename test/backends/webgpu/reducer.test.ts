import assert from "node:assert";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { summarise } from "../../../src/backends/reference/index.js";
import { Batch } from "../../../src/backends/webgpu/batch.js";
import { budgetOf } from "../../../src/backends/webgpu/budget.js";
import { type DeviceLease, leaseDevice, releaseSharedDevice } from "../../../src/backends/webgpu/device.js";
import { HARDWARE_SHAPE, openReducer, SOFTWARE_SHAPE } from "../../../src/backends/webgpu/reduce/reducer.js";
import { openWeigher } from "../../../src/backends/webgpu/reduce/weigher.js";
import { VALUE_BYTES } from "../../../src/backends/webgpu/values.js";
import { QUANTITY, SUM, SUMS_PER_CELL } from "../../../src/math/statistics/weighted.js";
import { OCTAVES, valueInBin } from "../../../src/math/statistics/wide.js";
import { withoutPauses } from "../../support/pause.js";

const { LINES } = HARDWARE_SHAPE;
const KEY_OF_ONE = 64 * OCTAVES;
/** Past 32 bits, as an instance's number may be. */
const FIRST = 2 ** 32 + 3;

let lease: DeviceLease;
beforeAll(async () => {
  lease = await leaseDevice({ software: true });
});
afterAll(() => {
  lease?.release();
  releaseSharedDevice();
});

const wide = (value, exponent = 0) => ({ value: Math.fround(value), exponent });
const listOf = (length, item) => Array.from({ length }, (_, i) => item(i));

/** `cells` holds each cell's values, one for each instance. `read` is the bytes that crossed the bus for each batch. */
async function collect(open, cells, { toBatch = Infinity, read = [], ...budget } = {}) {
  const total = cells[0].length;
  const batch = new Batch(lease.device, { ...budgetOf(lease), ...budget });
  const reads = vi.spyOn(batch, "read");
  try {
    const collector = open(batch, cells.length, { first: FIRST, count: total }, Infinity);
    for (let done = 0; done < total; done += toBatch) {
      const count = Math.min(toBatch, total - done);
      const bytes = new DataView(new ArrayBuffer(VALUE_BYTES * cells.length * count));
      for (const [at, { value, exponent }] of cells.flatMap((values) => values.slice(done, done + count)).entries()) {
        bytes.setFloat32(VALUE_BYTES * at, value, true);
        bytes.setInt32(VALUE_BYTES * at + 4, exponent, true);
      }
      await collector.add(batch.upload(bytes), { first: FIRST + done, count });
      read.push(reads.mock.calls.splice(0).reduce((sum, [{ size }]) => sum + size, 0));
      batch.next();
    }
    return await collector.finish();
  } finally {
    batch.destroy();
  }
}

async function onDevice(cells, { shape = HARDWARE_SHAPE, ...settings } = {}) {
  return collect(await openReducer(lease.device, shape), cells, settings);
}

/** No tolerance: an f32's offset has 17 bits, so the reference's sums over up to 2¹⁹ values are exact too. */
async function expectSameAsReference(cells, settings = {}) {
  const instances = listOf(cells[0].length, (i) => cells.map((values) => values[i]));
  assert.deepStrictEqual(await onDevice(cells, settings), withoutPauses(summarise(instances, FIRST)));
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
  "values spread over hundreds of octaves": wides(fraction, normalOctave, within(100)),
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

test("bins that share a line or a home, and a run of bins that is longer than the lines", async () => {
  const inBin = (bin) => valueInBin(KEY_OF_ONE + bin, 0.5);
  // 600 instances have 1,200 slots.
  await expectSameAsReference(
    [LINES, 1200, (1200 * LINES) / 60].map((gap) => listOf(600, (i) => inBin(gap * (i % 9)))),
  );
  await expectSameAsReference([listOf(6 * LINES, (i) => inBin(i % (3 * LINES)))]);
});

test("a bin's sums carry past 32 bits", async () => {
  // Offsets of 2¹⁷ units, or just under.
  await expectSameAsReference([listOf(40_000, () => wide(1)), listOf(40_000, (i) => wide(1 - (i % 999) * 2 ** -24))]);
});

test("many instances are binned in parts", async () => {
  // The largest value is in both parts.
  const tied = listOf(16_500, (i) => wide(i === 600 || i === 16_400 ? 3 : 1 + i / 2 ** 15));
  await expectSameAsReference([tied, listOf(16_500, (i) => wide((i % 7) - 3, i % 40))]);
});

test("of equal largest values, the first instance is kept", async () => {
  const largest = [[130, 257, 258], [255, 256], [299]];
  await expectSameAsReference(largest.map((at) => listOf(300, (i) => wide(at.includes(i) ? -1 : -2))));
});

test.each([
  ["a budget of work that cuts the cells into slices", { work: 50_000 }],
  ["several batches", { toBatch: 25 }],
  ["a table with room for some bins", { toBatch: 25, bufferBytes: 4096 }],
  ["a table of one slot", { bufferBytes: 64 }],
  ["a table that is emptied on the way", { toBatch: 13, shape: { ...HARDWARE_SHAPE, held: 30 } }],
  ["a software adapter's shape", { toBatch: 25, shape: SOFTWARE_SHAPE }],
])("nothing changes with %s", async (_, settings) => {
  await expectSameAsReference([...sampleCells(anyKind, 10, 60), listOf(60, () => wide(1))], settings);
});

test("bins stay on the device until the end, and a batch sends back 32 bytes a cell", async () => {
  const read = [];
  await expectSameAsReference(sampleCells(Object.values(KINDS)[0], 3, 2000), { toBatch: 500, read });
  expect(read).toEqual(listOf(4, () => 3 * 32));
});

test("subnormal values count as zero", async () => {
  expect(await onDevice([[wide(2 ** -127, 200), wide(-(2 ** -149))]])).toEqual(await onDevice([[wide(0), wide(0)]]));
});

test.each([Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY])("%f is refused", async (value) => {
  const cells = [listOf(200, () => wide(1)), listOf(200, (i) => wide(i === 150 ? value : 1))];
  await expect(onDevice(cells)).rejects.toThrow(`left the range of f32 in instances ${FIRST} to ${FIRST + 199}`);
});

// A workgroup takes 256 terms to a thread, so these counts leave threads idle, and fill a part.
test.each([
  [HARDWARE_SHAPE, 100],
  [HARDWARE_SHAPE, 66_000],
  [SOFTWARE_SHAPE, 2500],
])("weighted sums in the shape %j are exact, for %i instances", async (shape, count) => {
  // With five bits to a mantissa, cubes are exact in f32, and their sums in f64.
  const values = listOf(count, (i) => wide(31 - (i % 3), 3 - (i % 2)));
  const weights = listOf(count, (i) => wide(1, i % 5 === 0 ? -2 : 0));
  const { open } = await openWeigher(lease.device, { weighed: 2, rareWeight: 0.5 }, shape);
  const { sums } = await collect(open, [listOf(count, () => wide(0)), values, weights]);

  const plain = ({ value, exponent }) => value * 2 ** exponent;
  const terms = values.map((value, i) => plain(value) * plain(weights[i]));
  const sumOf = (list, power) => list.reduce((sum, term) => sum + term ** power, 0);
  const at = SUMS_PER_CELL + SUM.length * QUANTITY.value;
  const unit = 2 ** sums[at + SUM.exponent];
  expect([1, 2, 3].map((power) => sums[at + power] * unit ** power)).toEqual([1, 2, 3].map((k) => sumOf(terms, k)));
  expect(sums[at + SUM.rare] * unit).toBe(
    sumOf(
      terms.filter((_, i) => i % 5 === 0),
      1,
    ),
  );
  expect(sums[SUM.first]).toBe(0);
});
