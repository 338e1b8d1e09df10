/** Gambit's strategic form: the players, their strategies, and then the payoffs, or outcomes and a list of them. */
import { formatCount, formatValue } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import type { Contents } from "../../base/reading.js";
import type { Remarks } from "../remarks.js";

const STRING = /"(?:[^"\\]|\\.){0,10000}"/gs;
/** With each string replaced by `$`: the players, their counts or lists of strategies, and any outcomes. */
const SHAPE = /^\s*NFG\s+1\s+[RD]\s*\$\s*\{([\s$]*)\}\s*\{\s*(?:(\d+)\s+(\d+)|\{([\s$]*)\}\s*\{([\s$]*)\})?/;
/** Payoffs that add up to a constant in decimals do so in f64 within this share of the largest. */
const ROUNDING = 8 * Number.EPSILON;

/** The first player's payoffs, with a row for each strategy of the second, since rows minimise. */
export function parseNfg(text: string, remarks: Remarks): Contents {
  const refuse = (reason: string): Error => remarks.refuse(undefined, `is a Gambit game, but ${reason}`);
  const strings = Array.from(text.matchAll(STRING), ([string]) => string.slice(1, -1).replace(/\\(.)/gs, "$1"));
  const bare = text.replace(STRING, "$$");
  const shape = SHAPE.exec(bare);
  if (!shape) throw refuse('it does not start as in NFG 1 R "title" { "A" "B" } { 2 2 }');
  const [players, cols, rows] = [shape[1], shape[4], shape[5]].map((list, k) =>
    list === undefined ? Number(shape[k + 1]) : list.split("$").length - 1,
  );
  if (players !== 2) throw refuse(`it has ${players} players; expected two`);
  if (!(rows * cols > 0 && rows * cols <= LIMITS.tableEntries))
    throw refuse(`it must have from 1 to ${formatCount(LIMITS.tableEntries)} pairs of strategies`);

  function numbersIn(part: string): number[] {
    return Array.from(part.matchAll(/[^\s{},$]+/g), ([word]) => {
      const [, above, below = 1] = /^([+-]?[\d.]+(?:e[+-]?\d+)?)(?:\/(\d+))?$/i.exec(word) ?? [];
      if (!Number.isFinite(Number(above) / Number(below))) throw refuse(`${formatValue(word)} is not a number`);
      return Number(above) / Number(below);
    });
  }
  const rest = bare.slice(shape[0].length);
  const [outcomes, listed] = [rest.slice(0, rest.lastIndexOf("}")), rest.slice(rest.lastIndexOf("}") + 1)].map(
    numbersIn,
  );
  // Outcomes count from 1, and 0 pays nothing.
  const byOutcome = [0, 0, ...outcomes];
  const payoffs = rest.includes("{") ? listed.flatMap((k) => [byOutcome[2 * k], byOutcome[2 * k + 1]]) : listed;
  if (payoffs.length !== 2 * rows * cols || !payoffs.every(Number.isFinite))
    throw refuse(`it does not give two payoffs for each of its ${cols} × ${rows} pairs of strategies`);

  const values = Float64Array.from({ length: rows * cols }, (_, k) => payoffs[2 * k]);
  const slack = ROUNDING * payoffs.reduce((most, payoff) => Math.max(most, Math.abs(payoff)), 0);
  if (values.some((value, k) => Math.abs(value + payoffs[2 * k + 1] - payoffs[0] - payoffs[1]) > slack))
    throw refuse("its payoffs do not add up to a constant; only zero-sum games are solved");
  const [, first, second, ...names] = strings;
  const sides = `the columns (y) are ${formatValue(first)} and the rows (x), which minimise, are ${formatValue(second)}`;
  remarks.note(undefined, `the table holds the first player's payoffs, so ${sides}`);
  const named = shape[4] !== undefined && { colNames: names.slice(0, cols), rowNames: names.slice(cols, cols + rows) };
  return { matrices: [{ kind: "dense", rows, cols, values }], ...named };
}
