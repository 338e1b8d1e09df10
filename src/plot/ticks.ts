/** Round ticks, as many as have room. */
import { formatCount } from "../base/format.js";
import type { Axis, Range } from "../tasks/presentation/picture.js";
import { linesOf, widthOf } from "./words.js";

export const TICK_SIZE = 11;
/** Comes before an exponent. No user's text holds it, as it is a control character. */
export const RAISED = "\u0001";

/** A shorter log axis gets evenly spaced values. */
const LEAST_DECADES = 0.9;

export type Tick = [value: number, text: string];

const signed = (text: string): string => text.replaceAll("-", "−");

function multiples(step: number, [low, high]: Range): number[] {
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, k) => (first + k) * step);
}

function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

export function numberText(value: number, digits = 12): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  if (size === 0 || (size >= 1e-3 && size < 1e6)) return signed(size >= 1e4 ? formatCount(rounded) : String(rounded));
  const [mantissa, exponent] = rounded.toExponential().split("e");
  return signed(`${mantissa === "1" ? "" : `${mantissa}×`}10${RAISED}${Number(exponent)}`);
}

function linearTicks(range: Range, count: number, whole?: boolean): Tick[] {
  const least = Math.max((range[1] - range[0]) / count, whole ? 1 : Math.abs(range[0]) * 1e-11);
  const step = roundStep(least);
  const decimals = -Math.floor(Math.log10(step) + 1e-9);
  const text = (value: number): string =>
    decimals > 0 && decimals < 5 ? signed(value.toFixed(decimals)) : numberText(value);
  return multiples(step, range).map((value) => [value, text(value)]);
}

function withinDecades(factors: number[], [low, high]: Range): number[] {
  return multiples(1, [Math.log10(low) - 1, Math.log10(high)])
    .flatMap((exponent) => factors.map((factor) => Number(`${factor}e${exponent}`)))
    .filter((value) => value >= low && value <= high);
}

function logTicks(range: Range, count: number, whole?: boolean): Tick[] {
  const [low, high] = range.map(Math.log10);
  if (high - low < LEAST_DECADES) return linearTicks(range, Math.min(count, 6), whole);
  if (high - low < Math.min(2.5, count / 3)) {
    return withinDecades([1, 2, 5], range).map((value) => [value, numberText(value)]);
  }
  const step = Math.max(1, roundStep((high - low) / count));
  return multiples(step, [low, high]).map((exponent) => [Number(`1e${exponent}`), signed(`10${RAISED}${exponent}`)]);
}

/** Two to nine times each power of ten, where a decade has room for them. */
export function minorTicks({ range, log }: Axis, length: number): number[] {
  const [low, high] = range.map(Math.log10);
  return log && high - low >= LEAST_DECADES && length / (high - low) > 45
    ? withinDecades([2, 3, 4, 5, 6, 7, 8, 9], range)
    : [];
}

export function tickWidth(ticks: Tick[]): number {
  return Math.max(0, ...ticks.map(([, text]) => widthOf(text.replace(RAISED, ""), TICK_SIZE)));
}

/** @param length Of the axis, in pixels. */
export function ticksOf({ range, log, whole, names }: Axis, length: number, direction: "x" | "y"): Tick[] {
  const each = length / (range[1] - range[0]);
  if (names && each >= (direction === "x" ? 26 : 13)) {
    const room = direction === "x" ? each - 4 : 70;
    return [...names].map(([value, name]) => [value, linesOf(name, room, TICK_SIZE, 1)[0] ?? ""]);
  }
  for (let count = Math.floor(length / (direction === "x" ? 42 : 26)); ; count--) {
    const ticks = (log ? logTicks : linearTicks)(range, count, whole);
    if (direction === "y" || count <= 2 || ticks.length * (tickWidth(ticks) + 14) <= length) return ticks;
  }
}
