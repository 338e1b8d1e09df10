/** The controls of `equilibrium` and `regret`. */
import { listLearners, parseRanges } from "avgcase";
import { element } from "../dom.js";
import { type Draft, isDraft, listOf, nameOf, taskOf, textOf } from "../job.js";
import { atPath, type Binding, type Control, type Editor, labelled } from "./control.js";
import { checklist, menu, namedList, powersOfTwo, sameAsText, showChoice, slider } from "./inputs.js";
import { textField } from "./text.js";

const TASKS = { equilibrium: "The strategies of a game", regret: "The regret on a loss" };
const LEARNERS = listLearners();
const TOLERANCES = [0.01, 1e-3, 1e-4, 1e-6, 1e-9, 1e-12];
const RANGES = "As low:high, such as -pi:pi. Two ranges, as in -1:1, 0:2, make the variables x1 and x2.";

export function taskControl(editor: Editor): Control {
  const input = element("select");
  input.onchange = (): void => editor.change(editor.jobOf(input.value));
  const refresh = (): undefined => showChoice(input, TASKS, taskOf(editor.attempt().spec));
  return labelled(editor, { label: "Show" }, { input, refresh });
}

function formulaField(editor: Editor, key: string, label: string, hint: string): Control {
  const read = (spec: Draft): string => (isDraft(spec[key]) ? "" : textOf(spec[key]));
  const control = textField(editor, { ...atPath(key, label, hint), read }, "no formula");
  // On a phone the keyboard takes the lower half, and the picture is right below.
  control.element.addEventListener("focusin", () => {
    if (matchMedia("(max-width: 52rem)").matches) control.element.scrollIntoView();
  });
  return control;
}

function rangeField(editor: Editor, key: string, label: string, hint?: string): Control {
  const binding: Binding<string> = {
    ...atPath(key, label, hint),
    read: (spec) =>
      listOf(spec[key])
        .map((ends) => listOf(ends).map(textOf).join(":"))
        .join(", "),
    write: (text, spec) => ({ ...spec, [key]: text.trim() ? parseRanges(text) : undefined }),
  };
  return textField(editor, binding);
}

export function payoffField(editor: Editor): Control {
  return formulaField(editor, "payoff", "Payoff", "A formula in x, who minimises, and y, who maximises.");
}

export function lossField(editor: Editor): Control {
  return formulaField(
    editor,
    "losses",
    "Loss",
    "A formula in x, the round t, and the draws z (normal) and u (uniform).",
  );
}

export function gameControls(editor: Editor): Control[] {
  const tolerance: Binding<string> = {
    ...atPath("tolerance", "Tolerance", "How close the bounds on the value must be."),
    read: (spec) => textOf(spec.tolerance ?? "usual"),
    write: (text, spec) => ({ ...spec, tolerance: Number(text) || undefined }),
  };
  const tolerances = Object.fromEntries(TOLERANCES.map((value) => [value, value.toExponential()]));
  return [
    rangeField(editor, "x", "Range of x", RANGES),
    rangeField(editor, "y", "Range of y"),
    menu(editor, tolerance, { usual: "A millionth of the payoff's range", ...tolerances }),
  ];
}

function lengthControls(editor: Editor): Control[] {
  return [
    slider(editor, atPath<number>("rounds", "Rounds"), powersOfTwo(3, 16)),
    slider(editor, atPath<number>("runs", "Runs"), powersOfTwo(2, 14)),
  ];
}

export function selfPlayControls(editor: Editor): Control[] {
  const learner: Binding<string> = {
    ...atPath("learner", "Both players learn by"),
    read: (spec, filled) => nameOf(spec.learner ?? filled.learner ?? "optimistic-ftpl"),
  };
  const summaries = Object.fromEntries(LEARNERS.map(({ name, summary }) => [name, summary]));
  return [menu(editor, learner, sameAsText(Object.keys(summaries)), summaries), ...lengthControls(editor)];
}

export function regretControls(editor: Editor): Control[] {
  return [
    rangeField(editor, "domain", "Range of x", RANGES),
    checklist(editor, namedList("learners", "Learners"), { entries: LEARNERS }),
    ...lengthControls(editor),
  ];
}
