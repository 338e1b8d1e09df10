/** From a tuned method to what runs it: a routine for the interpreter, or a procedure for a back end. */

import { InputError } from "../../../base/errors.js";
import { formatCount } from "../../../base/format.js";
import { LIMITS } from "../../../base/limits.js";
import type { Pausable } from "../../../base/pause.js";
import { hasPlayers } from "../problems/problem.js";
import type { Procedure } from "../procedure.js";
import { fixedOf } from "../rules/as-table.js";
import type { Circumstances } from "../rules/compile.js";
import { compile } from "../rules/compile.js";
import { fullMemoryRoutine } from "../rules/full-memory.js";
import type { Routine, Step } from "../rules/routine.js";
import type { MethodObject } from "./index.js";
import type { Context, Prescribed, Tuned } from "./method.js";
import { assume } from "./method.js";

/** What is run is the problem's operator divided by `unit`. */
type Running = Pick<Circumstances, "unit" | "squareSign">;

export function routineOf(
  spec: MethodObject,
  { on, recipe }: Prescribed,
  { problem, steps, field }: Context,
  running: Running,
): Routine {
  const shared = { ...running, on, average: "average" in spec && spec.average };
  if ("fullMemory" in recipe) return fullMemoryRoutine(recipe.fullMemory, shared);
  const assumed = assume({}, problem);
  return compile(recipe, {
    ...shared,
    steps,
    L: assumed.radius,
    mu: assumed.on === "operator" ? assumed.law.modulus.min : Math.sqrt(assumed.hamiltonian.min),
    isGame: hasPlayers(problem),
    field,
    parametersField: spec.name === "rule" ? `${field}.parameters` : field,
  });
}

export function* procedureOf(spec: MethodObject, tuned: Tuned<unknown>, context: Context): Pausable<Procedure> {
  const { problem, steps, field } = context;
  if (steps > LIMITS.longSteps && ("adaptive" in tuned ? tuned.adaptive.keepsAll : "fullMemory" in tuned.recipe)) {
    const most = formatCount(LIMITS.longSteps);
    throw new InputError(
      field,
      `keeps a vector for every step, so it may take ${most} steps, got ${formatCount(steps)}`,
    );
  }
  if ("adaptive" in tuned) return tuned.adaptive;
  const squareSign = { real: 1, imaginary: -1, complex: undefined }[problem.spectrum];
  const routine = routineOf(spec, tuned, context, { unit: problem.unit, squareSign });
  return yield* fixedOf(withinLimit(routine, field), steps, field, problem.firstPlayer);
}

function withinLimit(routine: Routine, field: string): Routine {
  function at(t: number): Step {
    const step = routine.at(t);
    for (let k = 0; k < step.weights.length; k++) {
      if (Math.abs(step.weights[k]) <= LIMITS.coefficient) continue;
      throw new InputError(field, `a coefficient at t = ${t} is over ${LIMITS.coefficient} times the problem's scale`);
    }
    return step;
  }
  return { ...routine, at };
}
