/** What the exact theory, `fit` and `solve` cost, each beside a yardstick. */
import { type EstimateSpec, estimate, fit as fitMethod, type SolveSpec, solve } from "avgcase";
import { formatCount, formatFigure, formatRatio, median, printTable, type Settings, time, verdict } from "../suite.js";

const GAME = { kind: "bilinear", rows: 64, cols: 64 } as const;
const IID = { kind: "iid", dim: 64, center: 1, radius: 0.9 } as const;

function row(what: string, above: number[], below: number[], goal: number): string[] {
  const times = [above, below].map((seconds) => formatFigure(1000 * median(seconds))).join(" / ");
  return [what, times, formatRatio(above, below), `≤ ${goal}`, verdict(median(above) <= goal * median(below))];
}

async function exactRow({ repeats }: Settings): Promise<string[]> {
  const spec: EstimateSpec = { problem: GAME, methods: ["average-case"], steps: 100, engine: "dense", tails: "off" };
  const whole = await time(repeats, () => estimate(spec));
  let cols = 64;
  async function cold(more: Partial<EstimateSpec>, entries: "gaussian" | "uniform"): Promise<number[]> {
    const job = (): Promise<unknown> =>
      estimate({ ...spec, ...more, problem: { ...GAME, cols: ++cols, entries }, instances: 1 });
    // Many runs, since each takes milliseconds.
    return (await time(5 * repeats, job)).seconds;
  }
  const without = median(await cold({}, "uniform"));
  const added = median(await cold({ methods: ["finite-size"] }, "gaussian")) - without;
  return row("the exact law for 100 steps / 4,096 dense 64 × 64 games", [added], whole.seconds, 0.2);
}

async function fitRows({ repeats, quick }: Settings): Promise<string[][]> {
  const rows: string[][] = [];
  for (const problem of [GAME, IID, { ...IID, kind: "disk" } as const]) {
    const spec = { problem, steps: 30, instances: quick ? 256 : 16_384, tails: "off" } as const;
    const [fitting, estimating] = [
      await time(repeats, () => fitMethod(spec)),
      await time(repeats, () => estimate(spec)),
    ];
    rows.push(row(`fit / estimate: ${problem.kind}, d = 64, 30 steps`, fitting.seconds, estimating.seconds, 5));
  }
  return rows;
}

function laplacian(side: number): SolveSpec {
  const [indptr, indices, data]: number[][] = [[0], [], []];
  for (let i = 0; i < side * side; i++) {
    const neighbours = [i - side, i % side > 0 ? i - 1 : -1, i, (i + 1) % side > 0 ? i + 1 : -1, i + side];
    for (const j of neighbours.filter((at) => at >= 0 && at < side * side)) {
      indices.push(j);
      data.push(i === j ? 4 : -1);
    }
    indptr.push(indices.length);
  }
  return { matrix: { shape: [side * side, side * side], indptr, indices, data }, rhs: Array(side * side).fill(1) };
}

async function solveRows({ repeats, quick, jax }: Settings): Promise<string[][]> {
  const side = quick ? 40 : 448;
  // SciPy comes with JAX.
  const peer = await jax.get("cpu")?.<number[]>("solve.py", { side, repeats });
  const spec = laplacian(side);
  const before = process.memoryUsage().external;
  let held = 0;
  function onProgress(): void {
    held = Math.max(held, process.memoryUsage().external - before);
  }
  await solve(spec, { onProgress });
  const { seconds, result } = await time(repeats, () => solve(spec));
  console.log(`\nsolve held at most ${formatCount(held / (5 * side * side))} bytes of arrays for each non-zero.`);
  const each = seconds.map((whole) => whole / result.matvecs);
  return peer ? [row("solve / SciPy, for a matvec", each, peer, 1.5)] : [];
}

export async function ownSuite(settings: Settings): Promise<void> {
  printTable(
    `own: on the default back end; median (least–most) of ${settings.repeats} runs`,
    ["comparison", "ms", "ratio", "target", "met"],
    [await exactRow(settings), ...(await fitRows(settings)), ...(await solveRows(settings))],
  );
}
