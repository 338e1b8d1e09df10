/** What a suite is given, and the timing and printing that suites share. */
import type * as avgcase from "avgcase";
import type { Target } from "./machine.js";
import type { Jax } from "./python.js";

export type Library = Pick<typeof avgcase, "estimate" | "dispose">;

export interface Settings {
  quick: boolean;
  repeats: number;
  scale: number;
  targets: Target[];
  /** JAX for each kind of hardware on which it runs here. */
  jax: Map<Target["hardware"], Jax>;
  /** An earlier build, to time beside this one. */
  release?: Library;
}

export type Suite = (settings: Settings) => Promise<void>;

export interface Timing {
  /** Compilation and start-up, which `seconds` leaves out. */
  setup: number;
  seconds: number[];
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function timeOnce<Result>(job: () => Promise<Result>): Promise<{ seconds: number; result: Result }> {
  const began = performance.now();
  const result = await job();
  return { seconds: (performance.now() - began) / 1000, result };
}

/** Runs a job once to warm it up, then `repeats` times. Its set-up is what the first run takes beyond the median. */
export async function time<Result>(repeats: number, job: () => Promise<Result>): Promise<Timing & { result: Result }> {
  const { seconds: first, result } = await timeOnce(job);
  const seconds: number[] = [];
  while (seconds.length < repeats) seconds.push((await timeOnce(job)).seconds);
  return { setup: Math.max(0, first - median(seconds)), seconds, result };
}

export function formatSeconds(seconds: number[]): string {
  const [middle, least, most] = [median(seconds), Math.min(...seconds), Math.max(...seconds)].map((s) => s.toFixed(3));
  return `${middle} (${least}–${most})`;
}

/** One time over another. The ends set the extreme runs of the two against each other. */
export function formatRatio(above: number[], below: number[]): string {
  const [middle, least, most] = [
    median(above) / median(below),
    Math.min(...above) / Math.max(...below),
    Math.max(...above) / Math.min(...below),
  ].map(formatFigure);
  return `${middle} (${least}–${most})`;
}

export function formatFigure(figure: number): string {
  return figure.toLocaleString("en-US", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
}

export function verdict(met: boolean): string {
  return met ? "yes" : "NO";
}

export function formatCount(count: number): string {
  return Math.round(count).toLocaleString("en-US");
}

/** Prints Markdown, so that a table can go into the docs as it is. */
export function printTable(title: string, header: string[], rows: string[][]): void {
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column].length)));
  const lines = [header, widths.map((width) => "-".repeat(width)), ...rows].map(
    (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`,
  );
  console.log(["", title, "", ...lines].join("\n"));
}
