/** The learners of a spec, and the rules that they become once the losses are known. */
import * as z from "zod";
import { InputError } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { fields, label } from "../../base/spec/fields.js";
import { evaluate } from "../expression/operations.js";
import { parseFormula } from "../expression/parse.js";
import type { ActionSet } from "./actions.js";
import { type Leader, NOISES, type Rule } from "./job.js";

const scale = z.union([z.number().min(0), z.string()]).optional();
const oracleError = z.number().min(0).max(LIMITS.loss).optional();
const perturbed = { label, noise: z.enum(NOISES).default("centered"), scale, oracleError };

export const LEARNERS = [
  fields({ name: z.literal("ftpl"), ...perturbed }).describe(
    "follow the perturbed leader: the best action so far, with noise",
  ),
  fields({ name: z.literal("optimistic-ftpl"), ...perturbed, guess: z.string().default("last") }).describe(
    "ftpl with a guess at the next loss",
  ),
  fields({ name: z.literal("ftl"), label }).describe("follow the leader: the best action so far, with no noise"),
  fields({ name: z.literal("hedge"), label, scale }).describe("exponential weights on the actions"),
  fields({ name: z.literal("gradient"), label, scale }).describe("projected online gradient descent"),
] as const;

const learnerObjectSchema = z.discriminatedUnion("name", LEARNERS);
export const learnerSchema = z.union([z.enum(LEARNERS.map(({ shape }) => shape.name.value)), learnerObjectSchema]);

export type LearnerSpec = z.input<typeof learnerSchema>;
export type LearnerObject = z.output<typeof learnerObjectSchema>;

export function learnerObject(learner: z.output<typeof learnerSchema>): LearnerObject {
  if (typeof learner === "string") return learnerObjectSchema.parse({ name: learner });
  if (!("oracleError" in learner) || learner.oracleError) return learner;
  // An exact oracle has one filled spec, so that its checkpoints and shards match however it was written.
  const { oracleError: _, ...exact } = learner;
  return exact;
}

/** How much losses can differ between actions. */
export interface Steepness {
  /** The largest slope on the grid, for the ℓ₁ norm; for a table, the range. */
  slope: number;
  /** The largest difference within one round. */
  range: number;
}

export interface Setting {
  set: ActionSet;
  rounds: number;
  losses: Steepness;
  /** The learner's place in the spec, for messages. */
  field: string;
}

/** The ℓ₁ diameter. */
export function diameterOf({ actions }: ActionSet): number {
  return actions.widths.reduce((sum, width) => sum + width, 0);
}

/**
 * The scale in the losses' own units: the user's, or else the default.
 * @param noise The default for a perturbed leader.
 */
export function scaleOf(learner: LearnerObject, { set, rounds, losses, field }: Setting, noise: number): number {
  if (learner.name === "ftl") return 0;
  if (typeof learner.scale === "number") return learner.scale;
  if (typeof learner.scale === "string") {
    const value = evaluate(parseFormula(learner.scale, ["T"], `${field}.scale`), { T: rounds });
    if (value >= 0 && Number.isFinite(value)) return value;
    throw new InputError(`${field}.scale`, `must be a finite number of at least 0, got ${value} at T = ${rounds}`);
  }
  if (learner.name === "hedge")
    return losses.range * Math.sqrt(rounds / (8 * Math.log(Math.max(2, set.actions.count))));
  if (learner.name !== "gradient") return noise;
  const { widths } = set.actions;
  return (2 * losses.slope * Math.sqrt(widths.length * rounds)) / Math.hypot(...widths);
}

/** Beyond these, in the kernels' units, noise is nothing or everything, and the format would soon run out. */
const REACH = { f32: [1e-25, 1e25], f64: [1e-300, 1e300] };

/** @param unit The kernels' losses are the true ones divided by this. */
export function ruleOf(
  learner: LearnerObject,
  scale: number,
  { set, field }: Setting,
  unit: number,
  guess: Leader["guess"],
  format: keyof typeof REACH = "f32",
): Rule {
  const [faintest, strongest] = REACH[format];
  const { widths, shape } = set.actions;
  const tame = (value: number): number => Math.min(strongest, value);
  if (learner.name === "hedge") return { kind: "hedge", temperature: Math.max(faintest, tame(scale / unit)) };
  if (learner.name === "gradient") {
    if (!shape)
      throw new InputError(
        field,
        "gradient needs a box to move in; a table, a list of losses, a ball or a simplex has no slopes on a grid",
      );
    return { kind: "descent", steps: set.spacing.map((spacing) => tame(unit / (scale * spacing * spacing))) };
  }
  const scales = (widths.length > 0 ? widths : [1]).map((width) => tame((scale / unit) * width));
  if (learner.name === "ftl") return { kind: "leader", noise: "centered", scales, guess };
  const leader: Leader = { kind: "leader", noise: learner.noise, scales, guess };
  return learner.oracleError ? { ...leader, oracleError: tame(learner.oracleError / unit) } : leader;
}
