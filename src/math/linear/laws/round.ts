/**
 * The uniform laws on a disk and on a circle, of centre C and radius R < C. The powers of (λ − C) are orthogonal for
 * both, so the optimal method averages gradient descent (Domingo-Enrich, Pedregosa and Scieur, 2021):
 *
 *     y_t = y_{t−1} − F(y_{t−1})/C,   x_t = Σ β_k y_k / Σ β_k,   β_t = 1 / E|1 − λ/C|^2t
 */

import * as z from "zod";
import { fields, scale } from "../../../base/spec/fields.js";
import type { Rule } from "../rules/rule.js";
import { type Atoms, type Law, midAngles } from "./law.js";

export const roundFields = {
  center: scale.describe("centre of the eigenvalues"),
  radius: z.number().min(0).describe("radius of the eigenvalues, below the centre"),
};

export function refuseOriginInside(
  { center, radius }: { center: number; radius: number },
  context: z.RefinementCtx,
): void {
  if (radius < center) return;
  const message = `must be below center (${center}), got ${radius}: no method converges on a spectrum around 0`;
  context.addIssue({ code: "custom", path: ["radius"], message });
}

export const diskSchema = fields({ kind: z.literal("disk"), ...roundFields }).superRefine(refuseOriginInside);
export const circleSchema = fields({ kind: z.literal("circle"), ...roundFields }).superRefine(refuseOriginInside);

export function roundLaw(kind: "disk" | "circle", center: number, radius: number): Law {
  const q = (radius / center) ** 2;
  /** β_{t−1} / β_t is q times this. The weights themselves would overflow. */
  const damping = (t: number): number => (kind === "disk" ? t / (t + 1) : 1);
  return {
    real: false,
    modulus: { min: center - radius, max: center + radius },
    gradientStep: 1 / center,
    optimal: () => averagedDescent(center, (t, odds) => q * damping(t) * (1 + odds)),
    asymptotic: () => averagedDescent(center, () => q / (1 - q)),
    widened(margin: number): Law {
      const growth = (margin * (center + radius)) / 2;
      return roundLaw(kind, center + growth, radius + growth);
    },
    recurrence: (size) => ({
      diagonal: new Float64Array(size).fill(center),
      below: Float64Array.from({ length: size }, (_, k) => radius * Math.sqrt(damping(k + 1))),
      above: new Float64Array(size),
    }),
    quadrature: kind === "circle" ? (degree): Atoms => aroundCircle(center, radius, degree) : undefined,
    edge: (angle) => [center + radius * Math.cos(angle), radius * Math.sin(angle)],
  };
}

function aroundCircle(center: number, radius: number, degree: number): Atoms {
  const angles = midAngles(Math.ceil((degree + 1) / 2));
  return {
    re: angles.map((angle) => center + radius * Math.cos(angle)),
    im: angles.map((angle) => radius * Math.sin(angle)),
    weight: angles.map(() => 1),
  };
}

/** `odds` is the weight of the past against that of y. */
function averagedDescent(center: number, nextOdds: (t: number, odds: number) => number): Rule {
  let odds = 0;
  return {
    parameters: { center },
    start: { y: "x0" },
    update: ["y = y - F(y)/center", "x = (odds*x + y)/(1 + odds)"],
    computed: {
      names: ["odds"],
      at(t): object {
        odds = nextOdds(t, odds);
        return { odds };
      },
    },
  };
}
