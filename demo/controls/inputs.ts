/** Controls that pick from given values. Each shows whatever a link has put in its place, also one that it could not make. */
import type { CatalogueEntry } from "avgcase";
import { element } from "../dom.js";
import { type Draft, listOf, nameOf } from "../job.js";
import { inPageWords } from "../wording.js";
import { type Binding, type Control, current, type Editor, edited, labelled, specOf } from "./control.js";

export const plainly = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 15 });
export const orNone = (value: number): string => (value ? plainly(value) : "none");

/** @param stops The values that it can be dragged to, in increasing order. */
export function slider(
  editor: Editor,
  binding: Binding<number | undefined>,
  stops: number[],
  describe: (value: number, spec: Draft) => string = plainly,
): Control {
  const input = element("input", { type: "range", min: "0", max: String(stops.length - 1) });
  input.valueAsNumber = stops.length >> 1;
  /** The value that the hand has set. Rounding can give two stops one value, and the arrow keys must get past both. */
  let dragged: number | undefined;
  input.oninput = (): void => {
    const job = edited(editor, binding, stops[input.valueAsNumber]);
    dragged = binding.read(job.spec, editor.filled());
    editor.change(job, input);
  };
  function refresh(): string {
    const value = current(editor, binding);
    if (value === undefined || !Number.isFinite(value)) return value === undefined ? "default" : "–";
    if (value !== dragged) {
      const distances = stops.map((stop) => Math.abs(stop - value));
      input.valueAsNumber = distances.indexOf(Math.min(...distances));
      dragged = undefined;
    }
    return describe(value, specOf(editor));
  }
  return labelled(editor, binding, { input, refresh });
}

/** For each value, its text. */
type Choices = Record<string, string>;

/** @param hints For the values that have one. */
export function menu(
  editor: Editor,
  binding: Binding<string>,
  choices: Choices | (() => Choices),
  hints?: Choices,
): Control {
  const input = element("select");
  input.onchange = (): void => editor.change(edited(editor, binding, input.value));
  function refresh(hint: HTMLElement): undefined {
    showChoice(input, typeof choices === "function" ? choices() : choices, current(editor, binding));
    if (hints) hint.textContent = hints[input.value] ?? "";
  }
  return labelled(editor, binding, { input, refresh });
}

export function sameAsText(names: string[]): Choices {
  return Object.fromEntries(names.map((name) => [name, name]));
}

export function showChoice(select: HTMLSelectElement, choices: Choices, chosen: string): undefined {
  const options = Object.entries(choices).map(([value, text]) => new Option(text, value));
  if (!Object.hasOwn(choices, chosen)) options.push(element("option", { value: chosen, disabled: true }, chosen));
  // Replacing the options would close the menu under the user's hand.
  if (options.length !== select.length || !options.every((option, at) => option.isEqualNode(select.item(at))))
    select.replaceChildren(...options);
  select.value = chosen;
}

export function tick(editor: Editor, binding: Binding<boolean>): Control {
  const input = element("input", { type: "checkbox" });
  input.onchange = (): void => editor.change(edited(editor, binding, input.checked));
  function refresh(): undefined {
    input.checked = current(editor, binding);
  }
  const control = labelled(editor, binding, { input, refresh });
  control.element.classList.add("tick");
  control.element.prepend(input);
  return control;
}

/** Binds a list of methods or learners. Where the spec leaves it out, it is the names that the library chose. */
export function namedList(key: string, label: string): Binding<unknown[]> {
  return {
    label,
    fields: () => [key],
    read: (spec, filled) => (spec[key] === undefined ? listOf(filled[key]).map(nameOf) : listOf(spec[key])),
    write: (list, spec) => ({ ...spec, [key]: list }),
  };
}

export interface Listing {
  entries: CatalogueEntry[];
  /** Those that have a box only while a link has put them in the list. */
  rare?: string[];
  /** The entry that a tick adds; by default its name. */
  added?(name: string, others: unknown[]): unknown;
}

/** Ticks the entries of a list by name. The others, and all parameters, stay as they are. */
export function checklist(
  editor: Editor,
  binding: Binding<unknown[]>,
  { entries, rare = [], added }: Listing,
): Control {
  const rows = entries.map(({ name, summary }) => {
    const box = element("input", { type: "checkbox", value: name });
    const line = element("span", { className: "hint", id: `about-${binding.label}-${name}` });
    box.setAttribute("aria-describedby", line.id);
    box.onchange = (): void => {
      const others = current(editor, binding).filter((entry) => nameOf(entry) !== name);
      editor.change(edited(editor, binding, box.checked ? [...others, added?.(name, others) ?? name] : others));
    };
    return { name, summary, box, line, row: element("div", {}, element("label", {}, box, name), " ", line) };
  });
  function refresh(): undefined {
    const chosen = current(editor, binding).map(nameOf);
    for (const { name, summary, box, line, row } of rows) {
      const refusal = editor.attempt().refusalOf(name);
      box.checked = chosen.includes(name);
      row.hidden = !box.checked && rare.includes(name);
      line.textContent = refusal ? `Left out here: ${inPageWords(refusal)}.` : summary;
      line.classList.toggle("refusal", !!refusal);
    }
  }
  return labelled(editor, binding, { input: element("fieldset", {}, ...rows.map(({ row }) => row)), refresh });
}

export function powersOfTwo(from: number, to: number): number[] {
  return Array.from({ length: to - from + 1 }, (_, k) => 2 ** (from + k));
}
