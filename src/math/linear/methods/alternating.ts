import { InputError } from "../../../base/errors.js";
import { hasPlayers } from "../problems/problem.js";
import { assume, coefficient, defineMethod, stepSize, tuning } from "./method.js";

/**
 * Descent–ascent in which the second player sees the first one's move. Without momentum it circles a game's solution for
 * ever, and negative momentum draws it in (Gidel and others, "Negative momentum for improved game dynamics", 2019).
 */
export const alternating = defineMethod(
  {
    name: "alternating",
    summary: "on a game, one player moves and then the other",
    parameters: { step: stepSize, momentum: coefficient.default(0), ...tuning },
  },
  (spec, { problem, field }) => {
    if (!hasPlayers(problem))
      throw new InputError(field, "alternating needs two players, and this problem is not a game");
    const step = spec.step ?? 1 / (2 * assume(spec, problem).radius);
    const recipe = {
      parameters: { step, momentum: spec.momentum },
      start: { first: "0", second: "0" },
      update: [
        "first = momentum*first - step*F1(x)",
        "x = x + first",
        "second = momentum*second - step*F2(x)",
        "x = x + second",
      ],
    };
    return { filled: { step }, on: "operator", recipe };
  },
);
