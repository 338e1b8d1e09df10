/** Which pictures a result has. It loads no drawing code, so that a command can ask before it runs. */
import * as z from "zod";
import { InputError } from "../base/errors.js";
import { formatCount } from "../base/format.js";
import { LIMITS } from "../base/limits.js";
import { check } from "../base/spec/check.js";
import { fields } from "../base/spec/fields.js";
import type { Choices } from "./presentation/picture.js";
import { pointsOf } from "./sweep/points.js";
import { isSwept } from "./sweep/sweep.js";
import { type Kind, VIEWS } from "./views.js";

const LAYOUT = {
  width: z.number().min(LIMITS.narrowestPlot).max(LIMITS.widestPlot).optional(),
  theme: z.enum(["light", "dark"]).optional(),
  order: z.array(z.string()).optional(),
};

/** @param saved The spec's `plot`. */
export function settleChoices(kind: Kind, saved: unknown, given: unknown = {}): Choices {
  const offered = Object.entries({ x: [], xScale: [], y: [], statistic: [], ...VIEWS[kind].offered }).map(
    ([name, values]) => [
      name,
      (values.length > 0
        ? z.enum(values)
        : z.custom(() => false, `the picture of ${kind} has no such choice`)
      ).optional(),
    ],
  );
  const shape = Object.fromEntries(offered);
  const own = defined(check(fields({ ...shape, ...LAYOUT }), given, "choices"));
  // A replay carries the spec of an estimate, whose choices are not about one instance.
  const inherited = Object.entries(kind === "replay" ? {} : Object(saved)).filter(([name]) => !(name in own));
  const { plot } = check(z.object({ plot: fields(shape) }), { plot: Object.fromEntries(inherited) });
  const choices: Choices = { ...plot, ...own };
  if (choices.y === "stability" && (choices.statistic ?? "mean") !== "mean")
    throw new InputError(
      "statistic" in own ? "statistic" : "plot.statistic",
      `stability has only a mean, got "${choices.statistic}"`,
    );
  return choices;
}

function defined(object: object): object {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
}

export function refuseLargeSweep(points: number): void {
  if (points <= LIMITS.plotPoints) return;
  throw new InputError(
    "sweep",
    `a figure has panels for up to ${LIMITS.plotPoints} points, got ${formatCount(points)}; write CSV or JSON, or sweep fewer values`,
  );
}

/** Refuses a spec whose result could not be drawn. An unknown task is left to the spec's own check. */
export function checkDrawable(spec: { task?: unknown; plot?: unknown; sweep?: unknown }): void {
  const { task = "estimate", plot } = spec;
  if (typeof task === "string" && Object.hasOwn(VIEWS, task) && typeof plot === "object")
    settleChoices(task as Kind, plot);
  if (isSwept(spec)) refuseLargeSweep(pointsOf(spec).length);
}
