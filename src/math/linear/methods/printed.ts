/** A built-in method, tuned for a problem, as a rule that a user could have typed. */

import type { MethodObject } from "./index.js";
import { tuneMethod } from "./index.js";
import type { Context } from "./method.js";

export type TypedRule = MethodObject & { name: "rule" };

/** Nothing for a method that is no rule: it adapts to each instance, or keeps every past move. */
export function printedRule(spec: MethodObject, context: Context): TypedRule | undefined {
  const tuned = tuneMethod(spec, context);
  if ("adaptive" in tuned || "fullMemory" in tuned.recipe) return undefined;
  const { parameters, start, update, output, computed } = tuned.recipe;
  const rows = Array.from({ length: context.steps }, (_, k) => Object(computed?.at(k + 1)));
  const lists = (computed?.names ?? []).map((name) => [name, rows.map((row) => row[name] ?? 0)]);
  const { batch } = Object({ ...spec, ...tuned.filled });
  const called = (text: string): string => (tuned.on === "hamiltonian" ? text.replaceAll("F(", "H(") : text);
  return {
    name: "rule",
    label: spec.label ?? spec.name,
    parameters: { ...parameters, ...Object.fromEntries(lists) },
    ...(start && {
      start: Object.fromEntries(
        Object.entries(start).map(([name, first]) => [name, typeof first === "string" ? called(first) : first]),
      ),
    }),
    update: [update].flat().map(called),
    ...(output && { output }),
    ...("average" in spec && spec.average && { average: true }),
    ...(batch && { batch }),
  };
}
