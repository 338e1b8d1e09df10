/** What is measured of a method at each step. */

export const METRICS = ["dist2", "residual2", "dist", "residual"] as const;

export type Metric = (typeof METRICS)[number];

export type Curve = (number | null)[];

/** Each curve is there only where it is known. */
export interface Theory {
  /** The mean as the size grows without bound. */
  limit?: Curve;
  /** The mean at this size. */
  exact?: Curve;
  /** The value at the worst eigenvalue within the limit law's support. */
  worstCase?: Curve;
}
