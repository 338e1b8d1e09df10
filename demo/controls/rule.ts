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
import { tuner } from "./tuner.js";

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
      latest = draftOf(at < 0 ? joining(latest, methods) : methods[at]);
      return latest;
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
  const refresh = (): undefined => showChoice(input, sameAsText(names), "a built-in method…");
  const control = labelled(
    editor,
    { label: "Start from", hint: "It is copied with its tuning for this problem." },
    { input, refresh },
  );
  input.onchange = (): void => {
    const { job } = editor.attempt();
    const listed = METHOD_LIST.read(editor.attempt().spec, editor.filled());
    const method = listed.find((each) => nameOf(each) === input.value) ?? joining(input.value, listed);
    runner.start(
      { type: "rule", method, spec: specOf(editor), upload: job.upload },
      {
        answer: (copy) =>
          editor.change(edited(editor, rule, { ...copy, label: current(editor, rule).label ?? OWN_RULE.label })),
        failure({ reason }): void {
          refresh();
          control.showError(inPageWords(reason));
        },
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
  return [
    tick(editor, inRace(rule)),
    startMenu(editor, rule),
    linesField(editor, part(rule, "update", { label: "Rule", hint }, UPDATE)),
    linesField(editor, part(rule, "parameters", { label: "Parameters" }, PARAMETERS), "step = 1/L"),
    linesField(editor, part(rule, "start", { label: "First values" }, FIRST_VALUES), "previous = x0"),
    tuner(editor, rule),
  ];
}
