/** The list of methods. A new one is a file beside this and a name in `METHODS`. */

import * as z from "zod";
import { LIMITS } from "../../../base/limits.js";
import type { Reading } from "../../../base/reading.js";
import { check } from "../../../base/spec/check.js";
import { prepareLaw } from "../laws/index.js";
import type { Problem } from "../problems/problem.js";
import { alternating } from "./alternating.js";
import { anchoredExtragradient } from "./anchored-extragradient.js";
import { asymptotic } from "./asymptotic.js";
import { averageCase } from "./average-case.js";
import { chebyshev } from "./chebyshev.js";
import { complexMomentum } from "./complex-momentum.js";
import { conjugateGradient } from "./conjugate-gradient.js";
import { consensus } from "./consensus.js";
import { extragradient } from "./extragradient.js";
import { finiteSize, offersFiniteSize } from "./finite-size.js";
import { fitted } from "./fitted.js";
import { gmres } from "./gmres.js";
import { gradient } from "./gradient.js";
import { hamiltonian } from "./hamiltonian.js";
import type { Context, Method, Tuned } from "./method.js";
import { momentum } from "./momentum.js";
import { nesterov } from "./nesterov.js";
import { optimistic } from "./optimistic.js";
import { polyak } from "./polyak.js";
import { rule } from "./rule.js";
import { sgd } from "./sgd.js";
import { silver } from "./silver.js";
import { worstCase } from "./worst-case.js";

const METHODS = [
  averageCase,
  asymptotic,
  finiteSize,
  worstCase,
  gradient,
  sgd,
  hamiltonian,
  polyak,
  nesterov,
  chebyshev,
  extragradient,
  optimistic,
  alternating,
  anchoredExtragradient,
  consensus,
  complexMomentum,
  silver,
  momentum,
  rule,
  fitted,
  conjugateGradient,
  gmres,
];

type Schema = (typeof METHODS)[number]["schema"];

const methodObjectSchema = z.discriminatedUnion("name", METHODS.map(({ schema }) => schema) as [Schema, ...Schema[]]);
export const methodSchema = z.union([z.enum(METHODS.map(({ schema }) => schema.shape.name.value)), methodObjectSchema]);

export type MethodSpec = z.input<typeof methodSchema>;
export type MethodObject = z.output<typeof methodObjectSchema>;

function methodNamed(name: MethodObject["name"]): Method<z.ZodObject> {
  return METHODS.find(({ schema }) => schema.shape.name.value === name) as Method<z.ZodObject>;
}

export function asObject(method: z.output<typeof methodSchema>): MethodObject {
  return typeof method === "string" ? check(methodObjectSchema, { name: method }) : method;
}

/** Whether the method draws mini-batches. */
export function hasBatch(method: z.output<typeof methodSchema>): boolean {
  const spec = asObject(method);
  return spec.name === "sgd" || ("batch" in spec && spec.batch !== undefined);
}

/** Reads what a method needs before `tuneMethod`. */
export function prepareMethod(method: z.output<typeof methodSchema>, field: string, reading: Reading): Promise<void> {
  return prepareLaw(typeof method === "object" && "law" in method ? method.law : undefined, `${field}.law`, reading);
}

export function tuneMethod(spec: MethodObject, context: Context): Tuned<MethodObject> {
  return methodNamed(spec.name).tune(spec, context) as Tuned<MethodObject>;
}

/** The problem's usual comparison, with `finite-size` in second place where it is known. */
export function defaultMethods(problem: Problem, steps: number): MethodObject[] {
  const names = offersFiniteSize(problem, steps) ? problem.methods.toSpliced(1, 0, "finite-size") : problem.methods;
  const methods = names.map((name) => check(methodObjectSchema, { name }));
  const isLinear = ({ name }: MethodObject): boolean => "average" in methodNamed(name).schema.shape;
  return problem.noise || steps > LIMITS.steps ? methods.filter(isLinear) : methods;
}

export function takesMargin({ name }: MethodObject): boolean {
  return "margin" in methodNamed(name).schema.shape;
}

export function numericParameters({ name }: MethodObject): string[] {
  return Object.entries(methodNamed(name).schema.shape).flatMap(([key, schema]) =>
    schema.safeParse(0.5).success ? key : [],
  );
}

export const METHOD_SCHEMAS = METHODS.map(({ schema }) => schema);
