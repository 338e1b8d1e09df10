/** A circle or an ellipse holds all eigenvalues if it holds the corners of their convex hull, which are far fewer. */
import type { Point } from "../laws/enclosure.js";

/** Each point stands for its conjugate too. */
export function upperHull(points: Point[]): Point[] {
  const hull: Point[] = [];
  const upper = points.map(([re, im]): Point => [re, Math.abs(im)]);
  for (const next of upper.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    while (hull.length > 1 && !turnsRight(hull[hull.length - 2], hull[hull.length - 1], next)) hull.pop();
    hull.push(next);
  }
  return hull;
}

function turnsRight([x0, y0]: Point, [x1, y1]: Point, [x2, y2]: Point): boolean {
  return (y1 - y0) * (x2 - x0) > (y2 - y0) * (x1 - x0);
}
