/** log₁₀ of what is made least, for candidate methods: the exact mean where that is known, and else a sample's statistic. */

import * as z from "zod";
import { InputError } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import type { Pausable } from "../../base/pause.js";
import { withPauses } from "../../base/pause.js";
import { check } from "../../base/spec/check.js";
import { iterate } from "../../math/linear/iterate.js";
import { procedureOf } from "../../math/linear/methods/compiled.js";
import type { MethodObject } from "../../math/linear/methods/index.js";
import { methodSchema, tuneMethod } from "../../math/linear/methods/index.js";
import type { Fixed } from "../../math/linear/procedure.js";
import { infiniteFrom } from "../../math/linear/theory/infinite.js";
import { meanSpace } from "../../math/linear/theory/spaces.js";
import type { Options } from "../../runtime/options.js";
import { Supervisor } from "../../runtime/supervisor.js";
import { planFor } from "../estimate/plan.js";
import { estimateSchema } from "../estimate/spec.js";
import { estimatePlan } from "../estimate/task.js";
import type { Side } from "../fit/split.js";
import type { CheckedTuneSpec } from "./spec.js";

/** Stands for zero, and for a sample's statistic that is too small for f64. */
export const FLOOR = { exact: -1e9, sampled: -324 };
/** A sampled search runs the instances at least so often: for its grid, and for each round. */
const FEWEST_BATCHES = 10;

export class Judge {
  /** Settled by the first candidate that is allowed. */
  isExact?: boolean;
  /** Why the first candidate that is not allowed was refused. */
  refusal?: InputError;
  /** The validation is audited, and it alone gives figures that are reported as measured. */
  readonly supervisor: Supervisor;

  constructor(
    private readonly spec: CheckedTuneSpec,
    private readonly side: Side,
    private readonly options: Options,
  ) {
    this.supervisor = new Supervisor({ ...options, audit: false }, FEWEST_BATCHES * side.instances);
  }

  /** Throws the first refusal if none of the candidates is allowed. */
  *settle(candidates: MethodObject[]): Pausable<boolean> {
    const { statistic, y, steps } = this.spec;
    for (const candidate of candidates) {
      const procedure = yield* this.compiled(candidate);
      if (!procedure) continue;
      if (statistic === "mean" && (infiniteFrom(this.side.problem, procedure, y) ?? Infinity) <= steps)
        throw new InputError("statistic", `the mean of ${y} is infinite with these entries; tune the median`);
      this.isExact =
        statistic === "mean" &&
        y.endsWith("2") &&
        steps <= LIMITS.theorySteps &&
        !!(yield* meanSpace(this.side.problem, procedure));
      return this.isExact;
    }
    throw this.refusal;
  }

  /** Infinity where the method refuses a candidate's values. */
  values(candidates: MethodObject[]): Promise<number[]> {
    return this.isExact
      ? withPauses(this.exactValues(candidates), this.options.signal)
      : this.sampledValues(candidates);
  }

  private *compiled(candidate: MethodObject): Pausable<Fixed | undefined> {
    const context = { problem: this.side.problem, steps: this.spec.steps, field: "method" };
    try {
      check(z.object({ method: methodSchema }), { method: candidate });
      return (yield* procedureOf(candidate, tuneMethod(candidate, context), context)) as Fixed;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.refusal ??= error;
      return undefined;
    }
  }

  private *exactValues(candidates: MethodObject[]): Pausable<number[]> {
    const { problem } = this.side;
    const values = candidates.map(() => Infinity);
    for (const [index, candidate] of candidates.entries()) {
      const procedure = yield* this.compiled(candidate);
      const space = procedure && (yield* meanSpace(problem, procedure));
      if (!procedure || !space) continue;
      const curves = yield* iterate(space, procedure);
      const [curve, factor] = this.spec.y === "dist2" ? [curves.dist2, 1] : [curves.residual2, problem.unit ** 2];
      const { value, exponent } = curve[this.spec.steps];
      values[index] = Math.max(FLOOR.exact, Math.log10(value) + Math.log10(factor) + exponent * Math.log10(2));
    }
    return values;
  }

  /** Every batch has the same seed, and so the same instances. */
  private async sampledValues(candidates: MethodObject[]): Promise<number[]> {
    const { spec, side, supervisor } = this;
    const { steps, statistic } = spec;
    const options = { ...this.options, onProgress: undefined };
    const allowed: number[] = [];
    for (const [index, candidate] of candidates.entries())
      if (await withPauses(this.compiled(candidate), options.signal)) allowed.push(index);

    const values = candidates.map(() => Infinity);
    const most = Math.min(LIMITS.methods, Math.floor(LIMITS.curvePoints / steps));
    while (allowed.length > 0) {
      const batch = allowed.splice(0, most);
      const methods = batch.map((index) => ({ ...candidates[index], label: String(index) }));
      const { instances, seed } = side;
      const checked = check(estimateSchema, {
        problem: spec.problem,
        methods,
        instances,
        steps,
        seed,
        tails: statistic === "mean" ? spec.tails : "off",
      });
      // A law that is only assumed gives no theory curves, which nothing here would read.
      const plan = planFor(checked, { ...side.problem, lawIsAssumed: true });
      const result = await estimatePlan(plan, options, { began: performance.now(), supervisor });
      for (const [k, method] of result.methods.entries()) {
        const isHuge = method.worseThanStart[steps] > (statistic === "mean" ? 0 : 0.5);
        values[batch[k]] = Math.max(
          FLOOR.sampled,
          Math.log10(method[spec.y][statistic][steps] ?? (isHuge ? Infinity : 0)),
        );
      }
    }
    return values;
  }
}
