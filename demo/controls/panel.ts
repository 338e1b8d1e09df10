/** Shows the controls that suit the job, and puts an error beside the one that it concerns. */
import { byId, element } from "../dom.js";
import { type Draft, entryOf, type Failure, listOf, taskOf, textOf } from "../job.js";
import { isWithin, valueAt } from "../paths.js";
import { inPageWords } from "../wording.js";
import { type Control, type Editor, specOf } from "./control.js";
import { specControl } from "./general.js";
import { groupsFor } from "./layout.js";

/** A control is made once, and keeps what it holds while it is off the page. */
interface Slot {
  control: Control;
  suits(spec: Draft): boolean;
  /** Where it goes. */
  mark: Comment;
}

export class Panel {
  private readonly spec: Control;
  private readonly slots: Slot[] = [];
  private task?: string;

  constructor(private readonly editor: Editor) {
    this.spec = specControl(editor);
    byId("spec").append(this.spec.element);
    for (const { place, title, note, parts } of groupsFor(editor)) {
      const slots = parts.flatMap(([suits, controls]) =>
        controls.map((control) => ({ control, suits, mark: new Comment() })),
      );
      const head = [title && element("h2", {}, title), note && element("p", { className: "hint" }, note)].filter(
        (each) => !!each,
      );
      byId(place ?? "controls").append(
        element("div", { className: "group" }, ...(head as Node[]), ...slots.map(({ mark }) => mark)),
      );
      this.slots.push(...slots);
    }
  }

  refresh(): void {
    const spec = specOf(this.editor);
    if (taskOf(spec) !== this.task) byId("settings").scrollTop = 0;
    this.task = taskOf(spec);
    for (const { control, suits, mark } of this.slots) {
      if (!suits(spec) || !control.suits(spec)) control.element.remove();
      else if (!control.element.isConnected) mark.after(control.element);
    }
    for (const control of [...this.shown, this.spec]) control.refresh();
    // A task such as `solve` has only the editor.
    if (this.shown.length === 1) byId<HTMLDetailsElement>("spec").open = true;
  }

  clearErrors(): void {
    for (const control of [...this.shown, this.spec]) control.showError("");
  }

  /** @returns The message, with the control's name, for the status. */
  showFailure({ field, reason }: Failure): string {
    const isTyped = (field ?? "backend") !== "backend" && this.editor.attempt().job.source === "editor";
    const owner = isTyped ? undefined : this.ownerOf(field ?? "backend");
    if (!owner) {
      byId<HTMLDetailsElement>("spec").open = true;
      this.spec.showError(`${field}: ${reason}`);
      return `In the spec, ${field}: ${reason}`;
    }
    const text = [...this.subjectsOf(field, owner.field), inPageWords(reason)].join(": ");
    owner.control.showError(text);
    return field === undefined ? text : `${owner.control.label}: ${text}`;
  }

  private get shown(): Control[] {
    return this.slots.map(({ control }) => control).filter(({ element }) => element.isConnected);
  }

  /** The control with the nearest field around this one, or else the first with one inside it. */
  private ownerOf(field: string): { control: Control; field: string } | undefined {
    const all = this.shown.flatMap((control) => control.fields().map((own) => ({ control, field: own })));
    const around = all.filter((owner) => isWithin(field, owner.field)).sort((a, b) => b.field.length - a.field.length);
    return around[0] ?? all.find((owner) => isWithin(owner.field, field));
  }

  /** What the control's name leaves open: which of its methods, parameters or files it is. */
  private subjectsOf(field = "backend", owned: string): string[] {
    const spec = specOf(this.editor);
    if (listOf(valueAt(spec, "problem.files")).includes(owned)) return [field];
    const [, entry, rest] = /^((?:methods|learners)\[\d+\])?(.*)/.exec(field) ?? [];
    const names =
      (entry && owned.length < entry.length ? rest : field.slice(owned.length)).match(/(?<=\.)[^.[]+/g) ?? [];
    if (!entry || owned.length >= entry.length) return names;
    const { label, name } = entryOf(valueAt(spec, entry));
    return [textOf(label ?? name), ...names];
  }
}
