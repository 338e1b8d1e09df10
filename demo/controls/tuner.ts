/** The button that tunes the visitor's rule, with its ranges and what it found. */
import type { TuneResult } from "avgcase";
import { toReport } from "avgcase/plot";
import { element } from "../dom.js";
import { type Draft, draftOf, failureOf, listOf, textOf } from "../job.js";
import { Figure } from "../output/figure.js";
import { warningItems } from "../output/report.js";
import { firstPoint } from "../paths.js";
import { inPageWords } from "../wording.js";
import { type Binding, type Control, current, type Editor, edited, labelled, specOf } from "./control.js";
import { placeOfRule } from "./methods.js";
import { rangesIn, usualRanges } from "./rule-text.js";
import { codeField, type TypedControl } from "./text.js";

/** Where the mean is not known exactly, each of some hundred candidates runs on this many. */
const MOST_INSTANCES = 512;
/** As the verdict gives them. */
const DIGITS = 6;

const FIRST_POINT = "These values are for the first point of the sweep.";

function rounded(values: unknown): Draft | undefined {
  const short = (value: unknown): unknown => (typeof value === "number" ? Number(value.toPrecision(DIGITS)) : value);
  return values ? Object.fromEntries(Object.entries(values).map(([name, value]) => [name, short(value)])) : undefined;
}

/** All that a tuning holds for. */
export function settingOf(editor: Editor, rule: Binding<Draft>): string {
  const { task, problem, steps, metrics } = specOf(editor);
  return textOf([task, problem, steps, metrics, editor.attempt().job.upload?.id, current(editor, rule)]);
}

/** @param boxes Those that hold the rule. */
export function tuner(editor: Editor, rule: Binding<Draft>, boxes: TypedControl[]): Control {
  const input = Object.assign(codeField("input"), { placeholder: "step = 0:2" });
  const button = element("button", { type: "button" }, "Tune");
  const [verdict, warnings, place] = [element("p"), element("ul", { className: "warnings" }), element("figure")];
  const found = element("div", { id: "tuning", hidden: true }, verdict, warnings, place);
  const landscape = new Figure(place);
  /** The setting whose tuning is on show. */
  let tuned: string | undefined;
  let isTyped = false;

  function refresh(): undefined {
    found.hidden = tuned !== settingOf(editor, rule);
    if (found.hidden && !isTyped) input.value = usualRanges(current(editor, rule).parameters);
  }
  const hint = "Finds the values with the least mean at the last step.";
  const frame = element("div", { className: "beside" }, input, button);
  const control = labelled(
    editor,
    { label: "Ranges to tune", hint, fields: () => ["over"] },
    { input, frame, refresh },
  );
  control.element.append(found);

  function adopt(result: TuneResult): void {
    const { parameters, start } = draftOf(result.method);
    const ranges = input.value;
    editor.change(
      edited(editor, rule, { ...current(editor, rule), parameters: rounded(parameters), start: rounded(start) }),
    );
    [tuned, input.value, found.hidden] = [settingOf(editor, rule), ranges, false];
    verdict.textContent = inPageWords(toReport(result)[0].verdict);
    warnings.replaceChildren(...warningItems([...(specOf(editor).sweep ? [FIRST_POINT] : []), ...result.warnings]));
    landscape.show(result);
  }
  function tune(): void {
    let over: Draft | undefined;
    try {
      const faulty = boxes.find((box) => box.hasFault());
      if (faulty) throw new Error(`mend ${faulty.label} first`);
      over = rangesIn(input.value);
      if (!over) throw new Error("name a parameter of the rule and its range, as in step = 0:2");
    } catch (error) {
      control.showError(failureOf(error).reason.replace(/^line 1: /, ""));
      return;
    }
    if (placeOfRule(specOf(editor).methods) < 0) editor.change(edited(editor, rule, current(editor, rule)));
    const { problem, steps, seed, tails, metrics, methods, instances } = firstPoint(editor.attempt().spec);
    const at = placeOfRule(methods);
    const y = textOf(metrics) === '["loss"]' ? "loss" : "dist2";
    const few = Math.min(MOST_INSTANCES, Number(instances ?? Infinity));
    editor.tune(
      { task: "tune", problem, method: listOf(methods)[at], over, steps, seed, tails, y, instances: few },
      `methods[${placeOfRule(specOf(editor).methods)}]`,
      adopt,
    );
  }
  button.onclick = tune;
  input.onkeydown = ({ key }): void => {
    if (key === "Enter") tune();
  };
  input.oninput = (): void => {
    isTyped = input.value.trim() !== "";
    control.showError("");
  };
  return control;
}
