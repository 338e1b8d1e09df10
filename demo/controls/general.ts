/** The controls that every task has. */
import { element } from "../dom.js";
import type { Example } from "../examples.js";
import { type Draft, failureOf, type Job, parseSpec, textOf } from "../job.js";
import { prettyJson } from "../output/recipes.js";
import { BACKENDS } from "../wording.js";
import { type Control, type Editor, labelled } from "./control.js";
import { sameAsText, showChoice } from "./inputs.js";
import { codeField } from "./text.js";

const OWN = "Your own";

export function backendControl(editor: Editor): Control {
  const input = element("select");
  const job = (): Job => editor.attempt().job;
  input.onchange = (): void => editor.change({ ...job(), backend: input.value as Job["backend"] });
  const refresh = (): undefined => showChoice(input, { auto: "The GPU, or else the CPU", ...BACKENDS }, job().backend);
  return labelled(editor, { label: "Run on", fields: () => ["backend"] }, { input, refresh });
}

/** @param keys A spec that agrees with an example in these is that example. Any other is kept as the visitor's own. */
export function exampleMenu(editor: Editor, examples: Record<string, Example>, keys: string[]): Control {
  const input = element("select");
  const names = Object.keys(examples);
  const keyOf = (spec: Draft): string => textOf(keys.map((key) => spec[key]));
  /** One for each time that the visitor has left the examples. */
  const own = new Map<string, Job>();
  let shown = "";
  input.onchange = (): void => {
    const { job } = editor.attempt();
    const chosen = own.get(input.value) ?? { spec: examples[input.value].spec, source: "link" as const };
    editor.change({ ...job, ...chosen, backend: job.backend });
  };
  function refresh(hint: HTMLElement): undefined {
    const { job } = editor.attempt();
    const known = [...Object.entries(examples), ...own].find(([, { spec }]) => keyOf(spec) === keyOf(job.spec));
    shown = known?.[0] ?? (own.has(shown) ? shown : `${OWN}${own.size > 0 ? ` (${own.size + 1})` : ""}`);
    if (!names.includes(shown)) own.set(shown, job);
    hint.textContent = examples[shown]?.note ?? "";
    showChoice(input, sameAsText([...names, ...own.keys()]), shown);
  }
  return labelled(editor, { label: "Example" }, { input, refresh });
}

/** The whole spec as text, for all that has no control of its own. A draft that cannot be read stays until it is dropped. */
export function specControl(editor: Editor): Control {
  const input = Object.assign(codeField("textarea"), { rows: 12 });
  const drop = element("button", { type: "button", hidden: true }, "Drop the draft");
  /** The spec that the text stands for. */
  let agreed: string | undefined;
  let fault = "";
  function refresh(): undefined {
    const spec = prettyJson(editor.attempt().spec);
    if (!fault && spec !== agreed) input.value = agreed = spec;
  }
  const hint = "Any spec runs here: every task, method and field, and sweeps.";
  const control = labelled(editor, { label: "Spec", hint }, { input, refresh });
  control.element.append(drop);
  function setFault(text: string): void {
    fault = text;
    drop.hidden = !text;
    control.showError(text);
  }
  input.oninput = (): void => {
    let spec: Draft;
    try {
      spec = parseSpec(input.value);
    } catch (error) {
      setFault(`Not applied: ${failureOf(error).reason}`);
      return;
    }
    setFault("");
    agreed = prettyJson(spec);
    editor.change({ ...editor.attempt().job, spec, source: "editor" }, input);
  };
  drop.onclick = (): void => {
    setFault("");
    agreed = undefined;
    refresh();
    input.focus();
  };
  return { ...control, showError: (text) => control.showError(fault || text) };
}
