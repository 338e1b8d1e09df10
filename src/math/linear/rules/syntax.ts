/** Cuts a rule's text into assignments, each of which knows where it was written. */

import { InputError } from "../../../base/errors.js";
import { formatCount, formatValue } from "../../../base/format.js";
import { LIMITS } from "../../../base/limits.js";
import type { Calling } from "../../expression/parse.js";
import { parseWithCalls } from "../../expression/parse.js";
import type { Rule } from "./rule.js";

export const OPERATORS = ["F", "H", "F1", "F2"] as const;
export type Operator = (typeof OPERATORS)[number];

/** Beside those of any formula. */
export const SCALAR_FUNCTIONS: Record<string, (a: number) => number> = {
  valuation: (a) => (Number.isInteger(a) && a > 0 && a < 2 ** 31 ? Math.log2(a & -a) : Number.NaN),
};
const SCALAR_CALLS = Object.keys(SCALAR_FUNCTIONS);
const CALLS = [...OPERATORS, ...SCALAR_CALLS];

/** The scalars that every formula may use. */
export const GIVEN = ["t", "T", "L", "mu"];

const MEANINGS = new Map([
  ["t", "the step"],
  ["T", "the number of steps"],
  ["L", "the largest modulus of an eigenvalue"],
  ["mu", "the least modulus of an eigenvalue"],
  ["x0", "the start"],
  ...[...CALLS, "mod"].map((name): [string, string] => [name, "a function"]),
]);

const NAME = /^[a-z_α-ορ-ω][\wα-ορ-ω]*$/iu;
const ASSIGNMENT = /^([^=←]*?)\s*(?:([-+])=|:?=|←)(.*)$/s;

/** For messages. */
export interface Place {
  field: string;
  line?: number;
  text: string;
}

export function refuse({ field, line, text }: Place, reason: string): never {
  throw new InputError(field, line ? `line ${line}, ${formatValue(text)}: ${reason}` : reason);
}

export interface Assignment {
  name: string;
  formula: Calling;
  place: Place;
}

export interface ParsedRule {
  /** Of vectors. */
  start: Assignment[];
  scalars: Map<string, number>;
  update: Assignment[];
  output: Assignment;
}

export function checkName(name: string, place: Place): void {
  if (!NAME.test(name)) refuse(place, `expected a name such as y or x_old, got ${formatValue(name)}`);
  if (MEANINGS.has(name)) refuse(place, `${name} is ${MEANINGS.get(name)}, and cannot be set; choose another name`);
}

export function parseCoefficient(text: string, parameters: string[], field: string): Calling {
  return parseWithCalls(text, [...GIVEN, ...parameters], SCALAR_CALLS, field);
}

export function parseRule({ start = {}, update, output = "x" }: Rule, parameters: string[], field: string): ParsedRule {
  const lines = linesOf(update, `${field}.update`).map((place) => {
    const [, name, sign, text] =
      ASSIGNMENT.exec(place.text) ?? refuse(place, "expected an assignment, as in x = x - F(x)/L");
    return { name, text: sign ? `${name} ${sign} (${text})` : text.trim(), place };
  });
  const firsts = Object.entries(start).map(([name, value]) => ({
    name,
    value,
    text: String(value),
    place: { field: `${field}.start.${name}`, text: "" },
  }));
  for (const { name, place } of [...firsts, ...lines]) {
    checkName(name, place);
    if (parameters.includes(name)) refuse(place, `${name} is a parameter, and cannot be set; choose another name`);
  }
  const fixed = firsts.find(({ name, text }) => name === "x" && text.trim() !== "x0");
  if (fixed) refuse(fixed.place, "x always begins at x0");

  const names = [...new Set(["x", "x0", ...[...firsts, ...lines].map(({ name }) => name), ...parameters, ...GIVEN])];
  function parsed({ name, text, place }: { name: string; text: string; place: Place }): Assignment {
    try {
      return { name, formula: parseWithCalls(text, names, CALLS, place.field), place };
    } catch (error) {
      throw error instanceof InputError && place.line
        ? new InputError(place.field, `line ${place.line}: ${error.reason}`)
        : error;
    }
  }
  return {
    start: firsts.filter(({ value }) => typeof value === "string").map(parsed),
    scalars: new Map(firsts.flatMap(({ name, value }) => (typeof value === "number" ? [[name, value]] : []))),
    update: lines.map(parsed),
    output: parsed({ name: "output", text: output, place: { field: `${field}.output`, text: "" } }),
  };
}

/** Empty lines and comments are left out, but counted. */
function linesOf(update: string | string[], field: string): Place[] {
  const length = [update].flat().reduce((sum, text) => sum + text.length, 0);
  if (length > LIMITS.formulaLength)
    throw new InputError(
      field,
      `a rule may have ${formatCount(LIMITS.formulaLength)} characters, got ${formatCount(length)}`,
    );
  const written = [update].flat().flatMap((text) => text.replace(/#.*/g, "").split(/\r\n?|\n/));
  // In a single line, as on the command line, each assignment counts as one.
  const lines = (typeof update === "string" && written.length === 1 ? written[0].split(";") : written)
    .flatMap((line, index) => line.split(";").map((text) => ({ field, line: index + 1, text: text.trim() })))
    .filter(({ text }) => text);
  if (lines.length === 0) throw new InputError(field, "is empty; expected assignments, as in x = x - F(x)/L");
  if (lines.length > LIMITS.ruleLines) refuse(lines[LIMITS.ruleLines], `a rule may have ${LIMITS.ruleLines} lines`);
  return lines;
}
