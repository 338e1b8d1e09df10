/**
 * Conjugate gradients and GMRES as one projection method, in f64. It keeps directions p with their images q = Tp, made
 * orthonormal in ⟨q_i, w_j⟩, where w is p for the energy and q for the residual. Every step projects the true residual
 * on all kept directions, so rounding leaves no floor.
 */
import type { Pausable } from "../pause.js";
import type { Curves } from "./iterate.js";
import type { Adaptive } from "./procedure.js";
import { addScaled, dot, type Space } from "./space.js";

/** After a move that leaves more than this share of ‖r‖², r is nearly an old direction (Jiránek and Rozložník, 2010). */
export const STALLED = 0.81;
/** A new direction is rounding noise once less than this many roundoffs of its length are left. */
export const EXHAUSTED = 64;

export function* adapt(space: Space, { minimise, keepsAll, period }: Adaptive, steps: number): Pausable<Curves> {
  const e = space.start.slice();
  const r = new Float64Array(e.length);
  const kept: { p: Float64Array; q: Float64Array; w: Float64Array }[] = [];
  const curves: Curves = { dist2: [], residual2: [] };
  let measured = space.evaluate(e, r);
  const initial = measured.dist2;
  let exponent = 0;
  let stalled = false;

  function addDirection(): void {
    const p = (stalled && kept.length > 0 ? kept[kept.length - 1].q : r).slice();
    const q = new Float64Array(e.length);
    const w = minimise === "energy" ? p : q;
    space.evaluate(p, q);
    const before = dot(q, w);
    for (const old of kept) {
      const overlap = dot(q, old.w);
      addScaled(p, -overlap, old.p);
      addScaled(q, -overlap, old.q);
    }
    const after = dot(q, w);
    // Starting afresh costs nothing once the space is used up, and lets the error shrink further.
    if (!(after > (EXHAUSTED * 2 ** -53) ** 2 * Math.abs(before))) {
      if (kept.splice(0).length > 0) addDirection();
      return;
    }
    for (const vector of [p, q]) vector.set(vector.map((value) => value / Math.sqrt(after)));
    if (!keepsAll) kept.length = 0;
    kept.push({ p, q, w });
  }

  for (let t = 0; t <= steps; t++) {
    if (t > 0 && t % period === 0) {
      yield;
      addDirection();
      const before = dot(r, r);
      for (const { p, q, w } of kept) {
        const share = dot(r, w);
        addScaled(e, -share, p);
        addScaled(r, -share, q);
      }
      stalled = minimise === "residual" && dot(r, r) > STALLED * before;
      // The directions have no scale, so only the error needs its exponent.
      const octaves = Math.round(Math.log2(dot(e, e) || 1) / 2);
      e.set(e.map((value) => value * 2 ** -octaves));
      exponent += 2 * octaves;
      measured = space.evaluate(e, r);
    }
    curves.dist2.push({ value: measured.dist2 / initial, exponent });
    curves.residual2.push({ value: measured.residual2 / initial, exponent });
  }
  return curves;
}
