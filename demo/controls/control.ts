/** A control shows one part of the job, and changes only that part. */
import type { TuneResult } from "avgcase";
import type { Attempt } from "../attempt.js";
import { element } from "../dom.js";
import type { Draft, Job } from "../job.js";
import { firstPoint, isSwept, valueAt, withoutSweepOf, withValue } from "../paths.js";

export interface Editor {
  attempt(): Attempt;
  /** The spec of the latest result, whose defaults are filled in; empty before there is one. */
  filled(): Draft;
  /** As the task was left. */
  jobOf(task: string): Job;
  /** @param gesture Changes that share it are undone together. */
  change(job: Job, gesture?: object): void;
  /** What was typed makes no job. */
  refuse(message: string): void;
  /** @param field The place in the job of the method that the spec tunes. */
  tune(spec: Draft, field: string, tuned: (result: TuneResult) => void): void;
}

export interface Control {
  element: HTMLElement;
  label: string;
  /** Whether it is on show for this spec. */
  suits(spec: Draft): boolean;
  /** The fields of the spec that it sets, with all that lies within them. */
  fields(): string[];
  /** Takes its value from the job. */
  refresh(): void;
  /** An empty text clears the error. */
  showError(text: string): void;
}

export interface About {
  label: string;
  hint?: string;
  suits?(spec: Draft): boolean;
  fields?(spec: Draft): string[];
}

/** Ties a control to a part of the spec. */
export interface Binding<Value> extends About {
  read(spec: Draft, filled: Draft): Value;
  write(value: Value, spec: Draft, filled: Draft): Draft;
}

/** What the controls show and change. */
export function specOf(editor: Editor): Draft {
  return firstPoint(editor.attempt().job.spec);
}

export function edited<Value>(editor: Editor, { write, fields }: Binding<Value>, value: Value): Job {
  const spec = specOf(editor);
  const next = withoutSweepOf(write(value, spec, editor.filled()), fields?.(spec) ?? []);
  return { ...editor.attempt().job, spec: next, source: "control" };
}

export function current<Value>(editor: Editor, { read }: Binding<Value>): Value {
  return read(specOf(editor), editor.filled());
}

let made = 0;

export interface Parts {
  input: HTMLElement;
  /** What holds the input, if more belongs with it. */
  frame?: HTMLElement;
  /** @returns What stands at the end of the label's line. */
  refresh(hint: HTMLElement): string | undefined;
}

/** Gives an input its label, its hint and a place for its error. */
export function labelled(editor: Editor, about: About, { input, frame = input, refresh }: Parts): Control {
  const { label, hint = "", suits = (): boolean => true } = about;
  const id = `control-${++made}`;
  const aside = element("span", { className: "value" });
  const note = element("p", { className: "hint", id: `${id}-hint` }, hint);
  const error = element("p", { className: "error", id: `${id}-error`, role: "alert" });
  input.id = id;
  input.setAttribute("aria-describedby", `${error.id} ${note.id}`);
  const isGroup = input instanceof HTMLFieldSetElement;
  if (isGroup) input.ariaLabel = label;
  const name = isGroup
    ? element("span", { className: "name" }, label)
    : element("label", { className: "name", htmlFor: id }, label);
  const fields = (): string[] => about.fields?.(specOf(editor)) ?? [];
  return {
    element: element("div", { className: "control" }, name, aside, frame, error, note),
    label,
    suits,
    fields,
    refresh(): void {
      const value = refresh(note) ?? "";
      aside.textContent = isSwept(specOf(editor), fields()) ? "swept" : value;
      if (value) input.ariaValueText = aside.textContent;
    },
    showError(text): void {
      error.textContent = text;
      input.ariaInvalid = text ? "true" : null;
    },
  };
}

/** Binds one place in the spec. Undefined leaves it out, for its default. */
export function atPath<Value>(path: string, label: string, hint?: string): Binding<Value | undefined> {
  return {
    label,
    hint,
    fields: () => [path],
    read: (spec, filled) => (valueAt(spec, path) ?? valueAt(filled, path)) as Value | undefined,
    write: (value, spec) => withValue(spec, path, value),
  };
}

/** The same for an amount, of which 0 is left out. */
export function amountAt(path: string, label: string, hint?: string): Binding<number | undefined> {
  return {
    ...atPath(path, label, hint),
    read: (spec) => (valueAt(spec, path) ?? 0) as number,
    write: (value, spec) => withValue(spec, path, value || undefined),
  };
}
