/** The words that several pictures share. */
import { formatCount, formatList } from "../../base/format.js";
import type { Result } from "../../runtime/result.js";
import { problemLine } from "./report.js";
import { counted } from "./text.js";

export const STATISTIC_NAMES = {
  median: "median",
  mean: "mean",
  q05: "5 % quantile",
  q95: "95 % quantile",
  max: "maximum",
};

export const BAND = { label: "5–95 % band", swatch: "band" } as const;

const MOST_NAMED = 4;

/** Such as "bilinear", "rows 64" and "cols 128". */
export function problemParts({ kind, ...fields }: { kind: string }): string[] {
  const part = ([name, value]: [string, unknown]): string => problemLine({ kind: "", [name]: value }).slice(2, -1);
  return [kind, ...Object.entries(fields).map(part).filter(Boolean)];
}

export function sampleSize({ run }: Result<object>, noun: string): string {
  return `${counted(run.instances, noun)}${run.partial ? " so far" : ""}`;
}

/** A note that lists its subjects, or none if there are none. */
export function noteOn(lead: string, subjects: string[]): string[] {
  if (subjects.length === 0) return [];
  const rest = subjects.length - MOST_NAMED;
  return [
    `${lead}: ${formatList(rest > 1 ? [...subjects.slice(0, MOST_NAMED), `${formatCount(rest)} others`] : subjects)}.`,
  ];
}
