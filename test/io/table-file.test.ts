import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { InputError } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import { parseTable } from "../../src/io/delimited/index.js";
import * as browser from "../../src/io/files.browser.js";
import { NO_FILES } from "../../src/io/reading.js";
import { Remarks } from "../../src/io/remarks.js";
import { loadTable } from "../../src/io/table-file.js";
import { withoutPauses } from "../support/pause.js";

function read(text) {
  const warnings: string[] = [];
  const { rows, cols, values, ...rest } = withoutPauses(
    parseTable(text, new Remarks("t.csv", { note: (note) => warnings.push(note) })),
  );
  expect(values.length).toBe(rows * cols);
  return {
    grid: Array.from({ length: rows }, (_, i) => [...values.subarray(i * cols, (i + 1) * cols)]),
    ...rest,
    warnings,
  };
}

const gridOf = (text) => text.split("/").map((row) => row.split(" ").map(Number));
const grid = gridOf("1.5 -2 3/4 5 6");
const [abc, xy] = [[..."abc"], [..."xy"]];

test("a table that is parsed in several stretches keeps its rows and its line numbers", () => {
  const text = Array.from({ length: 30_000 }, (_, i) => `"row\n${i}",${i}.125000000,-${i}.500000000\n`).join("");
  expect(read(`name,a,b\n${text}`).grid).toEqual(Array.from({ length: 30_000 }, (_, i) => [i + 0.125, -i - 0.5]));
  expect(() => read(`name,a,b\n${text}last,1,x`)).toThrow(/line 60002/);
});

describe("forms of one table", () => {
  test.each([
    ["\ufeff1.5,-2,3\r\n4,5,6\r\n"],
    ["1.5\t-2\t3\r4\t5\t6"],
    ["1,5;−2;3\n4;5;6"],
    ["sep=;\n1,5;-2;3\n4;5;6"],
    ["3/2,-4/2,3\n4,5,6"],
    ["1.5D+00 -2.0d0 3\n4 5 6"],
    ["1.5|-2|3\n4|5|6"],
    ["  1,5   -2 3\n 4\t5  6 "],
    ["1.5, -2, 3,\n4, 5, 6,"],
    ['"1,5","-2","3"\n"4", "5","6"'],
    ["150%,(2),$3\n4,5,6"],
    [",,,,\n,1.5,-2,3,\n\n,,,,\n,4,5,6,\n"],
    ['# a "note, 1\n1.500000000000000000e+00 -2.0e+00 3e0\n# 7 8 9\n4 5 6'],
    ["Payoffs,,\n\n1.5,-2,3\n4,5,6"],
    ["```csv\n1.5,-2,3\n4,5,6\n```"],
    ["My game\n1.5 -2 3\n4 5 6"],
    ["Game 2; final\n# note\na,b,c\n1.5,-2,3\n4,5,6", undefined, abc],
    ["x,1.5,-2,3\ny,4,5,6", xy],
    ["Row 1\t1.5\t-2\t3\nRow 2\t4\t5\t6", ["Row 1", "Row 2"]],
    ["#1,1.5,-2,3\n#2,4,5,6", ["#1", "#2"]],
    [",a,b,c\nx,1.5,-2,3\ny,4,5,6", xy, abc],
    ["who;a;b;c\nx;1,5;-2;3\ny;4;5;6", xy, abc],
    ["round,a,b,c\n1,1.5,-2,3\n2,4,5,6", [..."12"], abc],
    [",0,1,2\n0,1.5,-2,3\n1,4,5,6", [..."01"], [..."012"]],
    ["date,a,b,c\n45306,1.5,-2,3\n45325,4,5,6", ["45306", "45325"], abc],
    ["01/02,1.5,-2,3\n2024-02-01,4,5,6", ["01/02", "2024-02-01"]],
    ["name,1y,2y,5y\n1k,1.5,-2,3\n2k,4,5,6", ["1k", "2k"], ["1y", "2y", "5y"]],
    ["     [,1] [,2] [,3]\n[1,] 1.5 -2 3\n[2,] 4 5 6", ["[1,]", "[2,]"], ["[,1]", "[,2]", "[,3]"]],
    ["when,0,1,2\n0,1.5,-2,3\n1,4,5,6", [..."01"], [..."012"]],
    ["     0  1  2\n0  1.5 -2  3\n1  4.0  5  6", [..."01"], [..."012"]],
    ["x\\y,7,8,9\n3,1.5,-2,3\n1,4,5,6", [..."31"], [..."789"]],
    ['"a" "b" "c"\n"1" 1.5 -2 3\n"2" 4 5 6', [..."12"], abc],
    ['"","a","b","c"\n"1",1.5,-2,3\n"2",4,5,6', [..."12"], abc],
    ["V1 V2 V3\n1 1.5 -2 3\n2 4 5 6", [..."12"], ["V1", "V2", "V3"]],
    ["a,b,c\nx,1.5,-2,3\ny,4,5,6", xy, abc],
    ["| | a | b | c |\n|---|---|---|---|\n| x | 1.5 | -2 | 3 |\n| y | 4 | 5 | 6 |", xy, abc],
    ['"a,1","b\n2","""c"""\n1.5,-2,3\n4,5,6', undefined, ["a,1", "b\n2", '"c"']],
  ])("%j", (text, rowNames, colNames) => {
    const { warnings, ...table } = read(text);
    expect(table).toEqual({ grid, rowNames, colNames });
    const said = (words) => warnings.some((warning) => warning.includes(words));
    expect([said("as names"), said("as the header"), said("as a title")]).toEqual([
      !!rowNames,
      !!colNames,
      /^(Payoffs|My game|Game 2)/.test(text),
    ]);
  });
});

test.each([
  ["\ufeff1,2\n3,4", "1 2/3 4"],
  ["0,1\n1,0", "0 1/1 0"],
  ["7", "7"],
  ["1,2,3", "1 2 3"],
  ["1\n2\n3", "1/2/3"],
  ["sep=;\n1,05\n2", "1.05/2"],
  ["1,234;2\n0,5;1", "1.234 2/0.5 1"],
  ["1,234;2\n0.5;1", "1234 2/0.5 1"],
  ["1.234;2\n1.000,5;1 000", "1234 2/1000.5 1000"],
])("reads %j", (text, expected) => expect(read(text)).toEqual({ grid: gridOf(expected), warnings: [] }));

test.each([
  ["0,1,2\n3,4,5", "0 1 2/3 4 5", /line 1: the first row.*read as data/],
  ["0,1,2\n1.0,0.5,2.5", "1 0.5 2.5", /line 1: the first row.*read as the header/],
  ["1.234;2", "1.234 2", /line 1: .*decimal point/],
  ["a,b\n1,5\n2,6\n3,7", "1 5/2 6/3 7", /column "a" is read as numbers; if it counts/],
  ["year,a\n2019,5\n2021,6\n2022,7", "5/6/7", /first column \("2019", "2021", "2022"\) is read as names/],
  ["a,date\n5,45306", "5 45306", /column "date" is read as numbers/],
  ["Seed,7\n1,2,3\n4,5,6", "1 2 3/4 5 6", /line 1: .*skipped as a title/],
  ["a,b\n(m),(s)\n1,2", "1 2", /line 2: .*is skipped/],
  [",0.0,0.5\n0.0,1,2\n0.5,3,4", "1 2/3 4", /read as names/],
  ["loss\n0,5\n1,25", "0 5/1 25", /line 2: read as two columns.*sep=;/],
  ["a,Total\n5,5", "5 5", /"Total"/],
])("warns of %j", (text, expected, warning) => {
  expect(read(text)).toMatchObject({
    grid: gridOf(expected),
    warnings: expect.arrayContaining([expect.stringMatching(warning)]),
  });
});

test.each([
  ["\n,,\n", /^t.csv: is empty/],
  ["a,b\nc,d", /line 2: expected a table of numbers/],
  ["# note\r\n\r\n1,2,3\r\n4,5\r\n", /^t.csv, line 4: has 2 cells, but line 3 has 3/],
  ["1,2\n3,4,5\n6,7,8", /line 1: has 2 cells, but line 2 has 3/],
  ["a,b,c\n1,2\n3,4,5", /line 2: has 2 cells/],
  [",a,b\n0,1,\n1,2,", /line 2, column 3: the cell is empty/],
  ["x,1\ny,3,4\nz,6,7", /line 1: has 2 cells/],
  ['"a\nb",c\n1,2\n3,x', /line 4, column 2: "x" is not a number/],
  ["1,2,3\n4,,6", /line 2, column 2: the cell is empty/],
  ['a\n1\n""\n2', /line 3, column 1: the cell is empty/],
  [",2,3\n4,5,6\n7,8,9", /line 1: the first cell is empty/],
  ["1,2x,3\n4,5,6", /line 1, column 2: "2x" is not a number; correct it/],
  ["1O,2,3\n4,5,6", /line 1, column 1: "1O"/],
  ["1.5x\n2\n3", /line 1, column 1/],
  ["NaN,NaN\n1,2", /line 1, column 1: "NaN" is not a finite/],
  ["1,2\n#N/A,4\n5,6", /line 2, column 1/],
  ["1,2\n3,1e999", /line 2, column 2: "1e999" is not a finite/],
  ["1,2\n3,0x10", /line 2, column 2/],
  ["1;2\n1,234;5", /line 2: .*"1,234".*1234.*1,2340/],
  ["1,5;2\n2.5;1", /line 2: .*different decimal marks/],
  ["1,5\n2,05", /line 2: .*sep=;/],
  ['a,"b\n1,2\n3,4', /line 1: a quote is not closed/],
  ["1,n.a.,n.a.\n1,2,3", /line 1: .*is not a number or a name/],
  ["b\nroughly 1\n2\n3", /line 2: "roughly 1" is not a number/],
  ["n/a,1,2\n1,3,4\n2,4,5", /line 1, column 1: "n\/a" is not a finite/],
  ["1,2\n3,1/0", /line 2, column 2/],
  ["2+1j,1\n3,4", /line 1, column 1: .*complex, which only eigenvalues/],
])("refuses %j", (text, message) => {
  expect(() => read(text)).toThrow(InputError);
  expect(() => read(text)).toThrow(message);
});

test("refuses too many entries before it reads them", () => {
  expect(() => read("1,".repeat(4 * LIMITS.tableEntries))).toThrow(/more than the limit of 16,777,216/);
});

test.each([
  "½",
  "１",
  "~1",
  "about 1",
  "2x",
  "1e",
  "1_000",
  "0x10",
  "-pi",
  "pi/2",
  "sqrt(2)",
  "2^3",
  "<0.1",
  "1.5 kg",
  "O.5",
  "1..2",
  "1 1/2",
  "'1",
])("%s could be a number, so it is no name and no title", (cell) => {
  for (const text of [`${cell};${cell}\n1;2\n3;4`, `${cell};1\n${cell};2`, `${cell};1\n1;2`, `${cell};\n1;\n2;`])
    expect(() => read(text)).toThrow(/^t.csv, line 1, column 1: .* is not a number/);
});

describe("generated files", () => {
  const number = fc.oneof(fc.integer({ min: 2, max: 99 }), fc.double({ noNaN: true, noDefaultInfinity: true }));
  const files = fc
    .record({
      grid: fc.integer({ min: 2, max: 5 }).chain((cols) => {
        const cell = number.map((x) => x + 0);
        return fc.array(fc.array(cell, { minLength: cols, maxLength: cols }), { minLength: 3, maxLength: 6 });
      }),
      separator: fc.constantFrom(",", ";", "\t", "|", "  "),
      ending: fc.constantFrom("\n", "\r\n", "\r"),
      title: fc.constantFrom([], ["# note"], ["Payoffs", ""]),
      header: fc.boolean(),
      index: fc.boolean(),
      comma: fc.boolean(),
    })
    .map(({ grid, separator, ending, title, header, index, comma }) => {
      const spell = (x) => (comma ? `"${x.toExponential().replace(".", ",")}"` : x.toExponential());
      const rows = grid.map((row, i) => [...(index ? [`row_${i}`] : []), ...row.map(spell)]);
      const top = header ? [[...(index ? ['""'] : []), ...grid[0].map((_, j) => `col_${j}`)]] : [];
      const write = (body) => [...title, ...[...top, ...body].map((row) => row.join(separator))].join(ending);
      return { grid, rows, write, firstLine: title.length + top.length + 1 };
    });

  test("come back exactly", () => {
    const property = fc.property(files, ({ grid, rows, write }) => void expect(read(write(rows)).grid).toEqual(grid));
    fc.assert(property, { seed: 1, numRuns: 400 });
  });

  test("a spoilt cell is refused with its line", () => {
    const spoilt = fc.constantFrom("NaN", "-inf", "1..2", "2x", "#REF!");
    const property = fc.property(files, fc.nat(), spoilt, ({ rows, write, firstLine }, place, cell) => {
      const row = place % rows.length;
      expect(() => read(write(rows.with(row, rows[row].with(-1, cell))))).toThrow(`line ${firstLine + row},`);
    });
    fc.assert(property, { seed: 2, numRuns: 400 });
  });

  test("a changed character leaves the other rows right, or gives an InputError", () => {
    const character = fc.constantFrom(...',;\t| "\n\r.-e0x%(', "");
    const property = fc.property(files, fc.nat(), character, ({ grid, rows, write }, place, inserted) => {
      const [text, start] = [write(rows), write(rows.slice(0, -1)).length + 2];
      const at = start + (place % (text.length - start));
      let table: ReturnType<typeof read>;
      try {
        table = read(text.slice(0, at) + inserted + text.slice(at + 1));
      } catch (error) {
        return void expect(error).toBeInstanceOf(InputError);
      }
      expect(table.grid.slice(0, -1)).toEqual(grid.slice(0, -1));
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
  });

  test("any text gives finite numbers or an InputError", () => {
    const unit = fc.constantFrom(...',,;\t| ""\n\n\n\r#.-0011a', "NaN", "name", "sep=");
    const property = fc.property(fc.string({ unit, maxLength: 16, size: "max" }), (text) => {
      let table: ReturnType<typeof read>;
      try {
        table = read(text);
      } catch (error) {
        return void expect(error).toBeInstanceOf(InputError);
      }
      expect(table.grid.length).toBeGreaterThan(0);
      expect(table.grid.flat().every(Number.isFinite)).toBe(true);
      expect(table.rowNames?.length ?? table.grid.length).toBe(table.grid.length);
      expect(table.colNames?.length ?? table.grid[0].length).toBe(table.grid[0].length);
    });
    fc.assert(property, { seed: 4, numRuns: 4000 });
  });
});

describe("loadTable", () => {
  const folder = mkdtempSync(join(tmpdir(), "avgcase-table-"));
  const path = join(folder, "t.csv");
  afterAll(() => rmSync(folder, { recursive: true }));

  test("reads a spreadsheet's file", async () => {
    writeFileSync(path, "\ufeff1,2\r\n3,4\r\n");
    expect(await loadTable(path, NO_FILES)).toEqual({ rows: 2, cols: 2, values: Float64Array.of(1, 2, 3, 4) });
    await expect(loadTable(path, { ...NO_FILES, signal: AbortSignal.abort() })).rejects.toMatchObject({
      name: "AbortError",
    });
  });

  test("names a file that is missing, not UTF-8 or too large", async () => {
    await expect(loadTable(join(folder, "none.csv"), NO_FILES)).rejects.toThrow(/none.csv: cannot be read/);
    writeFileSync(path, Buffer.from("\ufeff1,2", "utf16le"));
    await expect(loadTable(path, NO_FILES)).rejects.toThrow(/t.csv: is not UTF-8/);
    truncateSync(path, LIMITS.tableBytes + 1);
    await expect(loadTable(path, NO_FILES)).rejects.toThrow(/larger than the limit/);
  });

  test("a browser asks for the numbers", async () => {
    await expect(browser.readBytes("t.csv")).rejects.toThrow(/t.csv: .*pass the numbers instead/);
  });
});

test("in one column, an empty row may stand above the heading", () => {
  expect(read('Report\n""\nb\n1.5\n2\n').grid).toEqual([[1.5], [2]]);
});
