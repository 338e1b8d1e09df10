import type { Wide } from "../../../math/statistics/wide.js";
import type { Sampler } from "../sampler.js";

/** A sampler of planted instances. */
export interface Planter extends Sampler {
  /** Of the instances that were last sampled, by lane. */
  weights: Wide[];
}
