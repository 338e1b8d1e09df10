/** What `avgcase bench` prints. */
import { formatCount, formatNumber } from "../../base/format.js";
import { columns, counted, paragraphs, wrap } from "../presentation/text.js";
import { STEPS } from "./jobs.js";
import type { BackendBench, Bench, Checked, Timed } from "./measure.js";

const [FAILED, UNREACHED] = ["FAILED", "no time"];

export function failuresOf({ backends }: Bench): string[] {
  return backends.flatMap(({ backend, checks, jobs }) =>
    [...checks, ...jobs].flatMap((cell) => (cell.error ? [`${backend}, ${nameOf(cell)}: ${cell.error}`] : [])),
  );
}

export function benchTable(bench: Bench, runtime: string, width: number): string {
  const { version, backends } = bench;
  const present = backends.filter(({ available }) => available);
  const devices = backends.map(({ backend, available, device }) =>
    wrap(`${backend}: ${available ? "" : "missing, since "}${device.replace(/\s+/g, " ")}`, width, "  "),
  );
  const heading = [`avgcase ${version} on ${runtime}`, ...devices].join("\n");
  if (present.length === 0) return paragraphs(heading);
  const tables = [checkTable(present), jobTable(present)];
  const notes = [
    `Each job is Gaussian games for ${STEPS} steps, from the seed to means and quantiles. start: the seconds of its first run, which compiles.`,
    present.some(({ device }) => device.endsWith("(software)")) ? "A software adapter's speed is no GPU's." : "",
    tables.some((table) => table.includes(UNREACHED)) ? `${UNREACHED}: a larger --seconds would reach it.` : "",
  ];
  return paragraphs(
    heading,
    ...tables,
    wrap(notes.filter(Boolean).join(" "), width),
    ...failuresOf(bench).map((failure) => wrap(`Failed: ${failure.replace(/\s+/g, " ")}`, width, "  ")),
  );
}

function checkTable(backends: BackendBench[]): string {
  const shown = ({ difference, error }: Checked): string =>
    [difference === undefined ? "" : formatNumber(difference, 2), error ? FAILED : ""].join(" ").trim() || UNREACHED;
  return columns([
    ["difference from the reference", "allowed", ...backends.map(({ backend }) => backend)],
    ...backends[0].checks.map(({ name, tolerance }, row) => [
      name,
      formatNumber(tolerance, 2),
      ...backends.map(({ checks }) => shown(checks[row])),
    ]),
  ]);
}

function jobTable(backends: BackendBench[]): string {
  function shown({ instances, seconds, firstSeconds, error }: Timed): string[] {
    const start = firstSeconds?.toFixed(2) ?? "";
    if (instances === undefined || seconds === undefined) return [error ? FAILED : UNREACHED, start];
    return [formatCount(Number((instances / seconds).toPrecision(instances < seconds * 100 ? 2 : 3))), start];
  }
  return columns([
    ["instances a second", ...backends.flatMap(({ backend }) => [backend, "start"])],
    ...backends[0].jobs.map((job, row) => [nameOf(job), ...backends.flatMap(({ jobs }) => shown(jobs[row]))]),
  ]);
}

function nameOf(cell: Checked | Timed): string {
  return "name" in cell
    ? cell.name
    : `${cell.engine}, d = ${formatCount(cell.size)}, ${counted(cell.methods, "method")}`;
}
