/** Opens a result, which may come from a file: checks it as far as its picture, table and CSV read it. */
import * as z from "zod";
import { InputError } from "../base/errors.js";
import { check } from "../base/spec/check.js";
import { format } from "../base/spec/fields.js";
import type { Result } from "../runtime/result.js";
import { header, some } from "./presentation/saved.js";
import type { SweepResult } from "./sweep/sweep.js";
import { type Kind, kindOf, VIEWS, viewOf } from "./views.js";

/** @param source What to call the value in a message. */
export function openResult(value: unknown, source = "result"): { kind: Kind; result: Result<object> } {
  const given = Object(value);
  if (!("spec" in given && "run" in given && "format" in given))
    throw new InputError(source, "is not a result of avgcase; to get one from a spec, run it with --out result.json");
  if ("shard" in given)
    throw new InputError(source, "is one shard of a run; avgcase merge joins the shards into a result");
  const within = <Output>(lead: string, schema: z.ZodType<Output>): Output => {
    try {
      return check(schema, value);
    } catch (error) {
      throw error instanceof InputError ? new InputError(source, lead + error.message, { cause: error }) : error;
    }
  };
  within("", z.object({ format }));
  const tasks = Object.keys(VIEWS).filter((kind) => kind !== "replay");
  within("is damaged at ", z.object({ spec: z.object({ task: z.enum(tasks) }) }));
  const kind = kindOf(given);
  const { saved, upgrade = (result: Result<object>): Result<object> => result } = viewOf(kind);
  const points = some(z.object({ at: z.record(z.string(), z.unknown()), result: saved }));
  within("is damaged at ", "points" in given ? z.object({ ...header({}), points }) : saved);
  if (!("points" in given)) return { kind, result: upgrade(given) };
  const upgraded = (given as SweepResult).points.map((point) => ({ ...point, result: upgrade(point.result) }));
  return { kind, result: { ...given, points: upgraded } };
}
