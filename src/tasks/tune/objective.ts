/** log₁₀ of what is made least, for candidate methods: the mean in theory where that is known, and else a sample's statistic. */

import * as z from "zod";
import { InputError } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import type { Pausable } from "../../base/pause.js";
import { withPauses } from "../../base/pause.js";
import { check } from "../../base/spec/check.js";
import { type Curves, iterate } from "../../math/linear/iterate.js";
import { procedureOf } from "../../math/linear/methods/compiled.js";
import type { MethodObject } from "../../math/linear/methods/index.js";
import { methodSchema, tuneMethod } from "../../math/linear/methods/index.js";
import { DEFINITIONS, factorOf, isRoot } from "../../math/linear/metrics.js";
import type { Problem } from "../../math/linear/problems/problem.js";
import { isFixed, type Procedure } from "../../math/linear/procedure.js";
import { infiniteFrom } from "../../math/linear/theory/infinite.js";
import type { Forecast } from "../../math/linear/theory/noisy/search.js";
import { meanSpace } from "../../math/linear/theory/spaces.js";
import type { CheckedTuneSpec } from "./spec.js";

/** Stands for zero, and for a sample's statistic that is too small for f64. */
export const FLOOR = { exact: -1e9, sampled: -324 };

/** The share of log₁₀ of the metric, or of 1, by which a search on a few modes may be off. */
const CONFIRMED = 1e-3;
const TIMED_TURNS = 4;

/** What the first candidate that is allowed settles for all. */
export interface Basis {
  candidate: MethodObject;
  procedure: Procedure;
  /** The curve of the theory that is searched. Without it, instances are sampled. */
  curve?: "exact" | "limit";
  /** For a candidate, where that curve is from the recursion of second moments. */
  seconds?: number;
}

export class Judge {
  /** Why the first candidate that is not allowed was refused. */
  private refusal?: InputError;
  private forecast?: Forecast;

  constructor(
    private readonly spec: CheckedTuneSpec,
    private readonly problem: Problem,
    private readonly signal?: AbortSignal,
  ) {}

  /** Throws the first refusal if none of the candidates is allowed. */
  async settle(candidates: MethodObject[]): Promise<Basis> {
    const { problem, signal } = this;
    const { statistic, y, steps } = this.spec;
    for (const candidate of candidates) {
      const procedure = await withPauses(this.compiled(candidate), signal);
      if (!procedure) continue;
      const first = { candidate, procedure };
      if (statistic === "mean" && (infiniteFrom(problem, procedure, y) ?? Infinity) <= steps)
        throw new InputError("statistic", `the mean of ${y} is infinite with these entries; tune the median`);
      if (statistic !== "mean" || isRoot(y) || procedure.kind === "adaptive") return first;
      if (isFixed(procedure) && steps <= LIMITS.theorySteps)
        return { ...first, curve: (await withPauses(meanSpace(problem, procedure), signal)) && "exact" };
      if (isFixed(procedure) && problem.ensemble.form !== "stream") return first;
      const { Forecast } = await import("../../math/linear/theory/noisy/search.js");
      this.forecast = await withPauses(Forecast.of(problem, procedure, steps), signal);
      const time = this.forecast && (await withPauses(this.forecast.time(procedure), signal));
      return { ...first, curve: this.forecast?.curve, seconds: time && time / 1e9 };
    }
    throw this.refusal;
  }

  *compiled(candidate: MethodObject): Pausable<Procedure | undefined> {
    const context = { problem: this.problem, steps: this.spec.steps, field: "method" };
    try {
      check(z.object({ method: methodSchema }), { method: candidate });
      return yield* procedureOf(candidate, tuneMethod(candidate, context), context);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.refusal ??= error;
      return undefined;
    }
  }

  /** Infinity where the method refuses a candidate's values. */
  *predicted(candidates: MethodObject[]): Pausable<number[]> {
    const values: number[] = [];
    for (const candidate of candidates) {
      const procedure = yield* this.compiled(candidate);
      const curves = procedure && (yield* this.curvesOf(procedure));
      values.push(curves ? this.logOf(curves) : Infinity);
    }
    return values;
  }

  /** What `predicted` takes for a candidate, by the clock. The first turns are slower, while the code is compiled. */
  *secondsFor(candidate: MethodObject): Pausable<number> {
    let least = Infinity;
    for (let turn = 0; turn < TIMED_TURNS; turn++) {
      const began = performance.now();
      yield* this.predicted([candidate]);
      least = Math.min(least, performance.now() - began);
    }
    return least / 1000;
  }

  /**
   * A search on a few modes ends with the best candidate on as many as it needs.
   * @returns Its value, or nothing if the search must be made again on more modes.
   */
  *confirmed(best: MethodObject, value: number): Pausable<number | undefined> {
    const { forecast } = this;
    const procedure = forecast && (yield* this.compiled(best));
    if (!procedure || procedure.kind === "adaptive") return value;
    const curves = yield* forecast.close(procedure, LIMITS.longTheorySeconds * 1e9);
    const closer = curves ? this.logOf(curves) : value;
    return Math.abs(closer - value) > CONFIRMED * Math.max(1, Math.abs(value)) && forecast.refine()
      ? undefined
      : closer;
  }

  private *curvesOf(procedure: Procedure): Pausable<Curves | undefined> {
    if (this.forecast) return procedure.kind === "adaptive" ? undefined : yield* this.forecast.rough(procedure);
    const space = isFixed(procedure) && (yield* meanSpace(this.problem, procedure));
    return space ? yield* iterate(space, procedure) : undefined;
  }

  private logOf(curves: Curves): number {
    const { y } = this.spec;
    const curve = curves[DEFINITIONS[y].quantity];
    const { value, exponent } = curve[curve.length - 1];
    const log = Math.log10(value) + Math.log10(factorOf(y, this.problem.unit)) + exponent * Math.log10(2);
    return Number.isNaN(log) ? Infinity : Math.max(FLOOR.exact, log);
  }
}
