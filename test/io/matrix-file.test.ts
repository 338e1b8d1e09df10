import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { InputError } from "../../src/base/errors.js";
import { toDense } from "../../src/base/matrix.js";
import { loadMatrices } from "../../src/io/matrix-file.js";
import { NO_FILES, parseMatrices } from "../../src/io/reading.js";
import { loadTable } from "../../src/io/table-file.js";

const SEEDED = { seed: 5, numRuns: 300 };

const gridOf = (text) => text.split("/").map((row) => row.split(" ").map(Number));
const market = (banner, lines) => `%%MatrixMarket matrix ${banner}\n${lines.replaceAll("/", "\n")}\n`;
const parse = (content, name = "m") => parseMatrices(Buffer.from(content), name);

function rowsOf(matrix) {
  const { rows, cols, values } = toDense(matrix);
  expect(values.length).toBe(rows * cols);
  return Array.from({ length: rows }, (_, i) => [...values.subarray(i * cols, (i + 1) * cols)]);
}

async function read(content) {
  const { matrices, warnings } = await parse(content);
  expect(warnings).toEqual([]);
  return matrices.map(rowsOf);
}

async function refusal(content, name) {
  const error = await parse(content, name).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

const WRITERS = {
  b1: "Uint8",
  i1: "Int8",
  u1: "Uint8",
  i2: "Int16",
  u2: "Uint16",
  i4: "Int32",
  u4: "Uint32",
  i8: "BigInt64",
  u8: "BigUint64",
  f4: "Float32",
  f8: "Float64",
  // Given as its bits.
  f2: "Uint16",
};

function npy(descr, shape, stored = [], { fortran = false, version = 1 } = {}) {
  const type = descr.startsWith("[") ? descr : `'${descr}'`;
  const text = `{'descr': ${type}, 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape}), }  \n`;
  const length = Buffer.alloc(version === 1 ? 2 : 4);
  length.writeUInt16LE(text.length);
  const [writer, width] = [WRITERS[descr.slice(1)], Number(descr[2])];
  const data = new DataView(new ArrayBuffer(stored.length * width));
  for (const [k, value] of stored.entries())
    data[`set${writer}`](k * width, writer.startsWith("Big") ? BigInt(value) : value, descr[0] !== ">");
  const start = Buffer.of(0x93, ...Buffer.from("NUMPY"), version, 0);
  return Buffer.concat([start, length, Buffer.from(text), new Uint8Array(data.buffer)]);
}

describe("Matrix Market", () => {
  test.each([
    ["coordinate real general", "2 3 2/2 3 -1.5/1 1 2", "2 0 0/0 0 -1.5"],
    ["coordinate real general", "1 2 0", "0 0"],
    ["coordinate integer symmetric", "2 2 2/2 1 3/2 2 4", "0 3/3 4"],
    ["coordinate real symmetric", "3 3 2/1 2 3/3 1 4", "0 3 4/3 0 0/4 0 0"],
    ["coordinate real skew-symmetric", "2 2 2/2 1 3/1 1 0", "0 -3/3 0"],
    ["coordinate pattern symmetric", "2 2 2/1 1/2 1", "1 1/1 0"],
    ["array real general", "2 3/1/4/2/5/3/6", "1 2 3/4 5 6"],
    ["array unsigned-integer symmetric", "2 2/1/2/3", "1 2/2 3"],
    ["array real skew-symmetric", "3 3/1/2/3", "0 -1 -2/1 0 -3/2 3 0"],
    ["ARRAY Double GENERAL", "1 5/1.5D+2/-.25d-30/+3./1E2/007", "150 -2.5e-31 3 100 7"],
    ["coordinate real general", "% note//  1\t2  2 //% more/1 1 5 % five/1.0 2.0e0 6/ /% end", "5 6"],
  ])("%s: %s", async (banner, lines, expected) => {
    const text = market(banner, lines);
    for (const form of [text, `\ufeff\n${text}`.replaceAll("\n", "\r\n"), text.replaceAll("\n", "\r").toLowerCase()])
      expect(await read(form)).toEqual([gridOf(expected)]);
  });

  test("the lower triangle of a 4 × 4 of ones sums to 16", async () => {
    const lower = [1, 2, 3, 4].flatMap((i) => [1, 2, 3, 4].slice(0, i).map((j) => `${i} ${j} 1`));
    const [grid] = await read(market("coordinate real symmetric", `4 4 10/${lower.join("/")}`));
    expect(grid.flat()).toEqual(Array(16).fill(1));
  });

  test("coordinates stay sparse, with duplicates summed", async () => {
    const { matrices } = await parse(market("coordinate real general", "3 1000000 4/3 9 1/1 9 2/3 7 3/3 9 4"));
    expect(matrices).toEqual([
      {
        kind: "sparse",
        rows: 3,
        cols: 1e6,
        rowStarts: Uint32Array.of(0, 1, 1, 3),
        columns: Uint32Array.of(8, 8, 6),
        values: Float64Array.of(2, 5, 3),
      },
    ]);
  });

  test("a comment may be in any encoding", async () => {
    expect(await read(Buffer.from(market("array real general", "% Poincaré/1 1/7"), "latin1"))).toEqual([[[7]]]);
  });

  test("a last number that may be cut gets a warning", async () => {
    const { matrices, warnings } = await parse(market("array real general", "1 1/7.25").slice(0, -2));
    expect(rowsOf(matrices[0])).toEqual([[7.2]]);
    expect(warnings).toEqual([expect.stringMatching(/^m, line 3: .*cut short/)]);
  });

  const general = "coordinate real general";
  test.each([
    ["coordinate complex general", "1 1 1/1 1 1 0", /line 1: complex matrices/],
    ["coordinate complex hermitian", "1 1 1/1 1 1 0", /line 1: complex matrices/],
    ["coordinate real", "1 1 1/1 1 1", /line 1: .*nothing in place of general, symmetric, hermitian or skew/],
    ["coordinate real constructor", "1 1 1/1 1 1", /line 1: .*"constructor"/],
    ["array pattern general", "1 1", /line 1: an array cannot be a pattern/],
    [general, "% only", /line 2: the file ends before the numbers of rows/],
    [general, "2 2", /line 2: expected the numbers of rows, columns and entries, got "2 2"/],
    [general, "2 -2 1", /line 2: expected the numbers/],
    [general, "0 2 0", /line 2: the size 0 × 2 is empty/],
    [general, "1000000000 2 1/1 1 1", /line 2: .*limit of 16,777,216 on a side/],
    [general, "9 9 99999999999/1 1 1", /line 2: .*limit of 67,108,864/],
    ["array real general", "100000 100000/1", /line 2: .*limit of 67,108,864 entries/],
    [general, "9 9 60000000/1 1 1//", /line 3: expected 60,000,000 entries, as line 2 says, but the file ends after 1/],
    [general, "2 2 1/1 1 1/2 2 1", /line 4: expected 1 entry, .* has more/],
    ["array real skew-symmetric", "2 2/1/2/3", /line 4: expected 1 entry, for a 2 × 2 skew-symmetric array/],
    ["array real symmetric", "2 3/1", /line 2: .*must be square/],
    ["array real general", "2 2/1 2/3 4", /line 3: expected one value on each line/],
    [general, "2 2 2/1 1/2 2 1", /line 3: expected a row, a column and a value, got "1 1"/],
    [general, "2 2 1/1 1 1 0", /line 3: expected a row, a column and a value/],
    ["coordinate pattern general", "2 2 1/1 1 5", /line 3: .*pattern/],
    [general, "2 3 1/3 1 1", /line 3: row 3 is out of range/],
    [general, "2 3 1/1 4294967297 1", /line 3: column 4294967297 is out of range/],
    [general, "2 3 1/1 1.5 1", /line 3: column 1.5 /],
    [general, "2 2 1/0 1 1", /line 3: .*counts from 1/],
    ...["NaN", "-inf", "1e999"].map((word) => [general, `1 1 1/1 1 ${word}`, /line 3: .* is not a finite number/]),
    ...["1e", "-", ".", "1.2.3", "0x10"].map((word) => [general, `1 1 1/1 1 ${word}`, /line 3: .* is not a number/]),
    [general, "1 1 1/1 1 1,5", /line 3: "1,5" .*decimal points/],
    ["coordinate real symmetric", "2 2 3/2 1 1e308/2 1 1e308/1 1 1", /line 4: the sum/],
    ["coordinate real skew-symmetric", "2 2 1/1 1 5", /line 3: .*zeros on its diagonal/],
    ["coordinate real symmetric", "3 3 3/3 2 1/1 1 1/2 3 1", /line 5: .*mirrors the one on line 3/],
  ])("refuses %s: %s", async (banner, lines, message) => {
    const text = market(banner, lines);
    expect(await refusal(text)).toMatch(message);
    expect(await refusal(text.replaceAll("\n", "\r\n"))).toMatch(message);
  });

  test("every spelling of a number is rounded as JavaScript rounds it", async () => {
    const word = fc.stringMatching(/^[+-]?[0-9]{1,12}(\.[0-9]{0,12})?([eE][+-]?[0-3]?[0-9])?$/);
    const edges = ["9007199254740991", "9007199254740993", "9007199254740993e-3", "1e22", "1e23", "5e-324", "-0"];
    const words = [...edges, ...fc.sample(word, { ...SEEDED, numRuns: 20_000 })];
    const [[row]] = await read(market("array real general", `1 ${words.length}/${words.join("/")}`));
    expect(row).toEqual(words.map(Number));
  });

  test("round trip", async () => {
    const value = fc.oneof(fc.constant(0), fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }));
    const side = fc.integer({ min: 1, max: 5 });
    const pool = fc.array(value, { minLength: 25, maxLength: 25 });
    const mirrors = fc.constantFrom(["general", 0], ["symmetric", 1], ["skew-symmetric", -1]);
    const property = fc.asyncProperty(side, side, pool, mirrors, async (rows, width, numbers, [symmetry, mirror]) => {
      const cols = mirror ? rows : width;
      const grid = Array.from({ length: rows }, () => Array(cols).fill(0));
      const listed = [];
      for (let j = 0; j < cols; j++) {
        for (let i = mirror ? j + Number(mirror < 0) : 0; i < rows; i++) {
          grid[i][j] = numbers[5 * i + j] + 0;
          if (mirror) grid[j][i] = mirror * grid[i][j] + 0;
          listed.push([i + 1, j + 1, grid[i][j]]);
        }
      }
      const filled = listed.filter((entry) => entry[2] !== 0).sort((a, b) => a[2] - b[2]);
      const array = [`${rows} ${cols}`, ...listed.map((entry) => entry[2])];
      const coordinates = [[rows, cols, filled.length], ...filled].map((entry) => entry.join(" "));
      expect(await read(market(`array real ${symmetry}`, array.join("/")))).toEqual([grid]);
      expect(await read(market(`coordinate real ${symmetry}`, coordinates.join("/")))).toEqual([grid]);
    });
    await fc.assert(property, SEEDED);
  });
});

describe(".npy", () => {
  test("C and Fortran order give the same matrix", async () => {
    const expected = [gridOf("1 2 3/4 5 6")];
    expect(await read(npy("<f8", "2, 3", [1, 2, 3, 4, 5, 6]))).toEqual(expected);
    expect(await read(npy("<f8", "2L, 3L", [1, 4, 2, 5, 3, 6], { fortran: true }))).toEqual(expected);
  });

  test("a vector is one column, of halves or of booleans too", async () => {
    expect(await read(npy(">f2", "4,", [0x3c00, 0xc100, 0x7bff, 1]))).toEqual([[[1], [-2.5], [65504], [2 ** -24]]]);
    expect(await read(npy("|b1", "2,", [1, 0]))).toEqual([[[1], [0]]]);
  });

  test("round trip of stacks, in every type, order and version", async () => {
    const side = fc.integer({ min: 1, max: 3 });
    const file = fc.record({
      shape: fc.tuple(side, side, side),
      code: fc.constantFrom(...Object.keys(WRITERS).filter((code) => !["b1", "f2"].includes(code))),
      order: fc.constantFrom("<", ">"),
      fortran: fc.boolean(),
      version: side,
      pool: fc.array(fc.integer({ min: -128, max: 127 }), { minLength: 27, maxLength: 27 }),
    });
    const property = fc.asyncProperty(file, async ({ shape, code, order, pool, ...options }) => {
      const [ms, is, js] = shape.map((length) => [...Array(length).keys()]);
      const scale = { i: (x) => x, u: (x) => x + 128, f: (x) => x / 8 }[code[0]];
      const at = (m, i, j) => scale(pool[9 * m + 3 * i + j]);
      const stack = ms.map((m) => is.map((i) => js.map((j) => at(m, i, j))));
      const stored = options.fortran ? js.map((j) => is.map((i) => ms.map((m) => at(m, i, j)))) : stack;
      expect(await read(npy(order + code, shape, stored.flat(2), options))).toEqual(stack);
    });
    await fc.assert(property, SEEDED);
  });

  test.each([
    [/header: complex arrays/, "<c16", "1,"],
    [/header: object arrays/, "|O", ""],
    [/header: structured arrays/, "[('a', '<f8')]", "1,"],
    [/header: .*bfloat16/, "<V2", "1,"],
    [/header: the type "M8\[s\]"/, "<M8[s]", "1,"],
    [/header: the array has 4 dimensions/, "<f8", "1, 1, 1, 1", [1]],
    [/header: the size 0 × 2 is empty/, "<f8", "0, 2"],
    [/header: expected descr, fortran_order and shape/, "<f8", "-1, 2"],
    [/header: .*limit of 67,108,864 entries/, "<f8", "100000, 100000"],
    [/header: .*limit of 100,000/, "<f8", "100001, 1, 1"],
    [/header: version 4/, "<f8", "1,", [1], { version: 4 }],
    [/expected 512,000,000 bytes .*found 8; the file was cut short/, "<f8", "8000, 8000", [1]],
    [/expected 8 bytes .*found 16/, "<f8", "1,", [1, 2]],
    [/m, entry \[1, 0\]: NaN is not/, "<f4", "2, 2", [1, Number.NaN, 3, 4], { fortran: true }],
    [/m, entry \[1\]: -Infinity is not/, "<f2", "2,", [0, 0xfc00]],
  ])("refuses with %s", async (message, ...file) => {
    expect(await refusal(npy(...file))).toMatch(message);
  });
});

describe("damaged files", () => {
  const samples = [
    market("coordinate real symmetric", "% note/3 3 4/1 1 2.5/2 1 -1e-2/3 2 4/3 3 1D1"),
    market("coordinate pattern general", "2 3 2/1 3/2 1"),
    market("array real skew-symmetric", "3 3/1/-2.5/3"),
    npy("<f4", "2, 1, 2", [1, 2, 3, 4], { version: 2 }),
    npy(">i2", "2, 3", [1, 2, 3, 4, 5, 6], { fortran: true }),
  ].map((content) => Buffer.from(content));

  test("no cut passes in silence", async () => {
    for (const bytes of samples) {
      for (let length = 0; length < bytes.length; length++) {
        const outcome = await parse(bytes.subarray(0, length)).catch((error) => error);
        if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError);
        else expect(outcome.warnings).toHaveLength(1);
      }
    }
  });

  test("a mutation gives a sound matrix, or an InputError that names the file", async () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from("0123456789 \n-.e%,")));
    const edits = fc.array(fc.tuple(fc.nat(200), fc.nat(2), fc.array(byte, { maxLength: 2 })), {
      minLength: 1,
      maxLength: 2,
    });
    let loaded = 0;
    const property = fc.asyncProperty(fc.constantFrom(...samples), edits, async (sample, changes) => {
      const bytes = [...sample];
      for (const [at, removed, added] of changes) bytes.splice(-1 - (at % bytes.length), removed, ...added);
      const outcome = await parse(bytes).catch((error) => error);
      if (outcome instanceof Error) {
        expect(outcome).toBeInstanceOf(InputError);
        expect(outcome.message).toMatch(/^m[,:] /);
        return;
      }
      loaded++;
      for (const matrix of outcome.matrices) {
        expect(matrix.values.every(Number.isFinite)).toBe(true);
        if (matrix.kind === "dense") expect(matrix.values.length).toBe(matrix.rows * matrix.cols);
        else {
          expect(matrix.rowStarts[matrix.rows]).toBe(matrix.values.length);
          expect(matrix.columns.every((column) => column < matrix.cols)).toBe(true);
        }
      }
    });
    await fc.assert(property, { ...SEEDED, numRuns: 5000 });
    expect(loaded).toBeGreaterThan(100);
  });
});

describe("formats and files", () => {
  const folder = mkdtempSync(join(tmpdir(), "matrix-file-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const saved = (content) => {
    writeFileSync(join(folder, "data.txt"), content);
    return join(folder, "data.txt");
  };

  test("delimited text, from an ArrayBuffer", async () => {
    expect(await parseMatrices(new TextEncoder().encode(";a;b\nx;1,5;2\n").buffer, "t.csv")).toEqual({
      matrices: [{ kind: "dense", rows: 1, cols: 2, values: Float64Array.of(1.5, 2) }],
      warnings: [expect.stringMatching(/^t.csv, line 1: .* is read as the header, and .*"x".* is read as names/)],
    });
    await expect(parseMatrices("1,2", "t.csv")).rejects.toThrow(/bytes: expected a Uint8Array/);
  });

  test("other formats are refused by name", async () => {
    expect(await refusal("PK\x03\x04\x14\0")).toMatch(/\.npz/);
    expect(await refusal("1\0,\u00002\0")).toMatch(/not UTF-8/);
    expect(await refusal("2 2 1\n1 1 5\n", "a.mtx")).toMatch(/a.mtx, line 1: expected a Matrix Market banner/);
    expect(await refusal("%%MatrixMarkt matrix\n2 2 1\n1 1 5\n")).toMatch(/line 1: expected a Matrix Market banner/);
  });

  test("a table may be in any format, but is one matrix within its own limit", async () => {
    const table = { rows: 1, cols: 2, values: Float64Array.of(0, 5) };
    expect(await loadTable(saved(market("coordinate real general", "1 2 1/1 2 5")), NO_FILES)).toEqual(table);
    expect(await loadTable(saved(npy("<i8", "1, 2", [0, 5])), NO_FILES)).toEqual(table);
    await expect(loadTable(saved(npy("<i8", "2, 1, 1", [0, 5])), NO_FILES)).rejects.toThrow(/stack of 2 matrices/);
    await expect(loadTable(saved(market("coordinate real general", "99999 99999 0")), NO_FILES)).rejects.toThrow(
      /limit of 16,7/,
    );
  });

  const shared = fileURLToPath(new URL("../../../shared/matrices/format", import.meta.url));
  test("the samples in ../shared/matrices/format", async ({ skip }) => {
    skip(!existsSync(shared), "the folder is not there");
    // As scipy.io.mmread reads them.
    const expected = {
      "array_integer.mtx": "1 11/2 22/3 33",
      "array_skew.mtx": "0 -22 -33/22 0 -44/33 44 0",
      "array_symmetric.mtx": "1 22 33/22 2 44/33 44 3",
      "coordinate_skew.mtx": "0 0 -10/0 0 -20/10 20 0",
      "crlf_uppercase.mtx": "1 0 0 6 0/0 10.5 0 0 0/0 0 0.015 0 0/0 250.5 0 -280 33.32/0 0 0 0 12",
      "duplicates.mtx": "0 0 10/0 0 20/10 20 60",
      "pattern_symmetric.mtx": "0 0 1/0 0 1/1 1 0",
    };
    for (const name of readdirSync(shared)) {
      const loading = loadMatrices(join(shared, name), { note(): void {} });
      if (name === "complex.mtx") await expect(loading).rejects.toThrow(/line 1: complex/);
      else expect((await loading).matrices.map(rowsOf)).toEqual([gridOf(expected[name])]);
    }
  });
});
