/** What the library offers a page: forecasts, a browser's files, the catalogue, ranges, and reports as data. */
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import {
  asRule,
  dispose,
  equilibrium,
  estimate,
  listLearners,
  listMethods,
  parseMatrices,
  parseRanges,
  run,
  runShard,
} from "../../src/index.js";
import { plot, toReport, toText } from "../../src/plot/index.js";
import { valueLine } from "../../src/tasks/equilibrium/wording.js";
import { assertClose } from "../conformance/check.js";
import { avgcase, scratchDirectory } from "../support/cli.js";

afterAll(dispose);

const CPU = { backend: "cpu", threads: 2 } as const;
const problem = { kind: "bilinear", rows: 16, cols: 32 };
const SMALL = { problem, methods: ["polyak", "extragradient"], instances: 64, steps: 10, tails: "off" };
const LINE = [[-1, 1]];

describe("a forecast", () => {
  /** The first that is over a minute calls the run off. */
  const firstLong = (spec, options = CPU) =>
    run(spec, {
      ...options,
      onForecast(seconds) {
        if (seconds > 60) throw seconds;
      },
    }).then(
      () => "ran",
      (thrown) => thrown,
    );
  const square = (side) =>
    Array.from({ length: side }, (_, i) => Array.from({ length: side }, (_, j) => (i === j ? 9 : Math.sin(i * j + i))));
  const iid = (dim) => ({ kind: "iid", dim, center: 2, radius: 1 });

  test.each([
    ["instances", { ...SMALL, instances: 1e12 }],
    ["a dense engine", { problem: { kind: "bilinear", rows: 4096, cols: 4096 }, engine: "dense", tails: "off" }],
    ["one's own matrix", { problem: { kind: "matrix", matrices: [square(100)] }, instances: 1e6, steps: 500 }],
    [
      "a stream",
      {
        problem: { kind: "least-squares", samples: "stream", features: 1000 },
        methods: ["sgd"],
        steps: 1e6,
        record: 9,
      },
    ],
    [
      "the singular values of one's own matrices",
      { problem: { kind: "matrix", matrices: Array(4).fill(Array(2048).fill(new Float64Array(2048))) } },
    ],
    ["a later point of a sweep", { ...SMALL, sweep: { instances: [16, 1e12] } }],
    ["the points of a sweep", { ...SMALL, sweep: { seed: [...Array(5000).keys()] } }],
    ["a fit", { task: "fit", problem, instances: 1e10 }],
    [
      "a sampled search",
      { task: "tune", problem, method: "polyak", over: { step: [0, 1] }, statistic: "median", instances: 1e7 },
    ],
    ["a spectrum", { task: "spectrum", problem: iid(1024), instances: 100 }],
    ["rounds", { task: "regret", losses: "z*x", domain: LINE, rounds: 1e7 }],
    ["runs", { task: "equilibrium", payoff: "x*y", x: LINE, y: LINE, runs: 1e7 }],
  ])("is long for %s, and a throw calls the run off", async (_, spec) => {
    expect(await firstLong(spec)).toBeGreaterThan(60);
  });

  test("is short where the size costs nothing, and follows the instances, the threads and the back end", async () => {
    expect(await firstLong({ ...SMALL, problem: { kind: "bilinear", rows: 1e9, cols: 1e9 } })).toBe("ran");
    const [one, double, alone, reference] = await Promise.all(
      [
        [1e12, CPU],
        [2e12, CPU],
        [1e12, { ...CPU, threads: 1 }],
        [1e12, { backend: "reference" }],
      ].map(([instances, options]) => firstLong({ ...SMALL, instances }, options)),
    );
    expect([double / one, alone / one]).toEqual([2, 2]);
    expect(reference).toBeGreaterThan(10 * alone);
  });
});

describe("files", () => {
  const own = (source) => ({ ...SMALL, problem: { kind: "matrix", ...source } });

  test("a File stands for its name, with its notes in every run, and another of that name is another", async () => {
    const spec = own({ files: ["a.csv"] });
    const [first, second] = ["4,1\n0,3", "4,1\n0,1"].map(
      (rows) => new File([`My matrix\n${rows}\n`], "a.csv", { lastModified: 0 }),
    );
    for (const [file, corner] of [
      [first, 3],
      [first, 3],
      [second, 1],
    ]) {
      const { methods, warnings } = await estimate(spec, { ...CPU, files: [file] });
      const inline = await estimate(
        own({
          matrices: [
            [
              [4, 1],
              [0, corner],
            ],
          ],
        }),
        CPU,
      );
      expect(methods[0].dist2.median).toEqual(inline.methods[0].dist2.median);
      expect(warnings.join()).toMatch(/a\.csv.*My matrix/);
    }
  });

  test("a table may be one too", async () => {
    const files = [new File(["1,-1\n-1,1\n"], "pennies.csv")];
    const { strategies } = await equilibrium({ payoff: { file: "pennies.csv" } }, { ...CPU, files });
    expect(strategies.x.weights).toEqual([expect.closeTo(0.5, 9), expect.closeTo(0.5, 9)]);
  });

  test("they are refused where a job is known by its paths, and must be files", async () => {
    const [spec, files] = [own({ files: ["a.csv"] }), [new File(["1"], "a.csv")]];
    await expect(estimate(spec, { files, checkpoint: join(scratchDirectory(), "c") })).rejects.toThrow(
      /^files: does not go with a checkpoint/,
    );
    await expect(runShard(spec, { index: 1, count: 2 }, { files })).rejects.toThrow(/^files: does not go with a shard/);
    await expect(estimate(spec, { files: ["a.csv"] })).rejects.toThrow("files[0]: expected a File");
  });

  test("a problem's limit counts rows, and not the lines around them", async () => {
    const row = `${"1,".repeat(2048)}1\r\n`;
    const framed = (rows) => new Blob([`A title\r\n# ${row}${row.repeat(rows)}\r\n${",".repeat(5000)}\r\n# ${row}`]);
    const { matrices } = await parseMatrices(framed(2048), "a.csv", { forProblem: true });
    expect(matrices).toMatchObject([{ rows: 2048, cols: 2049 }]);
    await expect(parseMatrices(framed(2049), "a.csv", { forProblem: true })).rejects.toThrow(
      /smaller side; got 2,049 × 2,049/,
    );
  });
});

test("the catalogue has each method's keys, and a copy of one gives its curve", async () => {
  const parameters = Object.fromEntries(listMethods().map((each) => [each.name, each.parameters]));
  expect(parameters).toMatchObject({ gmres: [], polyak: ["step", "momentum", "law", "margin", "average", "batch"] });
  expect(listLearners().map(({ name }) => name)).toEqual(["ftpl", "optimistic-ftpl", "ftl", "hedge", "gradient"]);

  const copy = await asRule({ name: "finite-size", label: "copy" }, { problem, steps: SMALL.steps });
  const { methods } = await estimate({ ...SMALL, methods: ["finite-size", copy] }, CPU);
  assertClose(...methods.map(({ dist2 }) => dist2.theory.exact.at(-1)), 1e-12, "the exact mean");
  await expect(asRule("gmres", { problem })).rejects.toThrow(/^method: gmres is no rule/);
});

describe("ranges", () => {
  test.each([
    ["-1:1", LINE],
    [" −1 , 1 ", LINE],
    ["[-1, 1]", LINE],
    ["-pi:pi/2", [[-Math.PI, Math.PI / 2]]],
    ["-1:1, 0:max(1, 2),", [...LINE, [0, 2]]],
    ["[-1, 1] × [0, 1e3]", [...LINE, [0, 1000]]],
  ])("%s", (text, ranges) => expect(parseRanges(text)).toEqual(ranges));

  test.each(["", "1", "1,2,3", "-1 to 1", "0:1:2", "-0,5:0,5", "0:x", "0:1/0"])("%j is told how to write one", (text) =>
    expect(() => parseRanges(text, "x")).toThrow(/^x: expected low:high, as in -1:1/),
  );

  test("a pair in a flag is no range", async () => {
    const { stdout } = await avgcase("spectrum eigenvalues --dim 4 --values 1:2,1:-2,3 --instances 1 --json");
    expect(JSON.parse(stdout).spec.problem.values).toEqual([[1, 2], [1, -2], 3]);
  });

  test("a flag takes the same", async () => {
    const { stdout } = await avgcase("equilibrium --payoff x*y --x=-1,1 --y=-pi:pi --json");
    expect(JSON.parse(stdout).spec).toMatchObject({ x: LINE, y: [[-Math.PI, Math.PI]] });
  });
});

describe("a report as data", () => {
  test("has the words and the cells of the text, and a section for each point of a sweep", async () => {
    const result = await estimate({ ...SMALL, sweep: { seed: [1, 2] } }, CPU);
    const sections = toReport(result);
    expect(sections.map(({ at }) => at)).toEqual(["seed = 1", "seed = 2"]);
    for (const { verdict, tables, notes } of sections) {
      const [{ caption, head, rows }] = tables;
      expect([verdict, rows.length]).toEqual([expect.stringMatching(/best/), 2]);
      expect(toText(result).replace(/\s+/g, " ")).toContain(
        [caption, ...head, ...rows.flat(), verdict, ...notes].join(" "),
      );
    }
  });

  test("printed bounds hold, and differ wherever f64 lets them", () => {
    for (const offset of [0, 0.3, -7, 1e5, -123456.789, 1e12]) {
      for (const gap of [1e-2, 1e-7, 3e-11]) {
        const [lower, upper] = [offset - gap / 3, offset + gap];
        const [low, high] = valueLine({ lower, upper, certified: true }, { payoff: "" })
          .match(/between (\S+) and (\S+)/)
          .slice(1)
          .map(Number);
        expect([low <= lower, high >= upper], `${offset} ± ${gap}`).toEqual([true, true]);
        // Each end moves by at most a hundredth of the gap, or a unit of the 15th digit.
        expect(high - low).toBeLessThanOrEqual(1.02 * (upper - lower) + 2e-14 * Math.abs(offset));
      }
    }
  });

  test("order keeps a method's colour when the one before it is gone", async () => {
    const strokeOfLast = async (methods, order) =>
      [
        ...plot(await estimate({ ...SMALL, methods }, CPU), { order }).querySelectorAll(
          '[aria-label="legend"] [aria-label="line"]',
        ),
      ][methods.length - 1].getAttribute("stroke");
    const second = await strokeOfLast(SMALL.methods, undefined);
    expect(await strokeOfLast(["extragradient"], SMALL.methods)).toBe(second);
    expect(await strokeOfLast(["extragradient"], undefined)).not.toBe(second);
  });
});
