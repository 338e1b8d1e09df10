/** An instance is a number, so any share of a job is a range. */

export interface Range {
  first: number;
  count: number;
}

/** Plain data that tells a back end what to compute for any instance. */
export interface Job {
  /** How many quantities an instance yields. */
  cells: number;
  /** Roughly the multiply-adds of one instance: it sizes the first range. */
  work: number;
}
