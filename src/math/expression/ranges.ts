/** Ranges as people type them, for a flag or a field. */
import { InputError } from "../../base/errors.js";
import { formatValue } from "../../base/format.js";
import { evaluate } from "./operations.js";
import { parseFormula } from "./parse.js";

/** Not one between a function's arguments. */
const COMMA = /,(?![^()]*\))/;
const IN_BRACKETS = /\[([^[\],]*),([^[\],]*)\]\s*(×)?/g;

/**
 * Reads `low:high`, with commas between axes, or `[low, high]`. An end may be a formula, such as `-pi/2`. Two ends with
 * a comma and no colon are one range.
 * @param field What to call the text in an `InputError`.
 */
export function parseRanges(text: string, field = "range"): [low: number, high: number][] {
  const items = text
    .replace(IN_BRACKETS, (_, low, high, times) => `${low}:${high}${times ? "," : ""}`)
    .split(COMMA)
    .filter((item) => item.trim());
  const pairs = items.length === 2 && !items.join().includes(":") ? [items] : items.map((item) => item.split(":"));
  const refusal = (cause?: unknown): InputError =>
    new InputError(field, `expected low:high, as in -1:1 or 0:2*pi, got ${formatValue(text)}`, { cause });
  function endOf(end: string): number {
    try {
      return evaluate(parseFormula(end, [], field), {});
    } catch (error) {
      throw refusal(error);
    }
  }
  if (pairs.length === 0) throw refusal();
  return pairs.map((ends) => {
    const [low, high] = ends.map(endOf);
    if (ends.length !== 2 || !Number.isFinite(low + high)) throw refusal();
    if (low < high) return [low, high];
    throw new InputError(field, `expected low:high with low below high, got ${formatValue(ends.join(":").trim())}`);
  });
}
