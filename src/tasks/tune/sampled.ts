/** log₁₀ of a sample's statistic, for candidate methods. */

import { LIMITS } from "../../base/limits.js";
import { type Pausable, withPauses } from "../../base/pause.js";
import { check } from "../../base/spec/check.js";
import type { MethodObject } from "../../math/linear/methods/index.js";
import { secondsFor } from "../../runtime/forecast.js";
import type { Options } from "../../runtime/options.js";
import { Supervisor } from "../../runtime/supervisor.js";
import { type Plan, planFor } from "../estimate/plan.js";
import { curvesOf, lastOf } from "../estimate/result.js";
import { estimateSchema } from "../estimate/spec.js";
import { estimatePlan } from "../estimate/task.js";
import type { Side } from "../fit/split.js";
import { FLOOR, type Judge } from "./objective.js";
import type { CheckedTuneSpec } from "./spec.js";

/** A sampled search runs the instances at least so often: for its grid, and for each round. */
const FEWEST_BATCHES = 10;

export class Sampler {
  /** The validation is audited, and it alone gives figures that are reported as measured. */
  readonly supervisor: Supervisor;

  /** @param record As in `estimate`. */
  constructor(
    private readonly spec: CheckedTuneSpec,
    private readonly side: Side,
    private readonly options: Options,
    private readonly record?: number,
  ) {
    this.supervisor = new Supervisor({ ...options, audit: false }, FEWEST_BATCHES * side.instances);
  }

  /** Roughly the seconds that a candidate takes. */
  async secondsFor(candidate: MethodObject): Promise<number> {
    const { job } = await withPauses(this.planned([candidate]), this.options.signal);
    return secondsFor(job, this.side.instances, this.options);
  }

  /** Every batch has the same seed, and so the same instances. Infinity where the method refuses a candidate's values. */
  async values(candidates: MethodObject[], judge: Judge): Promise<number[]> {
    const { spec, supervisor } = this;
    const { steps, statistic, y } = spec;
    const options = { ...this.options, onProgress: undefined, onForecast: undefined };
    const allowed: number[] = [];
    for (const [index, candidate] of candidates.entries())
      if (await withPauses(judge.compiled(candidate), options.signal)) allowed.push(index);

    const values = candidates.map(() => Infinity);
    const most = Math.min(LIMITS.methods, Math.floor(LIMITS.curvePoints / (this.record ?? steps)));
    while (allowed.length > 0) {
      const batch = allowed.splice(0, most);
      const planning = this.planned(batch.map((index) => ({ ...candidates[index], label: String(index) })));
      const result = await estimatePlan(planning, options, { began: performance.now(), supervisor });
      for (const [k, method] of result.methods.entries()) {
        const isHuge = lastOf(method.worseThanStart) > (statistic === "mean" ? 0 : 0.5);
        const value = lastOf(curvesOf(method, y)[statistic]) ?? (isHuge ? Infinity : 0);
        values[batch[k]] = Math.max(FLOOR.sampled, Math.log10(value));
      }
    }
    return values;
  }

  private *planned(methods: MethodObject[]): Pausable<Plan> {
    const { problem, steps, statistic, y, tails } = this.spec;
    const { instances, seed } = this.side;
    const checked = check(estimateSchema, {
      problem,
      methods,
      instances,
      steps,
      seed,
      tails: statistic === "mean" ? tails : "off",
      record: this.record,
      metrics: y === "loss" ? [y] : undefined,
    });
    return { ...(yield* planFor(checked, this.side.problem)), skipsTheory: true };
  }
}
