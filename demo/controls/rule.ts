/** The visitor's own method: the first rule in the list. It starts from any built-in one. */
import { element } from "../dom.js";
import { OWN_RULE } from "../examples.js";
import { type Draft, draftOf, listOf, nameOf } from "../job.js";
import { inPageWords } from "../wording.js";
import { Runner } from "../work/runner.js";
import { type About, type Binding, type Control, current, type Editor, edited, labelled, specOf } from "./control.js";
import { sameAsText, showChoice, tick } from "./inputs.js";
import { joining, METHOD_LIST, METHODS, placeOfRule } from "./methods.js";
import { FIRST_VALUES, type Notation, PARAMETERS, UPDATE } from "./rule-text.js";
import { linesField } from "./text.js";
import { settingOf, tuner } from "./tuner.js";

/** These adapt to each instance, or are the visitor's own already. */
const NO_RULES = ["conjugate-gradient", "gmres", "fitted", "rule"];

function fieldsOfRule({ methods }: Draft): string[] {
  return placeOfRule(methods) < 0 ? [] : [`methods[${placeOfRule(methods)}]`];
}

/** The rule stays in its box while it is out of the race. Any change brings it back in. */
function ownRule(): Binding<Draft> {
  let latest: Draft = OWN_RULE;
  return {
    label: "Your rule",
    fields: fieldsOfRule,
    read(spec, filled): Draft {
      const methods = METHOD_LIST.read(spec, filled);
      const at = placeOfRule(methods);
      if (at >= 0) latest = draftOf(methods[at]);
      return at < 0 ? draftOf(joining(latest, methods)) : latest;
    },
    write(rule, spec, filled): Draft {
      const methods = METHOD_LIST.read(spec, filled);
      const at = placeOfRule(methods);
      return { ...spec, methods: at < 0 ? [...methods, rule] : methods.with(at, rule) };
    },
  };
}

function part(rule: Binding<Draft>, key: string, about: About, { read, write }: Notation): Binding<string> {
  return {
    ...about,
    fields: (spec) => fieldsOfRule(spec).map((field) => `${field}.${key}`),
    read: (spec, filled) => write(rule.read(spec, filled)[key]),
    write: (text, spec, filled) => rule.write({ ...rule.read(spec, filled), [key]: read(text) }, spec, filled),
  };
}

function startMenu(editor: Editor, rule: Binding<Draft>): Control {
  const runner = new Runner();
  const input = element("select");
  const names = METHODS.map(({ name }) => name).filter((name) => !NO_RULES.includes(name));
  let copying: string | undefined;
  function refresh(): string {
    showChoice(input, sameAsText(names), copying ?? "a built-in method…");
    return copying ? "copying…" : "";
  }
  const hint = "It is copied with its tuning for this problem.";
  const control = labelled(editor, { label: "Start from", hint }, { input, refresh });
  function end(error = ""): void {
    copying = undefined;
    control.refresh();
    control.showError(error);
  }
  input.onchange = (): void => {
    const setting = settingOf(editor, rule);
    const listed = METHOD_LIST.read(editor.attempt().spec, editor.filled());
    const method = listed.find((each) => nameOf(each) === input.value) ?? joining(input.value, listed);
    copying = input.value;
    control.refresh();
    runner.start(
      { type: "rule", method, spec: specOf(editor), upload: editor.attempt().job.upload },
      {
        answer(copy): void {
          const isCurrent = setting === settingOf(editor, rule);
          end(isCurrent ? "" : "Not copied, since the problem or the rule changed meanwhile.");
          if (isCurrent)
            editor.change(edited(editor, rule, { ...copy, label: current(editor, rule).label ?? OWN_RULE.label }));
        },
        failure: ({ reason }) => end(inPageWords(reason)),
      },
    );
  };
  return control;
}

function inRace(rule: Binding<Draft>): Binding<boolean> {
  return {
    label: "Race it",
    fields: fieldsOfRule,
    read: ({ methods }) => placeOfRule(methods) >= 0,
    write: (isIn, spec, filled) =>
      isIn
        ? rule.write(rule.read(spec, filled), spec, filled)
        : { ...spec, methods: listOf(spec.methods).toSpliced(placeOfRule(spec.methods), 1) },
  };
}

export function ruleControls(editor: Editor): Control[] {
  const rule = ownRule();
  const hint =
    "F is the operator, and H the gradient of ½‖F‖². t counts the steps; L and mu are the largest and least |eigenvalue|.";
  const boxes = [
    linesField(editor, part(rule, "update", { label: "Rule", hint }, UPDATE)),
    linesField(editor, part(rule, "parameters", { label: "Parameters" }, PARAMETERS), "step = 1/L"),
    linesField(editor, part(rule, "start", { label: "First values" }, FIRST_VALUES), "previous = x0"),
  ];
  return [tick(editor, inRace(rule)), startMenu(editor, rule), ...boxes, tuner(editor, rule, boxes)];
}
