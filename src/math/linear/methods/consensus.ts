import * as z from "zod";
import { assume, defineMethod, stepSize, tuning } from "./method.js";

/**
 * Consensus optimisation (Mescheder, Nowozin and Geiger, "The numerics of GANs", 2017). The defaults shrink every
 * eigenvalue of a game, and keep a real one from overshooting.
 */
export const consensus = defineMethod(
  {
    name: "consensus",
    summary: "descends along F and the gradient of ½‖F‖² at once",
    parameters: { step: stepSize, gamma: z.number().min(0).optional(), ...tuning },
  },
  (spec, { problem }) => {
    const norm = Math.sqrt(assume(spec, problem).hamiltonian.max);
    const { step = 1 / (2 * norm), gamma = 1 / norm } = spec;
    const recipe = { parameters: { step, gamma }, update: ["x = x - step*(F(x) + gamma*H(x))"] };
    return { filled: { step, gamma }, on: "operator", recipe };
  },
);
