/** Compiles a broad list of jobs for AMD's GPUs, and fails if a kernel spills. See "Registers" in docs/gpu-kernels.md. */
import { spawnSync } from "node:child_process";
import { mkdir, rm, symlink } from "node:fs/promises";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { printTable } from "../../bench/suite.js";
import { BUNDLE } from "../bundle.js";
import { CASES } from "./jobs.js";

const USAGE = "Usage: npm run registers -- TOOL [group]... [--family NAME]... [--kernels]";
/** The tool runs `dist/cli.js` in its working folder. One process for many jobs saves most of the time. */
const FOLDER = "build/registers";
const STATISTICS = /^(\S+)-\w+ +VGPRs=(\d+) +Spilled VGPRs=(\d+) .*Scratch size=(\d+)/;
const MOST_REGISTERS = 128;
/** The status of `timeout`, under which the tool runs. */
const OUT_OF_TIME = 124;

interface Compiled {
  /** The first case that needed it. */
  index: number;
  label: string;
  registers: number;
  spilled: number;
  scratch: number;
}

function compileAll(tool: string, family: string, indices: number[], faults: string[]): Compiled[] {
  const kernels: Compiled[] = [];
  for (let left = indices; left.length > 0; ) {
    const { stdout, stderr, status, error } = spawnSync(tool, [family, left.join()], { cwd: FOLDER, encoding: "utf8" });
    if (error || !stdout.includes("began"))
      throw error ?? new Error(`The tool ended with status ${status}\n${stdout}${stderr}`);
    let index = Number.NaN;
    for (const line of stdout.split("\n")) {
      const [, label, ...numbers] = STATISTICS.exec(line) ?? [];
      const [registers, spilled, scratch] = numbers.map(Number);
      if (label) kernels.push({ index, label, registers, spilled, scratch });
      else if (line.startsWith("began")) index = Number(line.split(" ")[1]);
      else if (line.startsWith("failed")) faults.push(`${family}, ${CASES[index].name}: ${line}`);
    }
    if (Number.isNaN(index)) break;
    const deservesRetry = status === OUT_OF_TIME && index !== left[0];
    if (!deservesRetry) faults.push(`${family}, ${CASES[index].name}: the compiler stopped with status ${status}`);
    left = left.slice(left.indexOf(index) + (deservesRetry ? 0 : 1));
  }
  return kernels;
}

function worstOf(kernels: Compiled[]): string[] {
  const fields = ["registers", "spilled", "scratch"] as const;
  const largest = fields.map((field) => Math.max(0, ...kernels.map((kernel) => kernel[field])));
  return [...largest.map(String), kernels.find(({ registers }) => registers === largest[0])?.label ?? ""];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    family: { type: "string", multiple: true, default: ["navi21", "gfx1100", "renoir"] },
    kernels: { type: "boolean", default: false },
  },
});
const [tool, ...asked] = positionals;
const known = [...new Set(CASES.map(({ group }) => group))];
if (!tool || asked.some((group) => !known.includes(group))) throw new Error(`${USAGE}\nGroups: ${known.join(", ")}`);
const groups = known.filter((group) => asked.length === 0 || asked.includes(group));
const indices = [...CASES.keys()].filter((index) => groups.includes(CASES[index].group));

await rm(FOLDER, { recursive: true, force: true });
await mkdir(FOLDER, { recursive: true });
await symlink(resolve("node_modules"), `${FOLDER}/node_modules`);
const entry = { entryPoints: ["scripts/registers/compile.ts"], outfile: `${FOLDER}/dist/cli.js` };
await build({ ...BUNDLE, ...entry, platform: "node", packages: "external" });

const faults: string[] = [];
for (const family of values.family) {
  const kernels = compileAll(resolve(tool), family, indices, faults);
  for (const kernel of kernels) {
    const { index, label, registers, spilled, scratch } = kernel;
    const line = `${family}, ${CASES[index].name}: ${label} has ${registers} registers, ${spilled} spilled, ${scratch} bytes of scratch`;
    if (spilled + scratch > 0 || registers > MOST_REGISTERS) faults.push(line);
    else if (values.kernels) console.log(line);
  }
  const rows = groups.map((group) => {
    const own = kernels.filter(({ index }) => CASES[index].group === group);
    return [group, String(CASES.filter((one) => one.group === group).length), String(own.length), ...worstOf(own)];
  });
  printTable(family, ["group", "jobs", "compiled", "registers", "spilled", "scratch", "with most registers"], rows);
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
