/**
 * How a planted instance is drawn, as plain data for the back ends. It has a rare eigenvalue on purpose, and a weight
 * that undoes the cheat, so that the mean of weight × value is the true mean. `docs/true-means.md` explains each kind.
 */
import { type Draws, STREAM, unitUniform, type Variate } from "../../random/generator.js";
import type { Proposal } from "./proposal.js";

/** One strength of the tilt exp(pull·uᵀGu), which favours Gram matrices G that stretch or squash a unit vector u. */
export interface Level {
  /** The share of the instances that take this level or an earlier one. */
  until: number;
  /** Above 0 it lifts the largest eigenvalue, and below 0 it lowers the least. The first level has 0. */
  pull: number;
  /** The logarithm of what multiplies this level's contour integral in 1 / weight; see `spherical.ts`. */
  logCoefficient: number;
  /** Gaussian entries: the factor on their standard deviation along u. */
  stretch: number;
  /** Bounded entries, as `bounded.ts` uses them. */
  strength: number;
  spacing: number;
  nodes: number;
  flatness: number;
  shape: number;
  logFactor: number;
}

/** A direction, planted in a Gram matrix G = XᵀX. */
export interface Spike {
  kind: "spike";
  /** The law of X's entries. A shifted X is the A of `iid`, whose Hamiltonian is G; its game has one start vector. */
  entries: Variate | "shifted";
  /** Of a shifted X. */
  radius: number;
  /** Upward levels come before downward ones. */
  levels: Level[];
  /** Taken from every eigenvalue, so that f32 resolves a narrow spectrum. */
  centre: number;
}

/** The eigenvalue of largest modulus in a square matrix of standard normal entries. */
export interface Outlier {
  kind: "outlier";
  /** The share of the instances that are left plain, and of those that are plain or get a real eigenvalue. */
  plainUntil: number;
  realUntil: number;
  /** The least modulus that is planted. */
  threshold: number;
  /** For the modulus of a real eigenvalue, and of a complex pair. */
  real: Proposal;
  pair: Proposal;
  /** Of the characteristic polynomial, that are computed. */
  terms: number;
}

/** One of the independent eigenvalues, near the edge of its law. */
export interface Edge {
  kind: "edge";
  plainShare: number;
  /** For each coordinate of an eigenvalue; see `edge.ts`. */
  proposals: Proposal[];
}

export type Planting = Spike | Outlier | Edge;

/** A planting, with what the host needs to know of it. */
export interface Planned<Kind extends Planting> {
  planting: Kind;
  /** Polynomials up to this degree have their whole mean within the planted range. */
  reach: number;
  /** About the farthest eigenvalue that is planted. */
  farthest: number;
  /** Planted instances for each plain one, under `auto`. */
  rate: number;
}

/** Four uniforms. The first picks the level or the side, and the others draw from proposals. */
export function choicesOf(draws: Draws): number[] {
  return draws.words(STREAM.planting, 0, 0).map(unitUniform);
}

export function levelOf({ levels }: Spike, draws: Draws): Level {
  const [choice] = choicesOf(draws);
  return levels.find(({ until }) => choice < until) as Level;
}

/** The fields of a level, in the order in which the f32 kernels read them. */
export const LEVEL_FIELDS = [
  "until",
  "pull",
  "logCoefficient",
  "stretch",
  "strength",
  "spacing",
  "nodes",
  "flatness",
  "shape",
  "logFactor",
] as const;

export function f32Levels({ levels }: Spike): Float32Array<ArrayBuffer> {
  return Float32Array.from(levels.flatMap((level) => LEVEL_FIELDS.map((field) => level[field])));
}
