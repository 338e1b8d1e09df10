/** The specs that a `sweep` stands for: one for every combination of its values. */
import * as z from "zod";
import { InputError } from "../../base/errors.js";
import { formatCount, formatValue } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import { check } from "../../base/spec/check.js";

/** For each path in the spec, such as `problem.rows` or `methods[0].margin`, its values. */
export type Sweep = Record<string, readonly unknown[]>;

export interface Point {
  at: Record<string, unknown>;
  spec: object;
}

export const sweepSchema = z.record(z.string(), z.array(z.unknown()).min(1));

const PATH = /^[A-Za-z]\w*(\.\w+|\[\d+\]){0,7}$/;
/** The same at every point. */
const FIXED = ["format", "task", "sweep", "plot"];

/** The last path changes fastest. */
export function pointsOf({ sweep, ...base }: { sweep: unknown }): Point[] {
  const axes = Object.entries(check(z.object({ sweep: sweepSchema }), { sweep }).sweep);
  if (axes.length === 0) throw new InputError("sweep", 'is empty; expected paths and values, as in { "seed": [1, 2] }');
  const count = axes.reduce((product, [, values]) => product * values.length, 1);
  if (count > LIMITS.sweepPoints)
    throw new InputError("sweep", `may have ${formatCount(LIMITS.sweepPoints)} points, got ${formatCount(count)}`);
  let points: Point[] = [{ at: {}, spec: base }];
  for (const [path, values] of axes) {
    const keys = path.match(/\w+/g) ?? [];
    if (!PATH.test(path) || FIXED.includes(keys[0] ?? ""))
      throw new InputError(
        "sweep",
        `expected a path such as problem.rows or methods[0].margin, got ${formatValue(path)}`,
      );
    points = points.flatMap(({ at, spec }) =>
      values.map((value) => ({ at: { ...at, [path]: value }, spec: replaced(spec, keys, value, path) as object })),
    );
  }
  return points;
}

function replaced(within: unknown, [key, ...rest]: string[], value: unknown, path: string): unknown {
  if (key === undefined) return value;
  if (/^\d+$/.test(key)) {
    if (!Array.isArray(within) || Number(key) >= within.length)
      throw new InputError("sweep", `${path} names item ${key} of a list, and the spec gives no such item`);
    return within.with(Number(key), replaced(within[Number(key)], rest, value, path));
  }
  // A method or a learner may be just its name.
  const object = typeof within === "string" ? { name: within } : (within ?? {});
  if (typeof object !== "object" || Array.isArray(object))
    throw new InputError("sweep", `${path} looks for ${key} in ${formatValue(within)}`);
  const old = Object.hasOwn(object, key) ? Reflect.get(object, key) : undefined;
  return { ...object, [key]: replaced(old, rest, value, path) };
}

export function describePoint(at: Point["at"]): string {
  return Object.entries(at)
    .map(([path, value]) => `${path} = ${valueText(value)}`)
    .join(", ");
}

/** A swept value, as a cell or a title. */
export function valueText(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
