/** Where the eigenvalues of the user's operators lie, if all are to the right of 0, and the tunings that this suggests. */

import { type Pausable, withPauses } from "../../../base/pause.js";
import { ritzValues } from "../krylov/ritz.js";
import { AIMS, type Aim } from "../laws/aims.js";
import {
  type Enclosure,
  ellipseOn,
  enclose,
  isHamiltonianFaster,
  type Point,
  ROOM,
  type Room,
  spanning,
} from "../laws/enclosure.js";
import { type LawSpec, lawOf } from "../laws/index.js";
import { bestGradientStep } from "../laws/law.js";
import { extragradientRule, extragradientStep } from "../methods/extragradient.js";
import type { Region } from "../problems/problem.js";
import type { Analysed } from "./analyse.js";
import { upperHull } from "./hull.js";
import { firstSafe, type Operator, operatorOf } from "./trial.js";

const RITZ_VALUES = 96;
/** Matrices are examined while the cubes of their Ritz values add up to this. A small one costs as if of side 24. */
const [BUDGET, SMALLEST_COST] = [32 * RITZ_VALUES ** 3, 24 ** 3];
const TRIAL_MATRICES = 8;
/** For eigenvalues that were not seen. */
export const MARGIN = 0.1;
/** How far each ellipse that is tried has gone from the fastest towards the circle. */
const CAUTIONS = [0, 0.25, 0.5, 0.75];

/** In the problem's unit. */
interface Survey {
  circle: Enclosure;
  /** The fastest first. */
  ellipses: Enclosure[];
  /** Bounds on the singular values. */
  least: number;
  greatest: number;
}

/** @param whole Whether the list is the whole ensemble, not a sample of it. */
export async function regionOf(
  list: Analysed[],
  unit: number,
  whole: boolean,
  signal?: AbortSignal,
): Promise<{ law: LawSpec; region: Region } | undefined> {
  const operators: Operator[] = [];
  const seen: Point[] = [];
  for (const analysed of extremesOf(list)) {
    const operator = await operatorOf(analysed, unit);
    const steps = Math.min(analysed.moduli.length, RITZ_VALUES);
    const { values } = await ritzValues(operator.multiply, operator.starts[0], steps, false, signal);
    if (values.some(([re]) => re <= 1e-12)) return undefined;
    operators.push(operator);
    seen.push(...values);
  }
  const allSeen = whole && operators.length === list.length && list.every(({ moduli }) => moduli.length <= RITZ_VALUES);
  const points = upperHull(seen);
  const circle = circleAround(points, allSeen ? 0 : MARGIN);
  if (!circle) return undefined;

  const greatest = whole ? 1 : reachOf(list);
  const expected = points.flatMap(([re, im]) => [re, greatest * re].map((part): Point => [part, greatest * im]));
  const ellipses = ellipsesAround(upperHull(expected), allSeen ? ROOM.known : ROOM.estimated, circle);
  const least = list.reduce((low, { moduli }) => Math.min(low, moduli[moduli.length - 1] / unit), 1);
  const tried = tunings({ circle, ellipses, least, greatest }, operators.slice(0, TRIAL_MATRICES), unit);
  return { law: circleOn(circle, unit), region: await withPauses(tried, signal) };
}

function* tunings(
  { circle, ellipses, least, greatest }: Survey,
  operators: Operator[],
  unit: number,
): Pausable<Region> {
  const lawOn = (enclosure: Enclosure, scale: number): LawSpec =>
    enclosure === circle ? circleOn(circle, scale) : ellipseOn(enclosure, scale);
  const laws = {} as Region["laws"];
  for (const aim of Object.keys(AIMS) as Aim[]) {
    const safe = yield* firstSafe(operators, ellipses, circle, (enclosure) => AIMS[aim](lawOf(lawOn(enclosure, 1))));
    // On the Hamiltonian `asymptotic` is Polyak's method, which overshoots far. The others never rise there.
    laws[aim] =
      aim !== "asymptotic" && isHamiltonianFaster(safe, least / greatest)
        ? { kind: "uniform", min: (unit * least) ** 2, max: (unit * greatest) ** 2 }
        : lawOn(safe, unit);
  }
  const radius = yield* firstSafe(operators, [Math.min(greatest, circle.far)], circle.far, (bound) =>
    extragradientRule(extragradientStep(bound)),
  );
  return { laws, radius: unit * radius };
}

/** As many matrices as can be afforded, in turn by the greatest and by the least singular value. */
function extremesOf(list: Analysed[]): Analysed[] {
  const largest = list.toSorted((a, b) => b.moduli[0] - a.moduli[0]);
  const smallest = list.toSorted((a, b) => a.moduli[a.moduli.length - 1] - b.moduli[b.moduli.length - 1]);
  let spent = 0;
  return [...new Set(largest.flatMap((analysed, k) => [analysed, smallest[k]]))].filter(({ moduli }) => {
    spent += Math.max(SMALLEST_COST, Math.min(moduli.length, RITZ_VALUES) ** 3);
    return spent <= BUDGET;
  });
}

/** Later matrices may exceed a sample's largest as that exceeds its median. */
function reachOf(list: Analysed[]): number {
  const norms = Float64Array.from(list, ({ moduli }) => moduli[0]).sort();
  return Math.max(1 + MARGIN, Math.min(2, norms[norms.length - 1] / norms[norms.length >> 1]));
}

/** The circle on which gradient descent is fastest, if one leaves out 0. */
function circleAround(points: Point[], margin: number): Enclosure | undefined {
  const step = bestGradientStep(
    points.map(([re]) => re),
    points.map(([, im]) => im),
  );
  const rate = Math.max(...points.map(([re, im]) => Math.hypot(1 - step * re, step * im)));
  const [near, far] = [(1 - rate) / step, ((1 + margin) * (1 + rate)) / step];
  return rate < 1 - 1e-9 ? { near, far, height: (far - near) / 2 } : undefined;
}

function circleOn({ near, far, height }: Enclosure, unit: number): LawSpec {
  return { kind: "circle", center: (unit * (near + far)) / 2, radius: unit * height };
}

/** The fastest ellipse around the points, and then ones that are ever more like the circle. */
function ellipsesAround(points: Point[], room: Room, circle: Enclosure): Enclosure[] {
  const fastest = enclose(points, room) as Enclosure;
  return CAUTIONS.map((share) => {
    const near = fastest.near * Math.min(1, circle.near / fastest.near) ** share;
    const far = fastest.far * Math.max(1, circle.far / fastest.far) ** share;
    return { near, far, height: Math.max(spanning(points, near, far, room).height, (share * (far - near)) / 2) };
  });
}
