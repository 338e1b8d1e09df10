/** A rule's parts as text. Parameters, first values and ranges are lines of `name = value`. */
import { parseRanges } from "avgcase";
import { type Draft, draftOf, failureOf, textOf } from "../job.js";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** The most parameters that `tune` varies at once. */
const MOST_TUNED = 4;

/** Empty lines and comments are left out. */
function valuesIn(text: string, parse: (text: string) => unknown): Draft | undefined {
  const values = new Map<string, unknown>();
  for (const [at, line] of text.split("\n").entries()) {
    for (const assignment of line
      .replace(/#.*/, "")
      .split(/;|,(?=\s*[^\s,=()[\]]+\s*=)/)
      .filter((each) => each.trim())) {
      const [, name, value] = /^\s*([^\s=]+)\s*=\s*(\S.*?)[\s,]*$/.exec(assignment) ?? [];
      try {
        if (!name) throw new Error("expected name = value");
        if (values.has(name)) throw new Error(`${name} is given twice`);
        values.set(name, parse(value));
      } catch (error) {
        throw new Error(`line ${at + 1}: ${failureOf(error).reason}`);
      }
    }
  }
  return values.size > 0 ? Object.fromEntries(values) : undefined;
}

function linesOf(values: unknown, shown: (value: unknown) => string): string {
  return Object.entries(draftOf(values))
    .map(([name, value]) => `${name} = ${shown(value)}`)
    .join("\n");
}

function numbersIn(text: string): number[] {
  const items = text.split(",").map((item) => item.trim());
  if (!items.every((item) => NUMBER.test(item))) throw new Error("expected numbers with commas between them");
  return items.map(Number);
}

export interface Notation {
  read(text: string): unknown;
  write(values: unknown): string;
}

/** Errors count the assignments of a single line as lines, so each gets one. */
export const UPDATE: Notation = {
  read: (lines) => lines.split("\n"),
  write: (update) =>
    (typeof update === "string" && !update.includes("\n") ? update.split(/; */) : [update].flat())
      .map(textOf)
      .join("\n"),
};

/** A number, a formula, `[0.5, 0.6]` for one value to each step, or `cycle [0.5, 0.6]`. */
export const PARAMETERS: Notation = {
  read: (lines) =>
    valuesIn(lines, (text) => {
      const [, cycle, list] = /^(cycle)?\s*\[(.*?)\]?$/.exec(text) ?? [];
      if (list !== undefined) return cycle ? { cycle: numbersIn(list) } : numbersIn(list);
      return NUMBER.test(text) ? Number(text) : text;
    }),
  write: (values) =>
    linesOf(values, (value) => (draftOf(value).cycle ? `cycle ${textOf(draftOf(value).cycle)}` : textOf(value))),
};

/** A number is a scalar, but a plain 0 is the zero vector, so the scalar is written 0.0. */
export const FIRST_VALUES: Notation = {
  read: (lines) =>
    valuesIn(lines, (text) => (NUMBER.test(text) && text !== "0" ? Number(text) : text.replaceAll('"', ""))),
  write: (values) => linesOf(values, (value) => (value === 0 ? "0.0" : textOf(value))),
};

export function rangesIn(lines: string): Draft | undefined {
  return valuesIn(lines, (text) => {
    const [range, ...more] = parseRanges(text);
    if (more.length > 0) throw new Error("expected one range, as in 0:2");
    return range;
  });
}

/** For the parameters that are numbers: a momentum is tried up to 1, and any other up to four times its value. */
export function usualRanges(parameters: unknown): string {
  const numbers = Object.entries(draftOf(parameters)).filter(([, value]) => typeof value === "number");
  const ranges = numbers.slice(0, MOST_TUNED).map(([name, given]) => {
    const value = Number(given);
    const far =
      /^(momentum|beta|β)/.test(name) && Math.abs(value) <= 1 ? Math.sign(value) : Number((4 * value).toPrecision(1));
    return `${name} = ${far === 0 ? "-1:1" : far < 0 ? `${far}:0` : `0:${far}`}`;
  });
  return ranges.join(", ");
}
