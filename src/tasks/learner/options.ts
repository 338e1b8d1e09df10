/** The options of `createLearner`, and the scale and guess that they describe. */
import * as z from "zod";
import { InputError } from "../../base/errors.js";
import { formatValue } from "../../base/format.js";
import { check } from "../../base/spec/check.js";
import { fields, seed } from "../../base/spec/fields.js";
import { evaluate } from "../../math/expression/operations.js";
import { parseFormula } from "../../math/expression/parse.js";
import { axisNames, boxSchema, gridSchema } from "../../math/online/actions.js";
import { NOISES } from "../../math/online/job.js";
import type { Guess, Loss, Oracle } from "./types.js";

type GuessFunction = (x: number[], t: number) => number;

function callable<Type>(expected = "a function"): z.ZodType<Type, Type> {
  return z.custom<Type>((value) => typeof value === "function", {
    error: ({ input }) => `expected ${expected}, got ${formatValue(input)}`,
  });
}

export const lossSchema = callable<Loss>();

export const overridesSchema = fields({ guess: lossSchema.optional(), perturbation: z.unknown().optional() });

const optionsSchema = fields({
  name: z.enum(["ftpl", "optimistic-ftpl", "ftl"]).default("ftpl"),
  domain: boxSchema,
  scale: z.union([z.number().min(0), z.string()]).optional(),
  noise: z.enum(NOISES).optional(),
  guess: z.union([z.string(), callable<GuessFunction>("last, mean, a formula or a function")]).optional(),
  seed,
  oracle: callable<Oracle>().optional(),
  rounds: z.int().min(1).optional(),
  grid: gridSchema.optional(),
});

export type LearnerOptions = Omit<z.input<typeof optionsSchema>, "domain"> & {
  /** [low, high] for each axis. */
  domain: readonly (readonly number[])[];
};
type Settings = z.output<typeof optionsSchema>;

export function settingsOf(options: LearnerOptions): Settings {
  const settings = check(optionsSchema, options, "options");
  const { name, guess, oracle, grid } = settings;
  for (const key of ["scale", "noise"] as const) {
    if (name === "ftl" && settings[key] !== undefined) throw new InputError(key, "ftl has no noise; ftpl does");
  }
  if (name !== "optimistic-ftpl" && guess !== undefined)
    throw new InputError("guess", `${name} makes no guess; optimistic-ftpl does`);
  if (oracle && grid) throw new InputError("grid", "sets up the default oracle, so it does not go with your own");
  return settings;
}

/** Undefined where the scale is to follow the slopes of the losses. */
export function fixedScale({ name, scale, rounds }: Settings): number | undefined {
  if (name === "ftl") return 0;
  if (typeof scale !== "string") return scale;
  const value = formulaOf(scale, [], rounds, "scale")({});
  if (value >= 0 && Number.isFinite(value)) return value;
  throw new InputError("scale", `must be a finite number of at least 0, got ${value}`);
}

/** The guess for each round, from 1. */
export function guesser({ name, guess = "last", domain, rounds }: Settings): (t: number) => Guess {
  if (name !== "optimistic-ftpl") return () => "none";
  if (guess === "last" || guess === "mean") return () => guess;
  if (typeof guess === "function") return (t) => (x) => guess(x, t);
  const names = axisNames("x", domain.length);
  const formula = formulaOf(guess, [...names.flat(), "t"], rounds, "guess");
  return (t) => (x) => {
    const values: Record<string, number> = { t };
    for (const [axis, aliases] of names.entries()) for (const alias of aliases) values[alias] = x[axis];
    return formula(values);
  };
}

function formulaOf(
  text: string,
  variables: string[],
  rounds: number | undefined,
  field: string,
): (values: Record<string, number>) => number {
  const formula = parseFormula(text, [...variables, "T"], field);
  if (rounds === undefined && formula.some((node) => node.kind === "variable" && node.name === "T"))
    throw new InputError(field, "a formula in T needs the option rounds");
  return (values) => evaluate(formula, { ...values, T: rounds ?? 0 });
}
