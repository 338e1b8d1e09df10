/** Pieces of the schemas that check a saved result. */
import * as z from "zod";

/** Quicker than `z.array(z.number())` on millions of values. */
function listOf(isItem: (item: unknown) => boolean): z.ZodType<unknown[]> {
  const isList = (value: unknown): boolean => Array.isArray(value) && value.length > 0 && value.every(isItem);
  return z.custom<unknown[]>(isList, "expected a list of numbers");
}

export const numbers = listOf(Number.isFinite);

export const curve = listOf((item) => item === null || Number.isFinite(item));

export const pair = z.tuple([z.number(), z.number()]);

export const some = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).min(1);

export const each = (names: readonly string[], schema: z.ZodType): Record<string, z.ZodType> =>
  Object.fromEntries(names.map((name) => [name, schema]));

function lengthsIn(value: unknown): number[] {
  if (Array.isArray(value)) return [value.length];
  return typeof value === "object" && value ? Object.values(value).flatMap(lengthsIn) : [];
}

/** An object whose lists, at any depth, run side by side. */
export function aligned(shape: z.ZodRawShape): z.ZodType {
  return z.object(shape).refine((value) => new Set(lengthsIn(value)).size === 1, "its lists differ in length");
}

export function header(spec: z.ZodRawShape): z.ZodRawShape {
  const run = z.object({ backend: z.string(), device: z.string(), instances: z.number(), seconds: z.number() });
  return { spec: z.object(spec), run, warnings: z.array(z.string()) };
}

export const linear = { problem: z.object({ kind: z.string() }), seed: z.number() };

export const stepped = { ...linear, steps: z.int().min(1) };

export const box = some(pair).optional();
