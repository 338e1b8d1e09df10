/** The search runs on the unit cube. This turns its points into methods. */

import { InputError } from "../../base/errors.js";
import { formatList } from "../../base/format.js";
import type { MethodObject } from "../../math/linear/methods/index.js";
import { numericParameters } from "../../math/linear/methods/index.js";
import type { CheckedTuneSpec } from "./spec.js";

export type Ranges = CheckedTuneSpec["over"];
type Interval = Ranges[string];

/** Across two decades or more, equal ratios count as equal distances. */
export function isLogarithmic([low, high]: Interval): boolean {
  return low > 0 && high >= 100 * low;
}

export function valueAlong([low, high]: Interval, share: number): number {
  const value = isLogarithmic([low, high]) ? low ** (1 - share) * high ** share : low + share * (high - low);
  return Math.min(high, Math.max(low, value));
}

export function shareOf([low, high]: Interval, value: number): number {
  return isLogarithmic([low, high])
    ? (Math.log(value) - Math.log(low)) / (Math.log(high) - Math.log(low))
    : (value - low) / (high - low);
}

export function methodAt(method: MethodObject, over: Ranges, point: number[]): MethodObject {
  const values = Object.entries(over).map(([name, range], k): [string, number] => [name, valueAlong(range, point[k])]);
  if (method.name !== "rule") return { ...method, ...Object.fromEntries(values) };
  const [starts, parameters] = [true, false].map((isStart) =>
    Object.fromEntries(values.filter(([name]) => (typeof method.start?.[name] === "number") === isStart)),
  );
  return {
    ...method,
    parameters: { ...method.parameters, ...parameters },
    ...(method.start && { start: { ...method.start, ...starts } }),
  };
}

/** Where the method would be without tuning, if that is within the ranges. */
export function pointOf(filled: MethodObject, over: Ranges): number[] | undefined {
  const values: Record<string, unknown> = filled.name === "rule" ? { ...filled.start, ...filled.parameters } : filled;
  const point = Object.entries(over).map(([name, range]) =>
    typeof values[name] === "number" ? shareOf(range, values[name]) : Number.NaN,
  );
  return point.every((share) => share >= 0 && share <= 1) ? point : undefined;
}

/** A name that changes nothing would be "tuned" to any value. */
export function refuseIdleNames(method: MethodObject, over: Ranges): void {
  const known = method.name === "rule" ? namesIn(method) : numericParameters(method);
  const idle = Object.keys(over).find((name) => !known.includes(name));
  if (idle === undefined) return;
  const others = known.length > 0 ? `; it has ${formatList(known)}` : " to tune";
  throw new InputError(
    `over.${idle}`,
    method.name === "rule" ? `the rule does not use ${idle}` : `${method.name} has no such parameter${others}`,
  );
}

function namesIn({ parameters = {}, start = {}, update, output }: MethodObject & { name: "rule" }): string[] {
  const texts = [update, output, ...Object.values(start), ...Object.values(parameters)]
    .flat()
    .filter((text) => typeof text === "string");
  return texts.join(" ").match(/[\p{L}_][\p{L}\d_]*/gu) ?? [];
}
