/** What planted instances add to a run at the defaults, and the errors that they leave. */
import { type EstimateResult, type EstimateSpec, estimate } from "avgcase";
import { formatCount, formatRatio, formatSeconds, printTable, type Settings, time } from "../suite.js";

const JOBS: [string, EstimateSpec["problem"]][] = [
  ["Gaussian 64 × 128", { kind: "bilinear", rows: 64, cols: 128 }],
  ["Gaussian 1,024 × 1,024", { kind: "bilinear", rows: 1024, cols: 1024 }],
  ["Gaussian 1,024 × 2,048", { kind: "bilinear", rows: 1024, cols: 2048 }],
  ["least squares, 2,048 × 1,024", { kind: "least-squares", samples: 2048, features: 1024 }],
  ["Rademacher 64 × 128", { kind: "bilinear", rows: 64, cols: 128, entries: "rademacher" }],
  ["iid, d = 64", { kind: "iid", dim: 64, center: 1, radius: 0.9 }],
];

function largestError({ methods }: EstimateResult): number {
  const errors = methods.flatMap(({ dist2 }) => dist2.mean.map((mean, t) => (dist2.stderr[t] ?? 0) / (mean || 1)));
  return Math.max(...errors);
}

export async function tailsSuite({ quick, repeats, scale, targets }: Settings): Promise<void> {
  for (const { label, backend } of targets) {
    const rows: string[][] = [];
    for (const [name, problem] of quick ? JOBS.slice(0, 1) : JOBS) {
      const spec = { problem, instances: quick ? 64 : 4096 * scale };
      const plain = await time(repeats, () => estimate({ ...spec, tails: "off" }, { backend }));
      const { seconds, result } = await time(repeats, () => estimate(spec, { backend }));
      rows.push([
        name,
        formatCount(result.run.tails),
        formatSeconds(seconds),
        formatRatio(seconds, plain.seconds),
        `${(100 * largestError(result)).toFixed(1)} %`,
      ]);
    }
    printTable(
      `tails: the default methods for 50 steps on ${label}; median (least–most) of ${repeats} runs`,
      ["problem", "planted", "seconds", 'over tails: "off"', "largest error of E dist²"],
      rows,
    );
  }
}
