import { InputError } from "../../../base/errors.js";
import { evaluate } from "../../expression/operations.js";
import { parseFormula } from "../../expression/parse.js";
import type { Context } from "./method.js";

/** Reads a user's coefficient, given as a number, a formula in t or a list, at step t. */
export function coefficientAt(given: number | string | number[], key: string, context: Context): (t: number) => number {
  const field = `${context.field}.${key}`;
  if (typeof given === "number") return () => given;
  if (Array.isArray(given)) {
    if (given.length < context.steps) {
      throw new InputError(field, `has ${given.length} values, but there are ${context.steps} steps`);
    }
    return (t) => given[t - 1];
  }
  const formula = parseFormula(given, ["t"], field);
  return (t) => {
    const value = evaluate(formula, { t });
    if (!Number.isFinite(value)) throw new InputError(field, `the formula has no finite value at t = ${t}`);
    return value;
  };
}
