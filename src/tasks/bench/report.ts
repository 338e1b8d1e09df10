/** What a bench found, in words and tables. */
import { formatCount, formatNumber } from "../../base/format.js";
import { asNote, asVerdict, forTerminal, type Part, paragraphsOf, type Table } from "../presentation/parts.js";
import { counted, paragraphs, wrap } from "../presentation/text.js";
import { STEPS } from "./jobs.js";
import type { BackendBench, Bench, Checked, Timed } from "./measure.js";

const [FAILED, UNREACHED] = ["FAILED", "no time"];

export function failuresOf({ backends }: Bench): string[] {
  return backends.flatMap(({ backend, checks, jobs }) =>
    [...checks, ...jobs].flatMap((cell) => (cell.error ? [`${backend}, ${nameOf(cell)}: ${cell.error}`] : [])),
  );
}

export function benchTable(bench: Bench, runtime: string, width: number): string {
  const devices = bench.backends.map(({ backend, available, device }) =>
    wrap(`${backend}: ${available ? "" : "missing, since "}${device.replace(/\s+/g, " ")}`, width, "  "),
  );
  const heading = [`avgcase ${bench.version} on ${runtime}`, ...devices].join("\n");
  return paragraphs(heading, ...paragraphsOf(benchParts(bench), width));
}

export function benchParts(bench: Bench): Part[] {
  const present = bench.backends.filter(({ available }) => available);
  if (present.length === 0) return [];
  const tables = [checkTable(present), jobTable(present)];
  const isCut = tables.some(({ rows }) => rows.flat().includes(UNREACHED));
  return [
    ...tables,
    asVerdict(verdict(bench)),
    asNote(
      `Each job is Gaussian games for ${STEPS} steps, from the seed to means and quantiles. start: the seconds of its first run, which compiles.`,
    ),
    forTerminal(isCut ? `${UNREACHED}: a larger --seconds would reach it.` : ""),
    ...failuresOf(bench).map(
      (failure): Part => ({ role: "note", text: `Failed: ${failure.replace(/\s+/g, " ")}`, indent: "  " }),
    ),
  ];
}

function verdict(bench: Bench): string {
  const isSoftware = bench.backends.some(({ available, device }) => available && device.endsWith("(software)"));
  return [outcome(bench), isSoftware && "A software adapter's speed is no GPU's."].filter(Boolean).join(" ");
}

function outcome(bench: Bench): string {
  const failures = failuresOf(bench).length;
  if (failures > 0) return `${counted(failures, "job")} failed, so do not rely on this machine's figures.`;
  const [cpu, gpu] = ["cpu", "webgpu"].map((name) => bench.backends.find(({ backend }) => backend === name));
  if (gpu && !gpu.available) return "There is no GPU to time here, so jobs run on the CPU.";
  const ratios = (gpu?.jobs ?? []).flatMap((job, row) => rateOf(job) / rateOf(cpu?.jobs[row]) || []);
  if (ratios.length === 0) return "";
  const [least, most] = [Math.min, Math.max].map((pick) => Number(pick(...ratios).toPrecision(2)));
  const span = least === most ? least : `${least} to ${most}`;
  return `WebGPU runs ${span} times as fast as the CPU, on the ${counted(ratios.length, "job")} that both finished.`;
}

/** NaN for a job that was not timed. */
function rateOf({ instances = Number.NaN, seconds = 1 }: Partial<Timed> = {}): number {
  return instances / seconds;
}

function checkTable(backends: BackendBench[]): Table {
  const shown = ({ difference, error }: Checked): string =>
    [difference === undefined ? "" : formatNumber(difference, 2), error ? FAILED : ""].join(" ").trim() || UNREACHED;
  return {
    caption: "",
    head: ["difference from the reference", "allowed", ...backends.map(({ backend }) => backend)],
    rows: backends[0].checks.map(({ name, tolerance }, row) => [
      name,
      formatNumber(tolerance, 2),
      ...backends.map(({ checks }) => shown(checks[row])),
    ]),
  };
}

function jobTable(backends: BackendBench[]): Table {
  function shown({ instances, seconds, firstSeconds, error }: Timed): string[] {
    const start = firstSeconds?.toFixed(2) ?? "";
    if (instances === undefined || seconds === undefined) return [error ? FAILED : UNREACHED, start];
    return [formatCount(Number((instances / seconds).toPrecision(instances < seconds * 100 ? 2 : 3))), start];
  }
  return {
    caption: "",
    head: ["instances a second", ...backends.flatMap(({ backend }) => [backend, "start"])],
    rows: backends[0].jobs.map((job, row) => [nameOf(job), ...backends.flatMap(({ jobs }) => shown(jobs[row]))]),
  };
}

function nameOf(cell: Checked | Timed): string {
  return "name" in cell
    ? cell.name
    : `${cell.engine}, d = ${formatCount(cell.size)}, ${counted(cell.methods, "method")}`;
}
