/** Places in a spec, such as `problem.rows` or `methods[0].margin`, and the sweeps that name them. */
import { type Draft, draftOf, entryOf, listOf, textOf } from "./job.js";

const keysOf = (path: string): string[] => path.match(/\w+/g) ?? [];

export function isWithin(path: string, outer: string): boolean {
  const keys = keysOf(path);
  return keysOf(outer).every((key, depth) => key === keys[depth]);
}

export function valueAt(spec: Draft, path: string): unknown {
  return keysOf(path).reduce<unknown>((within, key) => Object(within)[key], spec);
}

export function withValue(spec: Draft, path: string, value: unknown): Draft {
  function replaced(within: unknown, [key, ...rest]: string[]): unknown {
    if (key === undefined) return value;
    if (Array.isArray(within)) return within.map((item, at) => (at === Number(key) ? replaced(item, rest) : item));
    const object = typeof within === "string" ? entryOf(within) : draftOf(within);
    return { ...object, [key]: replaced(object[key], rest) };
  }
  return draftOf(replaced(spec, keysOf(path)));
}

/** A swept spec may leave out what is swept, so controls work on its first point. */
export function firstPoint(spec: Draft): Draft {
  return Object.entries(draftOf(spec.sweep)).reduce(
    (point, [path, values]) => withValue(point, path, listOf(values)[0]),
    spec,
  );
}

function overlaps(path: string, fields: string[]): boolean {
  return fields.some((field) => isWithin(path, field) || isWithin(field, path));
}

export function isSwept({ sweep }: Draft, fields: string[]): boolean {
  return Object.keys(draftOf(sweep)).some((path) => overlaps(path, fields));
}

/** Ends the sweep of these fields, and of any other that the edit has changed, so that the edit takes effect. */
export function withoutSweepOf(edited: Draft, fields: string[]): Draft {
  if (edited.sweep === undefined) return edited;
  const kept = Object.entries(draftOf(edited.sweep)).filter(
    ([path, values]) => !overlaps(path, fields) && textOf(valueAt(edited, path)) === textOf(listOf(values)[0]),
  );
  return { ...edited, sweep: kept.length > 0 ? Object.fromEntries(kept) : undefined };
}
