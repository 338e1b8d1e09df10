/** A law whose support holds some estimated eigenvalues, with room for those that were not seen. */
import type { LawSpec } from "./index.js";

export type Point = [re: number, im: number];

/** An ellipse from `near` to `far` on the real axis, with half-height `height`; at height 0, an interval. */
export interface Enclosure {
  near: number;
  far: number;
  height: number;
}

/** Factors on the near edge, and on the far edge and the height. */
export interface Room {
  near: number;
  far: number;
}

/** An eigenvalue beyond the far edge diverges, while one short of the near edge only slows the method down. */
export const ROOM = { estimated: { near: 0.7, far: 1.05 }, known: { near: 0.99, far: 1.01 } };

/**
 * The fastest enclosure. There is none unless all points are to the right of 0.
 * @param exact Whether a lone real point is the only eigenvalue.
 */
export function enclose(points: Point[], room: Room, exact = false): Enclosure | undefined {
  const least = Math.min(...points.map(([re]) => re));
  const greatest = Math.max(...points.map(([re]) => re));
  if (!(least > 0 && greatest >= least)) return undefined;
  if (points.every(([, im]) => im === 0)) {
    if (exact && least === greatest) return { near: least, far: least, height: 0 };
    return { near: room.near * least, far: room.far * greatest, height: 0 };
  }
  const candidates = [1, 0.85, 0.7, 0.4].flatMap((share) =>
    Array.from({ length: 80 }, (_, k) =>
      spanning(points, share * room.near * least, room.far * greatest * 1.1 ** k, room),
    ),
  );
  return candidates.reduce((best, next) => (speedOf(next) > speedOf(best) ? next : best));
}

/** The lowest ellipse with these ends over points that lie between them. */
export function spanning(points: Point[], near: number, far: number, room: Room): Enclosure {
  const heights = points.map(([re, im]) => (Math.abs(im) * (far - near)) / 2 / Math.sqrt((re - near) * (far - re)));
  return { near, far, height: room.far * Math.max(...heights) };
}

/** −ln of the factor by which a step of the best methods shrinks the error, in the long run. */
function speedOf({ near, far, height }: Enclosure): number {
  return Math.log(((far + near) / 2 + Math.sqrt(near * far + height * height)) / ((far - near) / 2 + height));
}

/** A product on the Hamiltonian gains 1 / ‖A‖‖A⁻¹‖, which is at most `spread`. */
export function isHamiltonianFaster(enclosure: Enclosure, spread: number): boolean {
  return 4 * speedOf(enclosure) < spread;
}

export function isWithin([re, im]: Point, { near, far, height }: Enclosure): boolean {
  return re >= near && re <= far && (Math.abs(im) * (far - near)) / 2 <= height * Math.sqrt((re - near) * (far - re));
}

export function ellipseOn({ near, far, height }: Enclosure, unit = 1): LawSpec {
  return { kind: "ellipse", center: (unit * (far + near)) / 2, a: (unit * (far - near)) / 2, b: unit * height };
}

export function lawOn(enclosure: Enclosure): LawSpec {
  const { near, far, height } = enclosure;
  if (height > 0) return ellipseOn(enclosure);
  const [low, high] = [Math.sqrt(near), Math.sqrt(far)];
  // The law needs some width; this much is lost in rounding.
  const ratio = Math.max(1e-40, ((high - low) / (high + low)) ** 2);
  return { kind: "marchenko-pastur", ratio, variance: ((high + low) / 2) ** 2 };
}
