import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { summarise } from "../../src/backends/reference/index.js";
import type { Runner } from "../../src/backends/runner.js";
import type { Range } from "../../src/math/job.js";
import { Cell } from "../../src/math/statistics/cell.js";
import { toNumber } from "../../src/math/statistics/wide.js";
import { schedule as scheduleRanges } from "../../src/runtime/scheduler.js";
import { Tally } from "../../src/runtime/tally.js";
import { withoutPauses } from "../support/pause.js";

const job = { cells: 1, work: 1 };

async function schedule(runner, whole, { signal, onRange, tally = new Tally(1) } = {}) {
  await scheduleRanges(job, runner, tally.missing(whole), {
    signal,
    onRange(range, summary) {
      expect(tally.add({ ranges: [range], summary, sources: [] })).toBe(true);
      onRange?.(tally.summary);
    },
  });
  return tally.summary;
}

/** A runner whose one cell is the instance's number. */
function counting(shape: Partial<Runner>, before: (range: Range) => unknown = () => {}) {
  const log = { ranges: [] as Range[], running: 0, mostRunning: 0 };
  const runner: Runner = {
    slots: 1,
    grain: 1,
    speed: 10,
    close() {},
    async run(range, _signal, use) {
      log.ranges.push(range);
      log.mostRunning = Math.max(log.mostRunning, ++log.running);
      try {
        await before(range);
        const values = Array.from({ length: range.count }, (_, i) => [{ value: range.first + i, exponent: 0 }]);
        use(withoutPauses(summarise(values, range.first)));
      } finally {
        log.running--;
      }
    },
    ...shape,
  };
  return { runner, log };
}

test("every instance runs once, whatever the slots, grain and speed", async () => {
  const shapes = fc.record({
    slots: fc.integer({ min: 1, max: 9 }),
    grain: fc.constantFrom(1, 4, 7, 256),
    speed: fc.constantFrom(1e-3, 10, 1e12),
  });
  const ranges = fc.record({ first: fc.constantFrom(0, 5, 2 ** 40), count: fc.integer({ min: 1, max: 1000 }) });
  await fc.assert(
    fc.asyncProperty(shapes, ranges, async (shape, whole) => {
      const { runner, log } = counting(shape);
      const progress: number[] = [];
      const total = await schedule(runner, whole, { onRange: ({ instances }) => progress.push(instances) });
      let next = whole.first;
      for (const { first, count } of log.ranges) {
        expect(first).toBe(next);
        expect(count).toBeGreaterThan(0);
        next += count;
      }
      expect(next).toBe(whole.first + whole.count);
      expect(log.ranges.slice(0, -1).filter(({ count }) => count % shape.grain !== 0)).toEqual([]);
      expect(log.mostRunning).toBeLessThanOrEqual(shape.slots);
      expect(progress).toEqual(progress.toSorted((a, b) => a - b));
      expect(progress.at(-1)).toBe(whole.count);
      const mean = toNumber(new Cell(total, 0).moments().mean) as number;
      expect(Math.abs(mean - (whole.first + next - 1) / 2)).toBeLessThanOrEqual(1e-13 * next);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a job that would fit one range is shared among the slots", async () => {
  const { runner, log } = counting({ slots: 4, speed: 1e12 });
  await schedule(runner, { first: 0, count: 100 });
  expect(log.ranges.map(({ count }) => count)).toEqual([25, 25, 25, 25]);
});

test("a signal that has already fired starts nothing", async () => {
  const { runner, log } = counting({});
  const signal = AbortSignal.abort(new Error("too late"));
  await expect(schedule(runner, { first: 0, count: 10 }, { signal })).rejects.toThrow("too late");
  expect(log.ranges).toEqual([]);
});

test("a signal stops an endless job with its own reason", async () => {
  const { runner, log } = counting({ slots: 2 }, () => sleep(1));
  const stop = new AbortController();
  const options = { signal: stop.signal, onRange: () => stop.abort(new Error("enough")) };
  await expect(schedule(runner, { first: 0, count: 1e15 }, options)).rejects.toThrow("enough");
  expect(log).toMatchObject({ running: 0, ranges: { length: 2 } });
});

test("a failure reaches the caller once every slot has ended", async () => {
  const { runner, log } = counting({ slots: 3 }, ({ first }) => (first ? sleep(5) : Promise.reject(new Error("lost"))));
  await expect(schedule(runner, { first: 0, count: 1e6 })).rejects.toThrow("lost");
  expect(log).toMatchObject({ running: 0, ranges: { length: 3 } });
});

test("a tally with gaps is filled exactly, and counts no instance twice", async () => {
  const pieces = fc.array(fc.record({ first: fc.nat(190), count: fc.integer({ min: 1, max: 10 }) }));
  await fc.assert(
    fc.asyncProperty(pieces, async (ranges) => {
      const [tally, counted] = [new Tally(1), new Set()];
      for (const range of ranges) {
        const instances = Array.from({ length: range.count }, (_, i) => range.first + i);
        const summary = withoutPauses(
          summarise(
            instances.map((value) => [{ value, exponent: 0 }]),
            range.first,
          ),
        );
        const fresh = instances.every((instance) => !counted.has(instance));
        expect(tally.add({ ranges: [range], summary, sources: [] })).toBe(fresh);
        if (fresh) for (const instance of instances) counted.add(instance);
      }
      const total = await schedule(counting({ slots: 3, grain: 4 }).runner, { first: 0, count: 200 }, { tally });
      expect(tally.ranges).toEqual([{ first: 0, count: 200 }]);
      expect(toNumber(new Cell(total, 0).moments().mean)).toBeCloseTo(99.5, 10);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("ranges grow, and do not dwindle, when merging one takes longer than a range should", async () => {
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  const run = async ({ count }, _, use) => {
    now += count / 10;
    use(undefined);
  };
  const onRange = vi.fn(() => {
    now += 300;
  });
  await scheduleRanges(job, { slots: 1, grain: 4, speed: 1e4, run }, [{ first: 0, count: 1e6 }], {
    onRange,
  });
  clock.mockRestore();
  // The instances themselves take 100 s.
  expect(now).toBeGreaterThan(100_000);
  expect(0.3 * onRange.mock.calls.length).toBeLessThan(10);
});

test("a runner that reads back gets one range for each slot if nothing watches, and short ones if something does", async () => {
  async function ranges(isUnwatched, readsBack) {
    const run = vi.fn(async (_range, _signal, use) => use());
    const runner = { slots: 2, grain: 1, speed: 1e4, readsBack, run };
    await scheduleRanges(job, runner, [{ first: 0, count: 1e5 }], { isUnwatched });
    return run.mock.calls.map(([{ count }]) => count);
  }
  expect(await ranges(true, true)).toEqual([5e4, 5e4]);
  for (const counts of [await ranges(false, true), await ranges(true, false)]) expect(counts[0]).toBe(2000);
});
