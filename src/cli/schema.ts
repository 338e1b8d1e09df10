/** What the flags and the help need to know of a schema. */
import * as z from "zod";
import { isRefused } from "../base/spec/fields.js";

export type Schema = z.core.$ZodType;

export interface Choice {
  name: string;
  description: string;
  fields: [string, Schema][];
}

/** The schema itself and the ones that it wraps, outermost first. */
function layers(schema: Schema): Schema[] {
  const wraps = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault;
  return wraps ? [schema, ...layers(schema.unwrap())] : [schema];
}

/** The forms that a value may take: the members of a union, or just the one. */
export function formsOf(schema: Schema): Schema[] {
  const [bare] = layers(schema).slice(-1);
  return bare instanceof z.ZodUnion && !(bare instanceof z.ZodDiscriminatedUnion)
    ? bare.options.flatMap(formsOf)
    : [bare];
}

/** The objects among a value's forms. */
export function objectsOf(schema: Schema): z.ZodObject[] {
  return formsOf(schema)
    .flatMap((form) => (form instanceof z.ZodDiscriminatedUnion ? form.options : [form]))
    .filter((form) => form instanceof z.ZodObject);
}

/** The schema of an item, if the value may be a list. */
export function itemOf(schema: Schema): Schema | undefined {
  return formsOf(schema).find((form) => form instanceof z.ZodArray)?.element;
}

/** Whether the value is a pair of numbers, and nothing else. */
export function isRange(schema: Schema): boolean {
  return formsOf(schema).every((form) => form instanceof z.ZodTuple && form.def.items[0] instanceof z.ZodNumber);
}

export function descriptionOf(schema: Schema): string {
  return (
    layers(schema)
      .map((layer) => z.globalRegistry.get(layer)?.description)
      .find(Boolean) ?? ""
  );
}

export function defaultOf(schema: Schema): unknown {
  return layers(schema).find((layer) => layer instanceof z.ZodDefault)?.def.defaultValue;
}

export function isRequired(schema: Schema): boolean {
  return layers(schema).length === 1;
}

/** The named objects that a value or its items may be, such as the kinds of problem or the methods. */
export function choicesOf(schema: Schema): Choice[] {
  const union = formsOf(itemOf(schema) ?? schema).find((form) => form instanceof z.ZodDiscriminatedUnion);
  if (!union) return [];
  return union.options.map((option) => {
    const { [union.def.discriminator]: tag, ...shape } = (option as z.ZodObject).shape;
    return {
      name: (tag as z.ZodLiteral<string>).value,
      description: descriptionOf(option),
      fields: Object.entries(shape).filter(([, field]) => !isRefused(field)),
    };
  });
}
