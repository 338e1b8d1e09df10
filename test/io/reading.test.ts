/** What a reader notes reaches every task's warnings, and its later errors. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { merge, parseMatrices, replay, run, runShard, solve } from "../../src/index.js";

const folder = mkdtempSync(join(tmpdir(), "avgcase-reading-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const file = saved("titled.csv", "Seed,7,run\n4,1\n1,3\n");
const list = saved("list.csv", "Seed,7,run\n4\n1\n3\n");
const note = (path) => expect.stringContaining(`${path}, line 1: "Seed,7,run"`);
const notesIn = ({ warnings }) => warnings.filter((text) => text.includes("Seed,7,run"));
const options = { backend: "reference" } as const;
const small = { steps: 2, instances: 4 };
const problem = { kind: "matrix", files: [file] };
const law = { kind: "eigenvalues", file: list };
const game = { task: "equilibrium", payoff: { file }, rounds: 8, runs: 4 } as const;

test.each([
  ["estimate", { problem, ...small }, file],
  ["a list as the problem", { problem: { ...law, dim: 2 }, ...small }, list],
  [
    "a method's law",
    { problem: { ...law, file: saved("law.csv", "4\n1\n"), dim: 2 }, methods: [{ name: "gradient", law }], ...small },
    list,
  ],
  ["spectrum", { task: "spectrum", problem }, file],
  ["fit", { task: "fit", problem, ...small }, file],
  ["fit to a list", { task: "fit", problem: { ...law, dim: 2 }, ...small }, list],
  ["solve", { task: "solve", matrix: file, rhs: [1, 2] }, file],
  ["regret", { task: "regret", losses: { kind: "table", file }, runs: 4 }, file],
  ["equilibrium", game, file],
  ["a sweep", { ...game, sweep: { seed: [1] } }, file],
])("%s shows a note once, in partial results too", async (_, spec, path) => {
  const partial: Promise<{ warnings: string[] }>[] = [];
  const result = await run(spec as never, { ...options, onProgress: (_, soFar) => soFar && partial.push(soFar()) });
  for (const shown of [result, ...(await Promise.all(partial))]) expect(notesIn(shown)).toEqual([note(path)]);
});

test("so do replay, a shard, a merge and parseMatrices", async () => {
  const shards = await Promise.all([1, 2].map((index) => runShard(game, { index, count: 2 }, options)));
  const parsed = await parseMatrices(Buffer.from("Seed,7,run\n4,1\n1,3\n"), file);
  for (const shown of [
    await replay({ problem, ...small } as never, 0, options),
    ...shards,
    await merge(shards),
    parsed,
  ])
    expect(notesIn(shown)).toEqual([note(file)]);
});

test("calls at the same time keep their notes apart", async () => {
  const plain = saved("plain.csv", "4,1\n1,3\n");
  const results = await Promise.all([file, plain].map((matrix) => solve({ matrix, rhs: [1, 2] })));
  expect(results.map(({ warnings }) => warnings)).toEqual([[note(file)], []]);
});

test("a later error says what was skipped", async () => {
  await expect(solve({ matrix: file, rhs: [1, 2, 3] })).rejects.toThrow(/^rhs: has 3 numbers.*line 1: "Seed,7,run"/);
});
