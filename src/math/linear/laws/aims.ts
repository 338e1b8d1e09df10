/** The three methods that a law defines. */

import type { Recipe } from "../rules/rule.js";
import { constantMomentum, descent, withMomentum } from "../rules/rule.js";
import type { Law } from "./law.js";
import { chebyshevSchedule } from "./minimax.js";

export const AIMS = {
  optimal: (law: Law): Recipe => law.optimal(),
  asymptotic: (law: Law): Recipe => law.asymptotic(),
  worstCase(law: Law): Recipe {
    if (law.real) return withMomentum(chebyshevSchedule(law.modulus, law.gap));
    return law.heavyBall ? constantMomentum(law.heavyBall) : descent(law.gradientStep);
  },
};
export type Aim = keyof typeof AIMS;
