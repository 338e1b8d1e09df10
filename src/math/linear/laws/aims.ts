/** The three methods that a law defines. */
import type { Row, Schedule } from "../table.js";
import type { Law } from "./law.js";
import { chebyshevSchedule } from "./minimax.js";

export const AIMS = {
  optimal: (law: Law): Schedule => law.optimal(),
  asymptotic: (law: Law): Schedule => law.asymptotic(),
  worstCase: (law: Law): Schedule =>
    law.real ? chebyshevSchedule(law.modulus, law.gap) : (): Row => law.heavyBall ?? { step: law.gradientStep },
};
export type Aim = keyof typeof AIMS;
