/** Schema pieces that every task shares. */
import * as z from "zod";
import { formatList } from "../format.js";
import { LIMITS } from "../limits.js";

export const FORMAT = 1;

/** An object that refuses unknown keys, and says which ones it has. */
export function fields<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = formatList(Object.keys(shape));
  return z.strictObject(shape, {
    error: ({ code }) => (code === "unrecognized_keys" ? `unknown key; the keys here are ${known}` : undefined),
  }) as z.ZodObject<Shape, z.core.$strict>;
}

/** A key that is there only to be refused with its reason. */
export function isRefused(schema: z.core.$ZodType): boolean {
  return z.globalRegistry.get(schema)?.refused === true;
}

export function count(limit: number): z.ZodNumber {
  return z.number().min(1).max(limit).int();
}

export const scale = z
  .number()
  .positive()
  .min(1 / LIMITS.scale)
  .max(LIMITS.scale);

export const format = z
  .number()
  .refine((version) => version === FORMAT, {
    error: ({ input }) => `this release reads format ${FORMAT}, got ${input}; a higher one needs a newer avgcase`,
  })
  .default(FORMAT);

export const seed = z.int().min(0).default(0).describe("picks the random instances");

/** `sweep/` takes this key out before a task sees the spec. */
export const sweep = z
  .custom<undefined>(() => false, "does not go with replay or a shard; give one point's spec")
  .optional();

export interface PlotChoices<Metric extends string = string> {
  x?: "step" | "evaluations";
  xScale?: "linear" | "log";
  y?: Metric;
  statistic?: "median" | "mean" | "q05" | "q95" | "max";
}

/** How `--out x.svg` and `avgcase/plot` draw the result. */
export function plotChoices<const Metric extends string>(
  metrics: readonly [Metric, ...Metric[]],
): z.ZodOptional<z.ZodType<PlotChoices<Metric>, PlotChoices<Metric>>> {
  return fields({
    x: z.enum(["step", "evaluations"]).optional(),
    xScale: z.enum(["linear", "log"]).optional(),
    y: z.enum(metrics).optional(),
    statistic: z.enum(["median", "mean", "q05", "q95", "max"]).optional(),
  })
    .optional()
    .describe(
      `the picture, as JSON: x (step or evaluations), xScale (linear or log), y (${metrics.join(", ")}) and statistic`,
    );
}

export const label = z.string().min(1).max(LIMITS.labelLength).optional();

/** Gives each entry a label of its own: its name, numbered where a name is used again. */
export function distinctLabels(entries: { name: string; label?: string }[]): string[] {
  const taken = new Set(entries.map((entry) => entry.label));
  return entries.map((entry) => {
    let chosen = entry.label ?? entry.name;
    for (let copy = 2; !entry.label && taken.has(chosen); copy++) chosen = `${entry.name} (${copy})`;
    taken.add(chosen);
    return chosen;
  });
}

export function refuseRepeatedLabels(entries: (string | { label?: string })[], context: z.RefinementCtx): void {
  const seen = new Set<string>();
  for (const [index, entry] of entries.entries()) {
    const text = typeof entry === "string" ? undefined : entry.label;
    if (text === undefined) continue;
    if (seen.has(text)) {
      context.addIssue({ code: "custom", path: [index, "label"], message: `${JSON.stringify(text)} is used twice` });
      return;
    }
    seen.add(text);
  }
}
