/** Checks input against a schema, and words the first fault as one sentence that names the field. */
import type * as z from "zod";
import { InputError } from "../errors.js";
import { formatCount, formatList, formatValue } from "../format.js";

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  int: "a whole number",
  number: "a number",
  string: "text",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "an object",
  record: "an object",
};

export function check<Schema extends z.ZodType>(schema: Schema, input: unknown, root = "spec"): z.output<Schema> {
  const parsed = schema.safeParse(input, { reportInput: true, jitless: true });
  if (parsed.success) return parsed.data;
  throw explain(parsed.error.issues, [], root);
}

function explain(issues: Issue[], parent: PropertyKey[], root: string): InputError {
  // A newer format explains unknown keys. A misspelt key also makes the right one missing, and is the cause.
  const issue =
    issues.find(({ path }) => path[0] === "format") ??
    issues.find(({ code }) => code === "unrecognized_keys") ??
    issues[0];
  const path = [...parent, ...issue.path];
  if (issue.code === "unrecognized_keys") path.push(quoteIfOdd(issue.keys[0]));
  if (issue.code === "invalid_union") {
    const intended = issue.errors.find((branch) => !isOtherType(branch[0]));
    if (intended) return explain(intended, path, root);
  }
  return new InputError(fieldName(path) || root, reasonFor(issue));
}

/** A stray space or line break in a key would otherwise be invisible. */
function quoteIfOdd(key: string): string {
  return /^[\w$-]{1,60}$/.test(key) ? key : formatValue(key);
}

function isOtherType(issue: Issue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === "invalid_value") return typeof issue.input !== typeof issue.values[0];
  if (issue.code === "invalid_union") return issue.errors.every((branch) => isOtherType(branch[0]));
  return issue.code === "invalid_type" && !(issue.expected === "int" && typeof issue.input === "number");
}

function fieldName(path: PropertyKey[]): string {
  return path
    .map((key, index) => (typeof key === "number" ? `[${key}]` : `${index ? "." : ""}${String(key)}`))
    .join("");
}

function expectation(issue: Issue): string[] {
  if (issue.code === "invalid_type") return [TYPE_NAMES[issue.expected] ?? issue.expected];
  if (issue.code === "invalid_value") return issue.values.map(String);
  if (issue.code === "invalid_union") return issue.errors.flatMap((branch) => expectation(branch[0]));
  return [];
}

function mismatch(expected: string[], input: unknown): string {
  const choices = formatList([...new Set(expected)], "or");
  return input === undefined ? `missing; expected ${choices}` : `expected ${choices}, got ${formatValue(input)}`;
}

function bound(word: string, limit: number | bigint, origin: string, input: unknown): string {
  const size = Number(limit);
  const shown = Number.isInteger(size) && Math.abs(size) < 1e12 ? formatCount(size) : size.toExponential();
  if (origin !== "array" && origin !== "string") return `must be ${word} ${shown}, got ${formatValue(input)}`;
  const unit = origin === "array" ? "item" : "character";
  return `must have ${word} ${shown} ${unit}${size === 1 ? "" : "s"}, got ${formatCount((input as string).length)}`;
}

function reasonFor(issue: Issue): string {
  switch (issue.code) {
    case "invalid_union":
      if (issue.discriminator && "options" in issue && issue.options) {
        return mismatch(issue.options.map(String), (issue.input as Record<string, unknown>)[issue.discriminator]);
      }
      return mismatch(expectation(issue), issue.input);
    case "invalid_type":
    case "invalid_value":
      return mismatch(expectation(issue), issue.input);
    case "too_big":
      return bound(issue.inclusive ? "at most" : "below", issue.maximum, issue.origin, issue.input);
    case "too_small":
      return bound(issue.inclusive ? "at least" : "above", issue.minimum, issue.origin, issue.input);
    default:
      return issue.message;
  }
}
