import * as z from "zod";
import { coefficient, defineMethod } from "./method.js";

/** The user's own method, as it is printed. `../rules/` compiles it. */
export const rule = defineMethod(
  {
    name: "rule",
    summary: "your own method, written as it is printed",
    parameters: {
      parameters: z.record(z.string(), coefficient).optional(),
      start: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
      update: z.union([z.string(), z.array(z.string())]),
      output: z.string().optional(),
    },
  },
  ({ parameters, start, update, output }) => ({
    filled: {},
    on: "operator",
    recipe: { parameters, start, update, output },
  }),
);
