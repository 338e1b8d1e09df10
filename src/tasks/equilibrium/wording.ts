/** How a game, its value and its points are put in words. */
import { formatCount, formatNumber } from "../../base/format.js";
import type { Value } from "./result.js";
import type { GameSpec } from "./spec.js";

/** What is read of a spec. A saved one may have lost its function. */
export type ShownGame = GameSpec & { refine?: boolean; grid?: { x?: number; y?: number } | number };

const SHOWN_AXES = 10;

export function isTable({ payoff }: GameSpec): boolean {
  return typeof payoff === "object" && Boolean(payoff.file ?? payoff.matrix);
}

export function gameLine({ payoff }: GameSpec): string {
  if (typeof payoff !== "object")
    return `min over x, max over y of ${typeof payoff === "string" ? payoff : "a function"}`;
  if (payoff.kind) return `min over x, max over shifts y up to ${payoff.radius} of ${payoff.objective}`;
  if (payoff.worstOf) return `min over x of the worst of ${payoff.worstOf.join("; ")}`;
  return `min over rows x, max over columns y of ${payoff.file ?? "a matrix"}`;
}

/** Every number of this many digits survives f64. */
const MOST_DIGITS = 15;

/** The digits of a number of this size that reach `more` places into a difference. */
function digitsFor(size: number, difference: number, more: number): number {
  return Math.min(MOST_DIGITS, more + Math.max(0, Math.ceil(Math.log10(size / difference || 1))));
}

/** Rounded in a direction, so that a printed bound holds too. The digits are those of a number of `size`. */
function rounded(value: number, direction: 1 | -1, size: number, digits: number): number {
  const power = Math.ceil(Math.log10(size || 1)) - digits;
  const steps = Math.round(value / 10 ** power);
  if (!Number.isFinite(steps)) return value;
  const nearest = Number(`${steps}e${power}`);
  return direction * nearest >= direction * value ? nearest : Number(`${steps + direction}e${power}`);
}

/** To the places in which it differs from the value. */
export function worstCaseText(worstCase: number, { lower }: Value): string {
  const size = Math.abs(worstCase);
  return String(rounded(worstCase, 1, size, Math.max(5, digitsFor(size, worstCase - lower, 2))));
}

export function valueLine({ lower, upper, certified }: Value, spec: ShownGame): string {
  const size = Math.max(Math.abs(lower), Math.abs(upper));
  const digits = Math.max(4, digitsFor(size, upper - lower, 3));
  const bounds = `between ${rounded(lower, -1, size, digits)} and ${rounded(upper, 1, size, digits)}`;
  const proved = isTable(spec) ? "certified" : "certified over the whole domain";
  const unproved = spec.grid && !spec.refine ? "on the grid only" : "as far as searches found: it is not certified";
  return `The value lies ${bounds} (a gap of ${formatNumber(upper - lower)}), ${certified ? proved : unproved}.`;
}

export function valueNote(value: Value, spec: ShownGame): string {
  return valueLine(value, spec).replaceAll(" -", " −");
}

/** Rows, columns and losses are shown from 1. */
export function place(spec: GameSpec, player: "x" | "y", point: number[]): string {
  if (isTable(spec)) return `${player === "x" ? "row" : "column"} ${formatCount(point[0] + 1)}`;
  if (player === "y" && Object(spec.payoff).worstOf) return `loss ${formatCount(point[0] + 1)}`;
  const domain = spec[player] ?? spec.x;
  // On a range far from 0, the leading digits are the same for every point.
  const coordinates = point.slice(0, SHOWN_AXES).map((value, axis) => {
    const [low, high] = (Array.isArray(domain) && domain[axis]) || [0, Infinity];
    return Number(value.toPrecision(digitsFor(Math.abs(value), high - low, 5)));
  });
  return point.length > 1
    ? `(${coordinates.join(", ")}${point.length > SHOWN_AXES ? ", …" : ""})`
    : String(coordinates);
}

/** The columns of a CSV file that hold these points. */
export function axisColumns(spec: GameSpec, points: number[][]): string[] {
  const length = Math.max(...points.map((point) => point.length));
  return Array.from({ length }, (_, axis) => (isTable(spec) ? "index" : `axis${axis + 1}`));
}
