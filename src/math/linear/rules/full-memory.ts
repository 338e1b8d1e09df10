/** The routine of a method that has a weight on every past move, and so keeps them all. */

import type { Schedule } from "../table.js";
import type { Circumstances } from "./compile.js";
import type { Instruction, Routine, Step } from "./routine.js";
import { outlineOn, POINT, PRODUCT } from "./routine.js";

export function fullMemoryRoutine(
  schedule: Schedule,
  { on, unit, average }: Pick<Circumstances, "on" | "unit" | "average">,
): Routine {
  const outline = outlineOn(on);
  const [x, firstMove] = average ? [2, 3] : [POINT, 2];
  function at(t: number): Step {
    if (t === 0)
      return average
        ? { instructions: [{ terms: [POINT], into: x }], weights: [1] }
        : { instructions: [], weights: [] };
    const { step, momenta = [] } = schedule(t);
    const move = firstMove + t - 1;
    const instructions: Instruction[] = [
      { terms: [PRODUCT, ...momenta.map((_, j) => firstMove + j)], into: move },
      { terms: [x, move], into: x },
    ];
    const weights = [-step * unit ** (on === "hamiltonian" ? 2 : 1), ...momenta, 1, 1];
    if (!average) return { instructions, weights };
    return {
      instructions: [
        { operator: outline.measure, from: x, into: PRODUCT },
        ...instructions,
        { terms: [POINT, x], into: POINT },
      ],
      weights: [...weights, t / (t + 1), 1 / (t + 1)],
    };
  }
  return { ...outline, usesProduct: !average, at };
}
