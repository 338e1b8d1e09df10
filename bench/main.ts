/** Runs the named suites, or all of them. `docs/performance.md` describes the method. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { describeMachine, findTargets } from "./machine.js";
import { findJax } from "./python.js";
import type { Library, Suite } from "./suite.js";
import { auditSuite } from "./suites/audit.js";
import { checkpointSuite } from "./suites/checkpoint.js";
import { estimateSuite } from "./suites/estimate.js";
import { gamesSuite } from "./suites/games.js";
import { hostSuite } from "./suites/host.js";
import { jaxJsSuite } from "./suites/jax-js.js";
import { measureInChild, memorySuite } from "./suites/memory.js";
import { equilibriumSuite, regretSuite } from "./suites/online.js";
import { ownSuite } from "./suites/own.js";
import { queueSuite } from "./suites/queue.js";
import { rulesSuite } from "./suites/rules.js";
import { scalingSuite } from "./suites/scaling.js";
import { stochasticSuite } from "./suites/stochastic.js";
import { stoppingSuite } from "./suites/stopping.js";
import { tailsSuite } from "./suites/tails.js";

const SUITES = new Map<string, Suite>([
  ["estimate", estimateSuite],
  ["jax-js", jaxJsSuite],
  ["host", hostSuite],
  ["scaling", scalingSuite],
  ["tails", tailsSuite],
  ["rules", rulesSuite],
  ["audit", auditSuite],
  ["stochastic", stochasticSuite],
  ["own", ownSuite],
  ["regret", regretSuite],
  ["equilibrium", equilibriumSuite],
  ["games", gamesSuite],
  ["checkpoint", checkpointSuite],
  ["memory", memorySuite],
  ["stopping", stoppingSuite],
  ["queue", queueSuite],
]);

const USAGE = `Usage: npm run bench -- [suite]... [options]

Suites: ${[...SUITES.keys()].join(", ")} (by default all)

  --quick       small jobs, once each: shows that the suites run, and measures nothing
  --repeats N   timed runs of each job (3)
  --scale N     multiplies the instances of the timed jobs, for hardware that is much faster (1)
  --release DIR times an earlier build beside this one: its dist folder, placed where its imports resolve
  --backend B   keeps to one back end, cpu or webgpu, in the suites that have rows for each
  --software    includes WebGPU on a software adapter, whose times are no GPU's`;

function positiveInteger(flag: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${flag}: expected a whole number above 0, got ${text}`);
  return Number(text);
}

function loadRelease(folder: string): Promise<Library> {
  const entry = resolve(folder, "node/index.js");
  if (!existsSync(entry)) throw new Error(`--release: expected a build's dist folder, but there is no ${entry}`);
  return import(pathToFileURL(entry).href);
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      quick: { type: "boolean", default: false },
      software: { type: "boolean", default: false },
      repeats: { type: "string" },
      scale: { type: "string", default: "1" },
      release: { type: "string" },
      backend: { type: "string" },
      help: { type: "boolean" },
      "memory-child": { type: "string" },
    },
  });
  if (values.help) return console.log(USAGE);
  if (values["memory-child"]) return measureInChild(values["memory-child"]);

  const suites = (positionals.length > 0 ? positionals : [...SUITES.keys()]).map((name) => {
    const suite = SUITES.get(name);
    if (!suite) throw new Error(`There is no suite "${name}".\n\n${USAGE}`);
    return suite;
  });
  const { quick } = values;
  const repeats = positiveInteger("repeats", values.repeats ?? (quick ? "1" : "3"));
  const scale = positiveInteger("scale", values.scale);
  const release = values.release === undefined ? undefined : await loadRelease(values.release);
  console.log(describeMachine());
  const targets = (await findTargets(values.software)).filter(({ backend }) => backend === (values.backend ?? backend));
  if (targets.length === 0) throw new Error(`--backend: there is no ${values.backend} to time here`);
  const jax = await findJax(targets);
  if (quick) console.log("Quick run: these figures measure nothing.");
  for (const suite of suites) await suite({ quick, repeats, scale, targets, jax, release });
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
