import * as z from "zod";
import { assume, defineMethod, stepSize, tuning } from "./method.js";

/**
 * Lorraine, Acuna, Vicol and Duvenaud, "Complex momentum for optimization in games" (2022). The buffer re + i·im is
 * multiplied by momentum·e^(i·angle), and its real part moves the point.
 */
export const complexMomentum = defineMethod(
  {
    name: "complex-momentum",
    summary: "heavy ball whose momentum also turns by an angle",
    parameters: {
      step: stepSize,
      momentum: z.number().min(0).default(0.9),
      angle: z.number().default(Math.PI / 8),
      ...tuning,
    },
  },
  (spec, { problem }) => {
    const step = spec.step ?? 1 / (20 * assume(spec, problem).radius);
    const recipe = {
      parameters: { step, momentum: spec.momentum, angle: spec.angle },
      start: { re: "0", im: "0" },
      update: [
        "next = momentum*(cos(angle)*re - sin(angle)*im) - F(x)",
        "im = momentum*(sin(angle)*re + cos(angle)*im)",
        "re = next",
        "x = x + step*re",
      ],
    };
    return { filled: { step }, on: "operator", recipe };
  },
);
