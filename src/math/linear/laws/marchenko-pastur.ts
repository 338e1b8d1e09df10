/**
 * The limit of the non-zero eigenvalues of M Mᵀ, for M with `ratio` rows to a column and entries of variance
 * `variance` / columns. The optimal momentum is from Pedregosa and Scieur (2020).
 */

import * as z from "zod";
import { fields } from "../../../base/spec/fields.js";
import type { Rule } from "../rules/rule.js";
import { constantMomentum, withMomentum } from "../rules/rule.js";
import { intervalEdge, type Law, type Recurrence } from "./law.js";
import { optimalMomentum, type Pivots, recurrenceOf, withRidge } from "./pivots.js";

export const marchenkoPasturSchema = fields({
  kind: z.literal("marchenko-pastur"),
  ratio: z.number().positive(),
  variance: z.number().positive().default(1),
  ridge: z.number().min(0).optional(),
});

export function marchenkoPastur(ratio: number, variance: number): Law {
  const root = Math.sqrt(ratio);
  const modulus = { min: variance * (1 - root) ** 2, max: variance * (1 + root) ** 2 };
  const mean = variance * Math.max(1, ratio);
  const middle = variance * (1 + ratio);
  return {
    real: true,
    modulus,
    gradientStep: 1 / middle,
    optimal(): Rule {
      const rho = (1 + ratio) / root;
      let delta = 0;
      return withMomentum(() => {
        delta = 1 / (-rho - delta);
        return { step: -delta / (variance * root), momentum: -(1 + rho * delta) };
      });
    },
    asymptotic: () => constantMomentum({ step: 1 / mean, momentum: Math.min(ratio, 1 / ratio) }),
    widened(margin: number): Law {
      const [near, far] = [Math.sqrt(modulus.min), Math.sqrt(modulus.max * (1 + margin))];
      return marchenkoPastur(((far - near) / (far + near)) ** 2, ((far + near) / 2) ** 2);
    },
    recurrence(size: number): Recurrence {
      const band = new Float64Array(size).fill(variance * root);
      return { diagonal: new Float64Array(size).fill(middle).fill(mean, 0, 1), below: band, above: band };
    },
    edge: intervalEdge(modulus),
  };
}

/** The limit for M Mᵀ + ridge·I. With more rows than columns, the kernel of M Mᵀ becomes an atom at the ridge. */
export function ridgedMarchenkoPastur(ratio: number, variance: number, ridge: number): Law {
  const plain = marchenkoPastur(ratio, variance).modulus;
  const bulk = { min: plain.min + ridge, max: plain.max + ridge };
  const hasAtom = ratio > 1;
  const modulus = hasAtom ? { min: ridge, max: bulk.max } : bulk;
  const pivots = (): Pivots => withRidge(() => [variance, variance * ratio], ridge, 0);
  const step = 4 / (Math.sqrt(bulk.min) + Math.sqrt(bulk.max)) ** 2;
  return {
    real: true,
    modulus,
    gradientStep: 2 / (modulus.min + modulus.max),
    optimal: () => withMomentum(optimalMomentum(pivots())),
    asymptotic: () => constantMomentum({ step, momentum: (step * variance) ** 2 * ratio }),
    widened(margin: number): Law {
      const [near, far] = [Math.sqrt(plain.min), Math.sqrt(plain.max + margin * bulk.max)];
      const [sum, difference] = [((far + near) / 2) ** 2, ((far - near) / 2) ** 2];
      return hasAtom
        ? ridgedMarchenkoPastur(sum / difference, difference, ridge)
        : ridgedMarchenkoPastur(difference / sum, sum, ridge);
    },
    recurrence: (size) => recurrenceOf(pivots(), size),
    edge: intervalEdge(bulk),
    atom: hasAtom ? ridge : undefined,
  };
}
