/** Interval branch-and-bound for the least value of a function. Its bound holds after any number of steps. */

import TinyQueue from "tinyqueue";
import { add, exactly, type Interval, multiply, power, subtract, ZERO } from "../../math/expression/interval.js";
import type { Expectation, Region } from "./expectation.js";

interface Piece {
  box: Interval[];
  bound: number;
  /** The axis to cut next, or −1 where f64 can cut none. */
  axis: number;
}

/** The bookkeeping of one piece, in operations. */
const OVERHEAD = 40;

export function wholeOf({ box }: Region): Interval[] {
  return box.map(([lo, hi]) => ({ lo, hi }));
}

export function middleOf({ lo, hi }: Interval): number {
  return lo + (hi - lo) / 2;
}

export function canCut(side: Interval): boolean {
  return side.lo < middleOf(side) && middleOf(side) < side.hi;
}

export function halves(box: Interval[], axis: number): Interval[][] {
  const { lo, hi } = box[axis];
  const middle = middleOf(box[axis]);
  return [
    { lo, hi: middle },
    { lo: middle, hi },
  ].map((half) => box.map((side, at) => (at === axis ? half : side)));
}

/** ‖point‖² − radius², which is at most 0 in the ball. */
export function beyond(box: Interval[], radius: number): Interval {
  return subtract(
    box.reduce((sum, side) => add(sum, power(side, 2)), ZERO),
    power(exactly(radius), 2),
  );
}

/** The nearest point of the region. */
export function projected({ radius }: Region, point: number[]): number[] {
  const shrink = radius === undefined ? 1 : ((1 - 2 ** -48) * radius) / Math.hypot(...point);
  return shrink < 1 ? point.map((value) => value * shrink) : point;
}

export class Search {
  /** The least value is at most this, which `point` attains. */
  found = Infinity;
  point: number[];
  /** The width of the enclosure at `point`. No bound can be sharper. */
  rounding = 0;
  /** Operations so far. */
  work = 0;
  private readonly pieces = new TinyQueue<Piece>([], (a, b) => Number(a.bound > b.bound) - Number(a.bound < b.bound));

  constructor(
    private readonly loss: Expectation,
    private readonly region: Region,
  ) {
    this.point = wholeOf(region).map(middleOf);
    this.consider(wholeOf(region), -Infinity);
  }

  /** The least value is at least this. */
  get bound(): number {
    return Math.min(this.found, this.pieces.peek()?.bound ?? Infinity);
  }

  /** How far the bound may lie below the least value, rounding apart. */
  get slack(): number {
    return Math.max(0, this.found - this.bound - 4 * this.rounding);
  }

  canImprove(tolerance: number, budget: number): boolean {
    return !(this.slack <= tolerance) && this.work < budget && (this.pieces.peek()?.axis ?? -1) >= 0;
  }

  step(): void {
    const { box, axis, bound } = this.pieces.pop() as Piece;
    for (const half of halves(box, axis)) this.consider(half, bound);
  }

  /** @param inherited A bound that is known to hold on the box. */
  private consider(box: Interval[], inherited: number): void {
    const { radius } = this.region;
    const outside = radius === undefined ? ZERO : beyond(box, radius);
    if (outside.lo > 0) return;
    const { value, slopes } = this.loss.over(box, true);
    this.work += (2 + box.length) * (this.loss.cost + OVERHEAD);
    if (value.lo > this.found) return;

    // Along an axis on which the loss only rises or only falls, its least value is on one face.
    const face = box.map((side, axis) => {
      if (outside.hi > 0) return side;
      return slopes[axis].lo >= 0 ? exactly(side.lo) : slopes[axis].hi <= 0 ? exactly(side.hi) : side;
    });
    const center = face.map(middleOf);
    const feasible = outside.hi > 0 ? projected(this.region, center) : center;
    let start = this.visit(feasible);
    if (feasible !== center) start = this.loss.over(center.map(exactly), false).value;
    let tilted = slopes;
    if (radius !== undefined && outside.hi > 0) {
      // Any multiple of the constraint keeps the bound valid. This one cancels the slope across the ball's surface.
      const pull =
        -center.reduce((sum, at, axis) => sum + at * middleOf(slopes[axis]), 0) / (2 * Math.hypot(...center) ** 2);
      const multiplier = pull > 0 && pull < Infinity ? pull : 0;
      start = add(start, multiply(exactly(multiplier), beyond(center.map(exactly), radius)));
      tilted = slopes.map((slope, axis) => add(slope, multiply(exactly(2 * multiplier), face[axis])));
    }

    // The mean-value form: its error falls as the square of the box's size.
    const changes = face.map((side, axis) => multiply(tilted[axis], subtract(side, exactly(center[axis]))));
    const bound = Math.max(inherited, value.lo, changes.reduce(add, start).lo);
    if (bound > this.found) return;
    const axis = this.axisToCut(face, changes);
    // At a jump, the least value may be on an edge alone.
    if (axis < 0)
      for (const end of ["lo", "hi"] as const)
        this.visit(
          projected(
            this.region,
            face.map((side) => side[end]),
          ),
        );
    this.pieces.push({ box: face, bound, axis });
  }

  private visit(point: number[]): Interval {
    const { value } = this.loss.over(point.map(exactly), false);
    if (value.hi < this.found) {
      this.found = value.hi;
      this.point = point;
      this.rounding = value.lo > -Infinity ? value.hi - value.lo : 0;
    }
    return value;
  }

  /** The axis that costs the bound most; among equals, such as those with a jump, the longest. */
  private axisToCut(box: Interval[], changes: Interval[]): number {
    const whole = this.region.box;
    const share = (axis: number): number => (box[axis].hi - box[axis].lo) / (whole[axis][1] - whole[axis][0]);
    const axes = [...box.keys()].filter((axis) => canCut(box[axis]) && share(axis) > 2 ** -60);
    const loss = (axis: number): number => (this.region.radius === undefined ? changes[axis].lo : 0);
    return axes.sort((a, b) => loss(a) - loss(b) || share(b) - share(a))[0] ?? -1;
  }
}
