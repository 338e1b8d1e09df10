/** Files of other programs, and tables that are easily misread: each is read rightly, or refused by name. */
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { unzipSync, zipSync } from "fflate";
import { afterAll, describe, expect, test } from "vitest";
import { toDense } from "../../src/base/matrix.js";
import { equilibrium, InputError, parseMatrices, regret, solve } from "../../src/index.js";
import { gunzip } from "../../src/io/gunzip.js";
import { NO_FILES, readingFor } from "../../src/io/reading.js";
import { loadList } from "../../src/math/linear/laws/list-input.js";

const folder = mkdtempSync(join(tmpdir(), "avgcase-forms-"));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;

function saved(content) {
  const path = join(folder, `${files++}.txt`);
  writeFileSync(path, content);
  return path;
}

const numpy = (name) => readFileSync(new URL(`../fixtures/numpy/${name}`, import.meta.url));
const gridOf = (text) => text.split("/").map((row) => row.split(" ").map(Number));
const options = { backend: "reference" } as const;

async function read(content) {
  const { matrices, warnings } = await parseMatrices(Buffer.from(content), "f");
  const { rows, cols, values } = toDense(matrices[0]);
  return { grid: Array.from({ length: rows }, (_, i) => [...values.subarray(i * cols, (i + 1) * cols)]), warnings };
}

const MARKET = "%%MatrixMarket matrix coordinate real hermitian\n2 2 3\n1 1 5\n2 1 2\n2 2 6\n";
const octave = (type, rest) => `# Created by Octave\n# name: A\n# type: ${type}\n${rest}\n\n`;
const SCIPY =
  "<Compressed Sparse Row sparse matrix of dtype 'float64'\n\twith 2 stored elements and shape (2, 3)>\n  Coords\tValues\n";
const nfg = (rest) => `NFG 1 R "A \\"toy\\" { game" { "Ann" "Bob" } ${rest}\n`;

test.each([
  ["a real hermitian matrix", MARKET, "5 2/2 6"],
  ["gzipped Matrix Market", gzipSync(MARKET), "5 2/2 6"],
  ["a gzipped table", gzipSync("5,2\n2,6\n"), "5 2/2 6"],
  ["Fortran's exponents", " 5.0D+00 2.0D+00\n 2.0D+00 6.0D-01\n", "5 2/2 0.6"],
  ["JSON rows", "[[5, 2.5],\n [-2e0, 6]]\n", "5 2.5/-2 6"],
  ["a JSON vector", "[5, 2]", "5/2"],
  ["Octave's sparse matrix", octave("sparse matrix", "# nnz: 2\n# rows: 3\n# columns: 2\n1 1 5\n1 2 2"), "5 2/0 0/0 0"],
  ["Octave's full matrix", octave("matrix", "# rows: 2\n# columns: 2\n 5 2\n 2 6"), "5 2/2 6"],
  ["SciPy's print with a shape", `${SCIPY}  (0, 1)\t5.0\n  (1, 0)\t2.0\n`, "0 5 0/2 0 0"],
  ...["csr", "csc", "coo", "dia", "stored", "dense"].map((form) => [
    `${form}.npz`,
    numpy(`${form}.npz`),
    "4 1 0 7/0 3 -2 0/0.5 0 5 6",
  ]),
])("reads %s", async (_, content, expected) => {
  expect(await read(content)).toEqual({ grid: gridOf(expected), warnings: [] });
});

test.each([
  ["  (0, 0)\t5.0\n  (1, 2)\t2.0\n", "5 0 0/0 0 2", /no size, and is read as 2 × 3/],
  ["A =\n\n   (1,1)        5\n   (2,3)        2\n", "5 0 0/0 0 2", /no size, and is read as 2 × 3/],
  [
    "A =\n\n   1.0e+03 *\n\n    0.5000    2.0000\n    2.0000         0\n",
    "500 2000/2000 0",
    /line 3: .*multiplied by 1.0e\+03/,
  ],
  ["1 1 5\n1 2 2\n2 1 2\n2 2 6\n", "1 1 5/1 2 2/2 1 2/2 2 6", /if it lists entries by row and column/],
  [nfg("{ 2 3 } 1 -1 2 -2 3 -3 4 -4 1/2 -1/2 6 -6"), "1 2/3 4/0.5 6", /columns \(y\) are "Ann"/],
  [nfg('{ { "a" "b" } { "c" } } "" { { "win" 3, -3 } { "" -1, 1 } } 2 0'), "-1 0", /rows \(x\).* are "Bob"/],
])("reads %j, and says how", async (content, expected, note) => {
  expect(await read(content)).toEqual({ grid: gridOf(expected), warnings: [expect.stringMatching(note)] });
});

const LISTS_FORMS = "the forms that are read are delimited text such as CSV, Matrix Market, .npy";
const HARWELL_BOEING =
  "Title          0\n   3   1   1   1\nRUA      2     2     2     0\n(40I2) (40I2) (3E25.16)\n 1 2 3\n 1 2\n 5.0E+00 6.0E+00\n";
const csrWith = (name, other) =>
  zipSync({ ...unzipSync(numpy("csr.npz")), [name]: unzipSync(numpy("csr.npz"))[other] });

test.each([
  [`is a Harwell-Boeing file; ${LISTS_FORMS}`, HARWELL_BOEING],
  [`is a LIBSVM file; ${LISTS_FORMS}`, "1 1:0.25 4:1\n-1 2:3\n"],
  [`as a program prints it, or JSON that is no list of rows; ${LISTS_FORMS}`, "[[5. 2.]\n [2. 6.]]\n"],
  ["as a program prints it", "array([[5, 2],\n       [2, 6]])"],
  ["as a program prints it", "A = [5, 2; 2, 6];"],
  ["no list of rows", '{"A": [[5, 2]]}'],
  ["f[1]: has 1 numbers", "[[5,2],[2]]"],
  [`got "no numbers"; ${LISTS_FORMS}`, "no numbers"],
  ["in blocks of columns", "  Columns 1 through 2\n\n  1 2\n\n  Column 3\n\n  3\n"],
  ["lists the entries of a sparse matrix", "row,col,value\n0,0,5\n1,1,6\n"],
  ['Octave\'s "diagonal matrix"', octave("diagonal matrix", "# rows: 2\n# columns: 2\n5\n6")],
  ["with two dimensions", octave("matrix", "# ndims: 3\n 1 1 2\n 5\n 6")],
  ["several of Octave's variables", octave("scalar", "5").repeat(2)],
  ["expected 2 entries, but the file has 1", octave("sparse matrix", "# nnz: 2\n# rows: 2\n# columns: 2\n1 1 5")],
  ["line 7: row 3 is out of range", octave("sparse matrix", "# nnz: 1\n# rows: 2\n# columns: 2\n3 1 5")],
  ['line 2: ":" is not a number', "  (0, 0)\t5.0\n  :\t:\n  (90, 2)\t2.0\n"],
  ["only zero-sum games", nfg("{ 2 1 } 1 1 2 2")],
  ["two payoffs for each", nfg("{ 2 2 } 1 -1")],
  ["it has 3 players", 'NFG 1 R "" { "a" "b" "c" } { 1 1 1 } 0 0 0'],
  ["gzip file that is damaged or cut short", gzipSync(MARKET).subarray(0, -6)],
  ["gzip file that is damaged", gzipSync(MARKET, { level: 0 }).with(-10, 0x37)],
  ["not once with gzip", gzipSync(gzipSync(MARKET))],
  ["is a tar archive", gzipSync(`${"A.mtx".padEnd(257, "\0")}ustar`)],
  ['in the form "bsr"', numpy("bsr.npz")],
  ['holds 2 arrays, such as "A" and "b"', numpy("two.npz")],
  ["such as .xlsx", zipSync({ "xl/workbook.xml": new Uint8Array(1) })],
  ["indptr must rise", csrWith("indptr.npy", "indices.npy")],
  ["its indices do not place each entry", csrWith("indices.npy", "data.npy")],
  ["read only as eigenvalues", numpy("complex128.npy")],
])("refuses with: %s", async (message, content) => {
  await expect(read(content)).rejects.toMatchObject({ name: "InputError", message: expect.stringContaining(message) });
});

test("the limit on bytes holds while a file is unpacked", async () => {
  const packed = gzipSync(Buffer.alloc(2 ** 22));
  expect((await gunzip(packed, "f", 2 ** 22)).length).toBe(2 ** 22);
  // Its end is cut off, which would be the complaint if it were reached.
  await expect(gunzip(packed.subarray(0, -8), "f", 2 ** 20)).rejects.toThrow("limit of 1 MiB once unpacked");
  await expect(gunzip(packed, "f", 2 ** 22, AbortSignal.abort())).rejects.toMatchObject({ name: "AbortError" });
  // Noise does not shrink, so its stated size can be a thousand times the true one and still be possible.
  const zip = Buffer.from(zipSync({ "A.npy": createHash("shake256", { outputLength: 2 ** 19 }).digest() }));
  const statedSizeAt = zip.lastIndexOf("PK\x01\x02") + 24;
  zip.writeUInt32LE(2 ** 29, statedSizeAt);
  await expect(read(zip)).rejects.toThrow("limit of 480 MiB once unpacked");
});

test("a damaged file gives finite numbers or an InputError", async () => {
  const samples = [
    numpy("stored.npz"),
    numpy("dia.npz"),
    nfg('{ { "a" } { "c" } } { { "" 3, -3 } } 1'),
    `${SCIPY}(0, 1) 5\n(1, 0) 2`,
  ];
  const property = fc.asyncProperty(fc.constantFrom(...samples), fc.nat(), fc.nat(127), async (sample, at, byte) => {
    const bytes = Buffer.from(sample);
    await read(bytes.with(at % bytes.length, byte)).then(
      ({ grid }) => expect(grid.flat().every(Number.isFinite)).toBe(true),
      (error) => expect(error).toBeInstanceOf(InputError),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [numpy("complex128.npy")],
  [numpy("complex64.npy")],
  [" (2.0e+00+1.0e+00j)\n (2.0e+00-1.0e+00j)\n (3.0e+00+0.0e+00j)\n"],
  ["   2.0000 + 1.0000i\n   2.0000 - 1.0000i\n   3.0000 + 0.0000i\n"],
  ["2+1im,2+-1im,3\n"],
  ["2+i\n2-i\n3\n"],
])("complex eigenvalues, form %#", async (content) => {
  const list = await loadList({ kind: "eigenvalues", file: saved(content) }, "law", NO_FILES);
  expect(list).toEqual({ re: Float64Array.of(2, 2, 3), im: Float64Array.of(1, -1, 0) });
});

test("two columns of eigenvalues go by their headings", async () => {
  const notes: string[] = [];
  const listOf = (text) =>
    loadList({ kind: "eigenvalues", file: saved(text) }, "law", readingFor({ note: (note) => notes.push(note) }));
  expect(await listOf("Im(λ),Re(λ)\n1,2\n-1,2\n")).toEqual({ re: Float64Array.of(2, 2), im: Float64Array.of(1, -1) });
  expect(notes.join()).not.toContain("head them re and im");
  await listOf("value,count\n2,1\n5,3\n");
  expect(notes.join()).toContain("head them re and im");
});

describe("through the tasks", () => {
  // A 2 × 2 game without a saddle point has the value (ad − bc)/(a + d − b − c), and a skew one has 0.
  test.each([
    ["a first row of fractions", "1/4,3/4\n1/2,0\n", 3 / 8],
    ["fractions in the first row and column", "0,1/4,-1/5\n-1/4,0,1\n1/5,-1,0\n", 0],
    ["Gambit's form", nfg("{ 2 2 } 2 -2 -1 1 -1 1 1 -1"), 1 / 5],
    ["MATLAB's factor", "   1.0e+03 *\n\n    2.0000    1.0000\n    1.0000    3.0000\n", 5000 / 3],
  ])("a game in %s", async (_, content, value) => {
    const { lower, upper } = (await equilibrium({ payoff: { file: saved(content) }, rounds: 2048, runs: 4 }, options))
      .value;
    expect(lower).toBeLessThanOrEqual(value);
    expect(upper).toBeGreaterThanOrEqual(value);
  });

  test("what an empty first cell makes names is in the game's warnings, and in solve's error", async () => {
    const file = saved(",2,-1\n2,5,0.5\n-1,0.5,6\n");
    const taken =
      /line 1: the first row, ",2,-1", is read as the header, and the first column \("2", "-1"\) is read as names/;
    expect((await equilibrium({ payoff: { file }, rounds: 8, runs: 4 }, options)).warnings).toContainEqual(
      expect.stringMatching(taken),
    );
    await expect(solve({ matrix: file, rhs: [1, 2, 3] })).rejects.toThrow(taken);
  });

  test("a spoilt first value of a right-hand side is refused at its line", async () => {
    const solving = solve({ matrix: gridOf("1 0/0 1"), rhs: saved("b\nabout 4\n5\n") });
    await expect(solving).rejects.toThrow(/line 2, column 1: "about 4" is not a number/);
  });

  test("serial dates are no action", async () => {
    const file = saved("date,walk,tram\n45100,1,1\n45131,1,2\n45160,5,0\n45190,0,2\n");
    const spec = { learners: ["ftl" as const], runs: 4 };
    const dated = await regret({ ...spec, losses: { kind: "table", file } }, options);
    const plain = await regret({ ...spec, losses: { kind: "table", matrix: gridOf("1 1/1 2/5 0/0 2") } }, options);
    expect(dated.names?.actions).toEqual(["walk", "tram"]);
    expect(dated.learners).toEqual(plain.learners);
  });

  test("the manual's example is titled as the row player's losses, which rows minimise", async () => {
    const [, example] =
      /```csv\n(.*?)```/s.exec(readFileSync(new URL("../../docs/own-data.md", import.meta.url), "utf8")) ?? [];
    const { grid, warnings } = await read(example);
    expect(warnings[0]).toContain("Losses of the row player");
    // Rock loses to paper.
    expect(grid[0][1]).toBeGreaterThan(0);
  });
});
