/**
 * Rows of Rademacher or uniform entries with the density p(x)·exp(strength·⟨x, u⟩²/2) / Z(u), in f64. The kernels mirror
 * this file. The exponential is a normal mixture of exp(a·⟨x, u⟩), and given a the entries are independent.
 */

import type { Pausable } from "../../../base/pause.js";
import { type Draws, STREAM, signedUniform, unitUniform } from "../../random/generator.js";
import { dot, norm, rowByRow } from "../space.js";
import type { Level } from "./planting.js";
import { logCosh } from "./special.js";

export type Bounded = "rademacher" | "uniform";

const HALF_WIDTH = Math.sqrt(3);
/**
 * A few signs cannot cancel along some directions, and no row would ever be accepted. A row gets this far only if Z(u) is
 * far below its usual value, and then its instance has next to no weight.
 */
const LAST_ATTEMPT = 1023;
/** The error of the quadrature. */
const LEAST_NORMALISER = 1e-9;

/** log E exp(t·entry), for t ≥ 0. */
export function logMoment(entries: Bounded, t: number): number {
  if (entries === "rademacher") return logCosh(t);
  const b = HALF_WIDTH * t;
  return b < 1e-3 ? (b * b) / 6 - b ** 4 / 180 : b + Math.log(-Math.expm1(-2 * b) / (2 * b));
}

/** E cos(t·entry) */
function characteristic(entries: Bounded, t: number): number {
  if (entries === "rademacher") return Math.cos(t);
  return t === 0 ? 1 : Math.sin(HALF_WIDTH * t) / (HALF_WIDTH * t);
}

/** The entry's law times exp(t·entry), at the quantile of a uniform on (−1, 1). */
function tiltedEntry(entries: Bounded, t: number, uniform: number): number {
  if (entries === "rademacher") return uniform > -Math.tanh(t) ? 1 : -1;
  const b = HALF_WIDTH * t;
  return HALF_WIDTH * (b === 0 ? uniform : 1 + Math.log1p(((1 - uniform) / 2) * Math.expm1(-2 * b)) / b);
}

/** The terms of Z(u) = E Π M(a·u_j), by the trapezoid rule in a, over exp(top). Downwards, a is imaginary. */
function quadrature(
  entries: Bounded,
  { strength, spacing, nodes }: Level,
  u: Float64Array,
): { terms: number[]; top: number } {
  const parts = Array.from({ length: nodes }, (_, node) => {
    const tilt = node * spacing * Math.sqrt(Math.abs(strength));
    let factor = ((node > 0 ? 2 : 1) * spacing) / Math.sqrt(2 * Math.PI);
    let exponent = -((node * spacing) ** 2) / 2;
    for (let j = 0; j < u.length; j++) {
      if (strength > 0) exponent += logMoment(entries, tilt * u[j]);
      else factor *= characteristic(entries, tilt * u[j]);
    }
    return [factor, exponent];
  });
  const top = Math.max(...parts.map(([, exponent]) => exponent));
  return { terms: parts.map(([factor, exponent]) => factor * Math.exp(exponent - top)), top };
}

interface Shape {
  size: number;
  samples: number;
}

/** The law of one instance's rows. */
export interface RowLaw {
  direction: Float64Array;
  /** A row's a is this times the number of `passed` that a uniform exceeds. */
  tiltStep: number;
  passed: number[];
  /** The part of the log weight that depends on u: Z(u)^samples, and the way in which u was drawn. */
  logFactor: number;
}

export function rowLawOf(entries: Bounded, { size, samples }: Shape, level: Level, normals: Float64Array): RowLaw {
  const { strength, spacing, flatness, shape } = level;
  const variance = 1 - flatness ** 2;
  // Signs of columns do not change the spectrum, so u is positive.
  const drawn = normals.map((normal) => Math.abs(flatness + Math.sqrt(variance) * normal));
  const length = norm(drawn);
  const direction = drawn.map((entry) => entry / length);
  if (strength === 0) return { direction, tiltStep: 0, passed: [], logFactor: 0 };
  const { terms, top } = quadrature(entries, level, direction);
  const total = terms.reduce((sum, term) => sum + term);
  const passed: number[] = [];
  for (const term of strength > 0 ? terms.slice(0, -1) : []) passed.push((passed.at(-1) ?? 0) + term / total);
  // The drawn vector's length is no part of the instance, so it is weighed against any law that fits it: a gamma law.
  const mean = length ** 2 / size;
  const radial = (shape - size / 2) * Math.log(mean) + (size / (2 * variance) - shape) * mean;
  const folding = drawn.reduce((sum, entry) => sum + logCosh((flatness * entry) / variance), 0);
  const logFactor = level.logFactor + samples * (top + Math.log(Math.max(total, LEAST_NORMALISER))) + radial - folding;
  return { direction, tiltStep: spacing * Math.sqrt(Math.abs(strength)), passed, logFactor };
}

export function* boundedRows(
  entries: Bounded,
  shape: Shape,
  level: Level,
  draws: Draws,
): Pausable<{ rows: Float64Array[]; logFactor: number }> {
  const { size, samples } = shape;
  const { direction, tiltStep, passed, logFactor } = rowLawOf(
    entries,
    shape,
    level,
    draws.row(STREAM.direction, 0, size),
  );
  function drawRow(row: number): Float64Array {
    for (let attempt = 0; ; attempt++) {
      const [choice, chance] = draws.words(STREAM.rowTilts, row, attempt).map(unitUniform);
      const tilt = tiltStep * passed.filter((share) => share < choice).length;
      const words = draws.wordRow(STREAM.matrix, row + attempt * samples, size);
      const x = direction.map((entry, j) => tiltedEntry(entries, tilt * entry, signedUniform(words[j])));
      // Downwards the density is below the plain one, so plain rows are drawn until one is accepted.
      if (attempt === LAST_ATTEMPT || Math.log(chance) < (level.strength * dot(x, direction) ** 2) / 2) return x;
    }
  }
  return { rows: yield* rowByRow(samples, drawRow), logFactor };
}
