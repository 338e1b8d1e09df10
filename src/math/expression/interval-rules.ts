/** For each operation of a formula, an enclosure of its values and of its slopes. */
import {
  abs,
  add,
  ENTIRE,
  exactly,
  hull,
  type Interval,
  multiply,
  negate,
  ONE,
  power,
  reciprocal,
  subtract,
  widened,
  ZERO,
} from "./interval.js";
import type { BinaryName, UnaryName } from "./operations.js";

/** A slope encloses every difference quotient, so a kink has a finite one and a jump has ENTIRE. */
export interface Rule {
  value(a: Interval, b: Interval): Interval;
  slopeInA(a: Interval, b: Interval, value: Interval): Interval;
  slopeInB?(a: Interval, b: Interval, value: Interval): Interval;
  /** Whether the operation may be undefined somewhere in its operands. */
  doubtful?(a: Interval, b: Interval): boolean;
}

const MINUS_ONE = exactly(-1);
const HALF = exactly(0.5);
const EITHER_SIGN = hull(MINUS_ONE, ONE);
const NONE_OR_ALL = hull(ZERO, ONE);

function staircase(step: (a: number) => number): Rule {
  return {
    value: ({ lo, hi }) => ({ lo: step(lo), hi: step(hi) }),
    slopeInA: (_a, _b, { lo, hi }) => (lo === hi ? ZERO : ENTIRE),
  };
}

/** Whether phase + k·period may lie in the interval for a whole k. */
function meets({ lo, hi }: Interval, phase: number, period: number): boolean {
  const [from, to] = [(lo - phase) / period, (hi - phase) / period];
  const slack = 2 ** -50 * (1 + Math.abs(from) + Math.abs(to));
  return !(Math.ceil(from - slack) > to + slack);
}

function wave(a: Interval, at: (a: number) => number, crest: number): Interval {
  const [first, last] = [at(a.lo), at(a.hi)];
  const lo = meets(a, crest + Math.PI, 2 * Math.PI) ? -1 : Math.min(first, last);
  return widened(lo, meets(a, crest, 2 * Math.PI) ? 1 : Math.max(first, last), -1, 1);
}

const sin = (a: Interval): Interval => wave(a, Math.sin, Math.PI / 2);
const cos = (a: Interval): Interval => wave(a, Math.cos, 0);
const log = ({ lo, hi }: Interval): Interval => (hi > 0 ? widened(Math.log(Math.max(0, lo)), Math.log(hi)) : ENTIRE);
const holdsZero = ({ lo, hi }: Interval): boolean => lo <= 0 && hi >= 0;
const isWhole = ({ lo, hi }: Interval): boolean => lo === hi && Number.isSafeInteger(lo);

function pow(a: Interval, b: Interval): Interval {
  if (isWhole(b)) return power(a, b.lo);
  // A negative base has a power, of either sign, wherever the exponent is whole.
  const signed = a.lo < 0 && Math.ceil(b.lo) <= b.hi;
  const { lo, hi } = signed ? abs(a) : { lo: Math.max(0, a.lo), hi: Math.max(0, a.hi) };
  const corners = [lo ** b.lo, lo ** b.hi, hi ** b.lo, hi ** b.hi].map((corner) => (Number.isNaN(corner) ? 1 : corner));
  const size = widened(Math.min(...corners), Math.max(...corners), 0);
  return signed ? hull(negate(size), size) : size;
}

/** The slope of min(a, b) in a. */
function shareOfLower(a: Interval, b: Interval): Interval {
  return a.hi < b.lo ? ONE : a.lo > b.hi ? ZERO : NONE_OR_ALL;
}

export const RULES: Record<UnaryName | BinaryName, Rule> = {
  negate: { value: negate, slopeInA: () => MINUS_ONE },
  abs: { value: abs, slopeInA: ({ lo, hi }) => (lo >= 0 ? ONE : hi <= 0 ? MINUS_ONE : EITHER_SIGN) },
  sign: staircase(Math.sign),
  floor: staircase(Math.floor),
  ceil: staircase(Math.ceil),
  sqrt: {
    value: ({ lo, hi }) => widened(Math.sqrt(Math.max(0, lo)), Math.sqrt(Math.max(0, hi)), 0),
    slopeInA: (_a, _b, value) => multiply(HALF, reciprocal(value)),
    doubtful: ({ lo }) => lo < 0,
  },
  exp: { value: ({ lo, hi }) => widened(Math.exp(lo), Math.exp(hi), 0), slopeInA: (_a, _b, value) => value },
  log: { value: log, slopeInA: reciprocal, doubtful: ({ lo }) => lo <= 0 },
  sin: { value: sin, slopeInA: cos },
  cos: { value: cos, slopeInA: (a) => negate(sin(a)) },
  tan: {
    value: (a) => (meets(a, Math.PI / 2, Math.PI) ? ENTIRE : widened(Math.tan(a.lo), Math.tan(a.hi))),
    slopeInA: (_a, _b, value) => add(ONE, power(value, 2)),
    doubtful: (a) => meets(a, Math.PI / 2, Math.PI),
  },
  atan: {
    value: ({ lo, hi }) => widened(Math.atan(lo), Math.atan(hi)),
    slopeInA: (a) => reciprocal(add(ONE, power(a, 2))),
  },
  tanh: {
    value: ({ lo, hi }) => widened(Math.tanh(lo), Math.tanh(hi), -1, 1),
    slopeInA: (_a, _b, value) => subtract(ONE, power(value, 2)),
  },
  add: { value: add, slopeInA: () => ONE, slopeInB: () => ONE },
  subtract: { value: subtract, slopeInA: () => ONE, slopeInB: () => MINUS_ONE },
  multiply: { value: multiply, slopeInA: (_, b) => b, slopeInB: (a) => a },
  divide: {
    value: (a, b) => multiply(a, reciprocal(b)),
    slopeInA: (_, b) => reciprocal(b),
    slopeInB: (_, b, value) => negate(multiply(value, reciprocal(b))),
    doubtful: (_, b) => holdsZero(b),
  },
  pow: {
    value: pow,
    slopeInA: (a, b) => (a.lo > 0 || b.lo > 0 || isWhole(b) ? multiply(b, pow(a, subtract(b, ONE))) : ENTIRE),
    slopeInB: (a, _, value) => (a.lo > 0 ? multiply(value, log(a)) : ENTIRE),
    doubtful: (a, b) => (a.lo < 0 && !isWhole(b)) || (b.lo < 0 && holdsZero(a)),
  },
  min: {
    value: (a, b) => ({ lo: Math.min(a.lo, b.lo), hi: Math.min(a.hi, b.hi) }),
    slopeInA: shareOfLower,
    slopeInB: (a, b) => shareOfLower(b, a),
  },
  max: {
    value: (a, b) => ({ lo: Math.max(a.lo, b.lo), hi: Math.max(a.hi, b.hi) }),
    slopeInA: (a, b) => shareOfLower(b, a),
    slopeInB: shareOfLower,
  },
};
