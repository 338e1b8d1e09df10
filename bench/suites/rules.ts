/** What a rule that fits no table costs beside a momentum method, and how long `tune` takes. */
import { type EstimateSpec, estimate, type MethodSpec, type TuneSpec, tune } from "../../src/index.js";
import { formatRatio, formatSeconds, median, printTable, type Settings, time, verdict } from "../suite.js";

const GAME = { kind: "bilinear", rows: 64, cols: 128 } as const;
const PROBLEMS: EstimateSpec["problem"][] = [
  GAME,
  { kind: "least-squares", samples: 128, features: 64 },
  { kind: "disk", dim: 128, center: 2, radius: 1 },
  { kind: "iid", dim: 64, center: 2, radius: 1 },
];
const MOMENTUM = { name: "momentum", on: "operator", step: "1/(20*L)", momentum: 0.1 } as const;
/** Each with the evaluations of a step. The second and the third carry three vectors. */
const RULES: [string, MethodSpec, number][] = [
  ["anchored-extragradient", "anchored-extragradient", 2],
  ["complex-momentum", "complex-momentum", 1],
  ["averaged momentum", { ...MOMENTUM, average: true }, 1],
  ["alternating", { name: "alternating", momentum: -0.3 }, 1],
];
const EVALUATIONS = 100;
const INSTANCES = { cpu: 32_768, gpu: 262_144, software: 256 };

const POLYAK: TuneSpec = { problem: GAME, method: "polyak", over: { step: [0, 2], momentum: [0, 1] } };

export async function rulesSuite({ quick, repeats, scale, targets }: Settings): Promise<void> {
  const [costs, tunings]: string[][][] = [[], []];
  for (const { backend, hardware, label } of targets) {
    const instances = quick ? 128 : INSTANCES[hardware] * scale;
    for (const problem of PROBLEMS) {
      async function secondsOf(method: MethodSpec, steps: number): Promise<number[]> {
        const spec = { problem, methods: [method], steps, instances, tails: "off" as const };
        return (await time(repeats, () => estimate(spec, { backend, audit: false }))).seconds;
      }
      const table = await secondsOf(MOMENTUM, EVALUATIONS);
      for (const [name, method, each] of RULES) {
        if (name === "alternating" && problem !== GAME) continue;
        const seconds = await secondsOf(method, EVALUATIONS / each);
        const times = [formatSeconds(table), formatSeconds(seconds), formatRatio(seconds, table)];
        costs.push([label, problem.kind, name, ...times, verdict(median(seconds) <= 2 * median(table))]);
      }
    }
    for (const statistic of hardware === "software" || quick ? (["mean"] as const) : (["mean", "median"] as const)) {
      const spec = { ...POLYAK, statistic, ...(quick && { steps: 5, instances }) };
      const { setup, seconds } = await time(repeats, () => tune(spec, { backend }));
      tunings.push([label, statistic, (setup + median(seconds)).toFixed(3), formatSeconds(seconds)]);
    }
  }
  const header = ["back end", "problem", "rule", "momentum, s", "rule, s", "ratio", "at most 2"];
  printTable(`Rules, for ${EVALUATIONS} evaluations`, header, costs);
  printTable(
    "Tuning Polyak's two parameters on a 64 × 128 game",
    ["back end", "statistic", "first call, s", "later, s"],
    tunings,
  );
}
