import type { Target } from "../../math/linear/table.js";
import type { Result } from "../../runtime/result.js";
import type { EstimateResult } from "../estimate/result.js";
import type { CheckedFitSpec } from "./spec.js";

/** Plain data for any `methods` list. Each array starts at t = 1; `docs/tune.md` has the recurrence. */
export type FittedMethod = { on: Target; step: number[] } & (
  | { name: "momentum"; momentum: number[] }
  | { name: "fitted"; momenta: number[][] }
);

export interface FitResult extends Result<CheckedFitSpec & { margin: number }> {
  method: FittedMethod;
  /** `method` first, then the problem's default methods, on instances that the fit never saw. */
  validation: EstimateResult;
  /** Which of the user's matrices, counted from 0, were kept from the fit. */
  heldOut?: number[];
}
