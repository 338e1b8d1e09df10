/** Runs a routine from rest, until it arrives or something is wrong. */

import { Interpreter } from "../../math/linear/rules/interpreter.js";
import type { Routine, Step } from "../../math/linear/rules/routine.js";
import type { Operator } from "../../math/linear/rules/syntax.js";
import type { Measurement } from "../../math/linear/space.js";
import { type Multiply, norm, UNMEASURED } from "../../math/linear/space.js";
import type { Pace } from "./pace.js";
import type { SolveState } from "./state.js";

/** Growth that no transient explains. */
const DIVERGED = 1e12;

export type Ending = "tolerance" | "steps" | "least-squares" | "diverged" | "behind";

export async function runPhase(state: SolveState, routine: Routine, pace?: Pace): Promise<Ending> {
  const { x, r, system } = state;
  const { measure } = routine;
  const g = measure === "F" ? r : system.workspace.gradient;
  const spare = measure === "H" ? r : new Float64Array(r.length);

  /** From F at a point to the operator's value there. */
  function finish(F: Float64Array, into: Float64Array, operator: Operator): void {
    if (operator === "H") (system.transposed as Multiply)(F, into);
    else if (into !== F) into.set(F);
    if (operator === "F1") into.fill(0, system.split);
    if (operator === "F2") into.fill(0, 0, system.split);
  }
  function evaluate(point: Float64Array, into: Float64Array, operator: Operator = "F"): Measurement {
    const F = operator === "H" ? spare : into;
    system.evaluate(point, F);
    finish(F, into, operator);
    return UNMEASURED;
  }
  function gradient(): number {
    finish(r, g, measure);
    return measure === "H" ? norm(g) : state.residual;
  }
  const interpreter = new Interpreter({ evaluate }, [x, g, ...system.workspace.spare], system.workspace.sumOfThree);
  function advance(t: number): Step {
    const step = routine.at(t);
    interpreter.run(step);
    pace?.follow(step);
    return step;
  }

  // A call in a rule's start may use the residual's place.
  if (advance(0).instructions.some((each) => "operator" in each)) state.measure();
  const initial = gradient();
  for (let t = 1, length = initial; ; t++) {
    if (state.solved) return "tolerance";
    if (!(length <= DIVERGED * initial)) return "diverged";
    if (measure === "H" && state.isLeastSquares(length)) return "least-squares";
    if (state.spent) return "steps";
    if (t > 1 && pace?.isBehind(length / initial)) return "behind";
    advance(t);
    state.measure();
    length = gradient();
    const pause = state.step();
    if (pause) await pause;
  }
}
