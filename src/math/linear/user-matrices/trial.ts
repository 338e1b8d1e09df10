/**
 * Eigenvalues tell only how a matrix that is not normal behaves in the long run: tuned closely to them, a method may
 * first grow by many digits. So a tuning is tried on the matrices themselves, beside a cautious one.
 */

import type { Pausable } from "../../../base/pause.js";
import { Draws, STREAM } from "../../random/generator.js";
import { iterate } from "../iterate.js";
import { fixedOf } from "../rules/as-table.js";
import { compile } from "../rules/compile.js";
import type { Recipe, Rule } from "../rules/rule.js";
import { dot, type Multiply, operatorSpace } from "../space.js";
import { type Analysed, withoutKernel } from "./analyse.js";

const STEPS = 64;
/** A small matrix gets several starts, which have about this many entries in all. In a large one they all fare alike. */
const [ENTRIES, MOST_STARTS] = [128, 4];

/** One matrix without its kernel, divided by the problem's unit. */
export interface Operator {
  multiply: Multiply;
  starts: Float64Array[];
}

export async function operatorOf(analysed: Analysed, unit: number): Promise<Operator> {
  const [rank, { cols }, entries] = [analysed.moduli.length, analysed.matrix, await withoutKernel(analysed)];
  const multiply: Multiply = (x, into) => {
    for (let i = 0; i < rank; i++) into[i] = dot(x, entries.subarray(i * cols)) / unit;
  };
  const length = Math.min(MOST_STARTS, Math.ceil(ENTRIES / rank));
  return { multiply, starts: Array.from({ length }, (_, k) => new Draws(0, k).row(STREAM.start, 0, rank)) };
}

/** The first candidate whose error never rises above both the start and the cautious one's, and ends below that. */
export function* firstSafe<Candidate>(
  operators: Operator[],
  candidates: Candidate[],
  cautious: Candidate,
  recipeFor: (candidate: Candidate) => Recipe,
): Pausable<Candidate> {
  const allowed = yield* worstErrors(operators, recipeFor(cautious));
  for (const candidate of candidates) {
    const errors = yield* worstErrors(operators, recipeFor(candidate));
    if (errors.every((error, t) => error <= Math.max(t < STEPS ? 1 : 0, allowed[t]))) return candidate;
  }
  return cautious;
}

/** At each step, the greatest dist² on any of the operators. */
function* worstErrors(operators: Operator[], recipe: Recipe): Pausable<number[]> {
  const around = { steps: STEPS, L: 1, mu: 0, field: "", parametersField: "", isGame: false };
  const method = yield* fixedOf(compile(recipe as Rule, { ...around, on: "operator", unit: 1 }), STEPS, "");
  let worst = Array<number>(STEPS + 1).fill(0);
  for (const { multiply, starts } of operators) {
    for (const start of starts) {
      const { dist2 } = yield* iterate(operatorSpace(multiply, start), method);
      worst = dist2.map(({ value, exponent }, t) => Math.max(worst[t], value * 2 ** exponent));
    }
  }
  return worst;
}
