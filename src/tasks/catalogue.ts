/** What the methods and the learners are, for a list or a menu. */
import * as z from "zod";
import { InputError } from "../base/errors.js";
import { withPauses } from "../base/pause.js";
import type { Reading } from "../base/reading.js";
import { check } from "../base/spec/check.js";
import { isRefused } from "../base/spec/fields.js";
import { withReading } from "../io/reading.js";
import {
  asObject,
  hasBatch,
  METHOD_SCHEMAS,
  type MethodObject,
  type MethodSpec,
  methodSchema,
  prepareMethod,
} from "../math/linear/methods/index.js";
import type { Context } from "../math/linear/methods/method.js";
import { printedRule, type TypedRule } from "../math/linear/methods/printed.js";
import { problemOf } from "../math/linear/problems/index.js";
import { prepareExactLaw } from "../math/linear/theory/exact/law.js";
import { LEARNERS } from "../math/online/learners.js";
import { checkOptions, type Options } from "../runtime/options.js";
import { type EstimateSpec, estimateSchema } from "./estimate/spec.js";

export interface CatalogueEntry<Name extends string = string> {
  name: Name;
  /** What it is, in a line. */
  summary: string;
  /** The keys that it takes beside `name` and `label`. */
  parameters: string[];
}

function entryOf<Name extends string>({ shape, description = "" }: z.ZodObject): CatalogueEntry<Name> {
  const isTaken = (key: string): boolean => key !== "name" && key !== "label" && !isRefused(shape[key]);
  return { name: shape.name.value, summary: description, parameters: Object.keys(shape).filter(isTaken) };
}

/** The methods of `estimate`. */
export function listMethods(): CatalogueEntry<MethodObject["name"]>[] {
  return METHOD_SCHEMAS.map(entryOf<MethodObject["name"]>);
}

/** The learners of `regret` and `equilibrium`. */
export function listLearners(): CatalogueEntry[] {
  return LEARNERS.map(entryOf);
}

type Setting = Pick<EstimateSpec, "problem" | "steps">;

/** A built-in method, tuned for a problem, as a rule to change. */
export async function asRule(
  method: MethodSpec,
  setting: Setting,
  options: Pick<Options, "signal" | "files"> = {},
): Promise<TypedRule> {
  const given = asObject(check(z.object({ method: methodSchema }), { method }).method);
  const { rule } = await withReading(checkOptions(options), async (reading) => {
    const context = await contextFor(setting, reading, given);
    await prepareMethod(given, "method", reading);
    return { rule: printedRule(given, context), warnings: [] };
  });
  if (rule) return rule;
  throw new InputError("method", `${given.name} is no rule here: it adapts to each instance, or keeps every past move`);
}

/** What a method, or any of them, is tuned from. */
export async function contextFor(setting: Setting, reading: Reading, method?: MethodObject): Promise<Context> {
  const spec = check(estimateSchema, setting);
  const problem = await problemOf(spec.problem, { ...spec, hasBatches: !!method && hasBatch(method) }, reading);
  if (!method || method.name === "finite-size") await withPauses(prepareExactLaw(problem, spec.steps), reading.signal);
  return { problem, steps: spec.steps, field: "method" };
}
