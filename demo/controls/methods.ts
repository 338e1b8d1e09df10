/** The built-in methods of `estimate`, and the settings that they share. */
import { listMethods } from "avgcase";
import { type Draft, entryOf, hasRows, listOf, nameOf } from "../job.js";
import type { About, Binding, Control, Editor } from "./control.js";
import { checklist, namedList, orNone, slider, tick } from "./inputs.js";

export const METHODS = listMethods();
export const METHOD_LIST = namedList("methods", "Methods");

/** Every margin that a warning may advise, up to 2. */
const MARGINS = [
  0,
  ...[0.01, 0.1].flatMap((unit) => [1, 2, 3, 4, 5, 6, 7, 8, 9].map((k) => Number((k * unit).toFixed(2)))),
  1,
  2,
];
const BATCHES = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024];
const USUAL_BATCH = 32;

/** Of the visitor's own rule, or −1. */
export function placeOfRule(methods: unknown): number {
  return listOf(methods).map(nameOf).indexOf("rule");
}

function takes(method: unknown, key: string): boolean {
  return !!METHODS.find(({ name }) => name === nameOf(method))?.parameters.includes(key);
}

function firstValue(methods: unknown[], key: string): unknown {
  return methods.map((method) => entryOf(method)[key]).find((value) => value !== undefined);
}

/** A method with no parameters is just its name. */
function withParameter(method: unknown, key: string, value: unknown): unknown {
  if (!takes(method, key)) return method;
  const { name, ...rest } = { ...entryOf(method), [key]: value } as Draft;
  return Object.values(rest).some((each) => each !== undefined) ? { name, ...rest } : name;
}

const isSgd = (method: unknown): boolean => nameOf(method) === "sgd";
const batchOf = (methods: unknown[]): number => Number(firstValue(methods, "batch") ?? Number(methods.some(isSgd)));
const hasBatch = (method: unknown): boolean => isSgd(method) || entryOf(method).batch !== undefined;

function isBatchForAll(methods: unknown[]): boolean {
  const others = methods.filter((method) => takes(method, "batch") && !isSgd(method));
  return others.length > 0 && others.every(hasBatch);
}

/** A method that joins the race gets the settings that the others share. */
export function joining(method: unknown, others: unknown[]): unknown {
  const isBatched = hasBatch(method) || isBatchForAll(others);
  const batch = isBatched ? batchOf(others) || (entryOf(method).batch ?? USUAL_BATCH) : undefined;
  const shared = { margin: firstValue(others, "margin"), average: firstValue(others, "average"), batch };
  return Object.entries(shared).reduce((each, [key, value]) => withParameter(each, key, value), method);
}

function ofMethods<Value>(
  key: string,
  about: About,
  read: (methods: unknown[]) => Value,
  write: (value: Value, methods: unknown[]) => unknown[],
): Binding<Value> {
  return {
    ...about,
    fields: ({ methods }) => listOf(methods).map((_, at) => `methods[${at}].${key}`),
    read: (spec, filled) => read(METHOD_LIST.read(spec, filled)),
    write(value, spec, filled): Draft {
      const methods = METHOD_LIST.read(spec, filled);
      // Until a run has said which methods are the default ones, there are none to change.
      return methods.length > 0 ? { ...spec, methods: write(value, methods) } : spec;
    },
  };
}

function shared<Value>(key: string, about: About, otherwise: Value): Binding<Value> {
  return ofMethods(
    key,
    about,
    (methods) => (firstValue(methods, key) ?? otherwise) as Value,
    (value, methods) => methods.map((method) => withParameter(method, key, value || undefined)),
  );
}

/** The first batch brings `sgd` into the race, and it leaves with the last. */
function withBatch(batch: number | undefined, methods: unknown[]): unknown[] {
  if (!batch) return methods.flatMap((method) => (isSgd(method) ? [] : withParameter(method, "batch", undefined)));
  const racing = methods.some(hasBatch) ? methods : [...methods, joining("sgd", methods)];
  return racing.map((method) => (hasBatch(method) ? withParameter(method, "batch", batch) : method));
}

function withBatchForAll(isForAll: boolean, methods: unknown[]): unknown[] {
  const batch = batchOf(methods) || USUAL_BATCH;
  return methods.map((method) => withParameter(method, "batch", isForAll || isSgd(method) ? batch : undefined));
}

export function methodControls(editor: Editor): Control[] {
  const entries = METHODS.filter(({ name }) => name !== "rule");
  const hint = "Tunes the methods for a spectrum this much wider, against stray eigenvalues.";
  return [
    checklist(editor, METHOD_LIST, { entries, rare: ["momentum", "fitted"], added: joining }),
    slider(editor, shared<number | undefined>("margin", { label: "Margin", hint }, 0), MARGINS, orNone),
  ];
}

export function batchControls(editor: Editor): Control[] {
  const about = { label: "Mini-batch", hint: "The rows that sgd draws for a step.", suits: hasRows };
  const forAll = { label: "Every method takes that batch", suits: hasRows };
  const hint = "Measures the mean of all points so far, which cancels noise.";
  return [
    slider(editor, ofMethods<number | undefined>("batch", about, batchOf, withBatch), BATCHES, orNone),
    tick(editor, ofMethods("batch", forAll, isBatchForAll, withBatchForAll)),
    tick(editor, shared("average", { label: "Average the steps", hint }, false)),
  ];
}
