/** Random rules against a direct run on the replayed matrix. */
import { replay } from "../../src/index.js";
import { assertClose, type Check, curveTolerance } from "./check.js";
import { randomRule } from "./random-rules.js";

const [COMMUTING, ALL] = [
  ["F", "F", "H"],
  ["F", "F1", "F2", "F1", "F2", "H"],
];

/** A problem, its engine and the calls of its rules. */
const CASES = [
  [{ kind: "bilinear", rows: 6, cols: 11 }, "dense", COMMUTING],
  [{ kind: "bilinear", rows: 9, cols: 5 }, "dense", ALL],
  [{ kind: "bilinear", rows: 20, cols: 20 }, "reduced", ALL],
  [{ kind: "least-squares", samples: 14, features: 9 }, "dense", COMMUTING],
  [{ kind: "disk", dim: 10, center: 2, radius: 1 }, "dense", COMMUTING],
  [{ kind: "iid", dim: 10, center: 2, radius: 1 }, "reduced", COMMUTING],
];

export const ruleChecks = CASES.map(
  ([problem, engine, operators], index): Check => ({
    name: `random rules follow a direct run on a replayed ${engine} instance: ${Object.values(problem).join(" ")}`,
    async run(options) {
      // Each rule of another size is another shader to compile.
      const count = { reference: 60, cpu: 60, webgpu: 5 }[options.backend];
      const rules = Array.from({ length: count }, (_, k) => randomRule(100 * index + k, operators));
      const methods = [...rules.map(({ method }) => method), "anchored-extragradient"];
      const result = await replay({ problem, methods, steps: 9, instances: 8, seed: 5, engine }, 3, options);
      const L = 1 / (8 * result.spec.methods.at(-1).step);
      for (const [k, { method, curve }] of rules.entries()) {
        const direct = curve(result, L);
        for (const [t, expected] of direct.entries()) {
          // Rounding is relative to the vectors that a step combines, which may be far longer than its result.
          const scale = Math.sqrt(Math.max(...direct.slice(0, t + 1)) / expected);
          const tolerance =
            scale * (curveTolerance(options, t) + result.start.length * curveTolerance({ backend: "reference" }, t));
          assertClose(result.methods[k].dist2[t], expected, tolerance, `step ${t} of ${JSON.stringify(method)}`);
        }
      }
    },
  }),
);
