/** Controls that are typed in. What was typed stays, also with a fault in it, until its value changes some other way. */
import { element } from "../dom.js";
import { failureOf } from "../job.js";
import { type Binding, type Control, current, type Editor, edited, labelled, type Parts } from "./control.js";

type Field = HTMLInputElement | HTMLTextAreaElement;

export interface TypedControl extends Control {
  /** Whether it holds text that is not applied. */
  hasFault(): boolean;
}

export function codeField<Tag extends "input" | "textarea">(tag: Tag): HTMLElementTagNameMap[Tag] {
  const input = element(tag);
  Object.assign(input, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
  if (input instanceof HTMLInputElement) input.type = "text";
  return input;
}

/** @param binding Its `write` throws if the text makes no value. */
function typed(editor: Editor, binding: Binding<string>, input: Field, more: Partial<Parts> = {}): TypedControl {
  /** The job's value when the field last agreed with it. */
  let agreed: string | undefined;
  let fault = "";
  /** The spec that the faulty text was meant for. An example or a link takes its place. */
  let meantFor: unknown;
  function refresh(hint: HTMLElement): undefined {
    const value = current(editor, binding);
    const { spec, source } = editor.attempt().job;
    if (value !== agreed || (fault && source === "link" && spec !== meantFor)) {
      input.value = agreed = value;
      fault = "";
      control.showError("");
    }
    more.refresh?.(hint);
  }
  const control = labelled(editor, binding, { input, frame: more.frame, refresh });
  input.oninput = (): void => {
    try {
      const job = edited(editor, binding, input.value);
      [agreed, fault] = [binding.read(job.spec, editor.filled()), ""];
      editor.change(job, input);
    } catch (error) {
      fault = `Not applied: ${failureOf(error).reason}`;
      meantFor = editor.attempt().job.spec;
      control.showError(fault);
      editor.refuse(`${binding.label}: ${failureOf(error).reason}`);
    }
  };
  return { ...control, showError: (text) => control.showError(fault || text), hasFault: () => !!fault };
}

export function textField(editor: Editor, binding: Binding<string>, placeholder = ""): Control {
  return typed(editor, binding, Object.assign(codeField("input"), { placeholder }));
}

/** A box that grows with its lines, and marks the one that an error names. */
export function linesField(editor: Editor, binding: Binding<string>, placeholder = ""): TypedControl {
  const input = Object.assign(codeField("textarea"), { placeholder, wrap: "off" });
  const gutter = element("div", { className: "gutter", ariaHidden: "true" });
  let faulty = 0;
  function number(): undefined {
    input.rows = input.value.split("\n").length;
    const lines = Array.from({ length: input.rows }, (_, at) => at + 1);
    gutter.replaceChildren(
      ...lines.map((line) => element("div", { className: line === faulty ? "faulty" : "" }, String(line))),
    );
  }
  const control = typed(editor, binding, input, {
    frame: element("div", { className: "lines" }, gutter, input),
    refresh: number,
  });
  function markLine(): void {
    const error = control.element.querySelector(".error")?.textContent ?? "";
    // An error names its line, or else the parameter that the line sets.
    const named = input.value.split("\n").findIndex((line) => error.startsWith(`${line.split("=")[0].trim()}:`));
    faulty = Number(/\bline (\d+)/.exec(error)?.[1] ?? named + 1);
    number();
  }
  input.addEventListener("input", markLine);
  return {
    ...control,
    showError(text): void {
      control.showError(text);
      markLine();
    },
  };
}
