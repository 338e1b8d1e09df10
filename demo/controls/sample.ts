/** How many instances and steps a linear task takes, and how far it goes for its means and its theory. */
import { RECORDED } from "../examples.js";
import { type Draft, taskOf, textOf } from "../job.js";
import { atPath, type Binding, type Control, type Editor } from "./control.js";
import { menu, plainly, powersOfTwo, slider, tick } from "./inputs.js";

const STEPS = [5, 10, 15, 20, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, 1000, 2000, 10_000, 100_000];
/** A longer race keeps only some of its steps. */
const MOST_KEPT = 500;
const PLANTED = [2 ** 16, 2 ** 18, 2 ** 20];

const isRace = (spec: Draft): boolean => taskOf(spec) === "estimate";
const hasSteps = (spec: Draft): boolean => taskOf(spec) !== "spectrum";

const STEP_COUNT: Binding<number | undefined> = {
  ...atPath("steps", "Steps"),
  suits: hasSteps,
  write(steps = 0, spec): Draft {
    const isOwn = !isRace(spec) || (spec.record ?? RECORDED) !== RECORDED;
    return { ...spec, steps, record: isOwn ? spec.record : steps > MOST_KEPT ? RECORDED : undefined };
  },
};

const TAILS: Binding<string> = {
  ...atPath(
    "tails",
    "Planted instances",
    "Rare, bad instances, drawn on purpose and weighed, so that the mean is the true one.",
  ),
  suits: hasSteps,
  read: ({ tails = "auto" }) => textOf(tails),
  write: (tails, spec) => ({ ...spec, tails: tails === "auto" ? undefined : Number(tails) || tails }),
};

const THEORY: Binding<boolean> = {
  ...atPath("theory", "Exact theory", "Also where it takes seconds."),
  suits: isRace,
  read: ({ theory }) => theory === "exact",
  write: (isExact, spec) => ({ ...spec, theory: isExact ? "exact" : undefined }),
};

export function countControls(editor: Editor): Control[] {
  return [
    slider(editor, atPath<number>("instances", "Instances"), powersOfTwo(4, 22)),
    slider(editor, STEP_COUNT, STEPS),
  ];
}

export function effortControls(editor: Editor): Control[] {
  const counts = Object.fromEntries(PLANTED.map((count) => [count, plainly(count)]));
  return [menu(editor, TAILS, { ...counts, auto: "automatic", off: "none" }), tick(editor, THEORY)];
}
