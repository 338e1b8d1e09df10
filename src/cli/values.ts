/** From the text of a flag to a value for the spec. Nothing is judged here: the spec's own check does that. */

import * as z from "zod";
import { InputError } from "../base/errors.js";
import { formatValue } from "../base/format.js";
import { parseJson, readJson, readText } from "../io/json.js";
import { isSavedResult } from "../io/spec-file.js";
import { parseRanges } from "../math/expression/ranges.js";
import { formsOf, isRange, itemOf, objectsOf, type Schema } from "./schema.js";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** No formula ends in a dot and letters. */
const FILE_NAME = /\.[a-z]+$/i;

/** A number where the text is one, such as `-2` or `1e6`; otherwise the text, for the check to quote. */
export function numberOrText(text: string): number | string {
  return DECIMAL.test(text.trim()) ? Number(text) : text;
}

/** @param texts One for each time that the flag was given. A list takes them all, anything else the last. */
export async function flagValue(texts: string[], schema: Schema, flag: string, signal: AbortSignal): Promise<unknown> {
  const record = formsOf(schema).find((form) => form instanceof z.ZodRecord);
  if (record)
    return Object.assign(
      {},
      ...(await Promise.all(texts.flatMap(splitList).map((text) => entryOf(text, record.valueType, flag, signal)))),
    );
  const item = itemOf(schema);
  if (!item) return single(texts[texts.length - 1], schema, flag, signal);
  if (isRange(item) && !texts.some((text) => /^\s*([@{]|\[\s*\[)/.test(text)))
    return texts.flatMap((text) => parseRanges(text, flag));
  const values = await Promise.all(texts.flatMap(splitList).map((text) => single(text, item, flag, signal)));
  const mayStandAlone = values.length === 1 && formsOf(schema).length > 1;
  return mayStandAlone ? values[0] : values.flat();
}

/** One `name=value` of a flag that takes several, or else JSON with any number of them. */
async function entryOf(text: string, schema: Schema, flag: string, signal: AbortSignal): Promise<unknown> {
  if (/^[@{]/.test(text)) return single(text, schema, flag, signal);
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InputError(flag, `expected name=low:high, as in step=0:2, got ${formatValue(text)}`);
  return { [name.trim()]: [await single(value.trim(), schema, flag, signal)].flat(2) };
}

/** A rule is its update, or JSON with more. Either may be in a file. */
export async function ruleValue(text: string, signal: AbortSignal): Promise<unknown> {
  const isJson = /^\s*\{|^@.*\.json$/is.test(text);
  if (isJson) return { name: "rule", ...Object(await single(text, z.string(), "--rule", signal)) };
  if (text.startsWith("@")) return { name: "rule", update: await readText(text.slice(1), signal) };
  if (FILE_NAME.test(text) && !text.includes("=")) throw unmarkedFile(text, "--rule");
  return { name: "rule", update: text };
}

function unmarkedFile(path: string, flag: string): InputError {
  return new InputError(flag, `${formatValue(path)} looks like a file; to read one, put an @ before its name`);
}

/** For a sweep, whose values may be of any field: each is JSON, a number, true, false or text. */
export function untypedList(text: string, flag: string, signal: AbortSignal): Promise<unknown[]> {
  return Promise.all(splitList(text).map((item) => single(item, z.union([z.number(), z.boolean()]), flag, signal)));
}

async function single(text: string, schema: Schema, flag: string, signal: AbortSignal): Promise<unknown> {
  if (text.startsWith("@")) return fromFile(text.slice(1), flag, signal);
  if (/^\s*[[{]/.test(text)) return parseJson(text, flag);
  const forms = formsOf(schema);
  if (isRange(schema)) return parseRanges(text, flag);
  // One pair, in a list of its own, since the lists of a flag's items are joined.
  if (forms.some((form) => form instanceof z.ZodTuple) && text.includes(":"))
    return [text.split(":").map(numberOrText)];
  const object = objectFor(text, schema);
  if (object) return object;
  const takesText = forms.some((form) => form instanceof z.ZodString);
  if (FILE_NAME.test(text) && objectsOf(schema).length > 0 && !takesText) throw unmarkedFile(text, flag);
  if (forms.some((form) => form instanceof z.ZodBoolean) && /^(true|false)$/.test(text)) return text === "true";
  return forms.some((form) => form instanceof z.ZodNumber) ? numberOrText(text) : text;
}

async function fromFile(path: string, flag: string, signal: AbortSignal): Promise<unknown> {
  const content = await readJson(path, signal);
  return isSavedResult(content, path) ? standingFor(content, flag, path) : content;
}

/**
 * A result of `fit` or `tune` stands for its method, and one of a game for its strategies.
 * @param place The flag or the key that was given the result.
 */
export function standingFor(result: Record<string, unknown>, place: string, source: string): unknown {
  if (!/^(--)?strategies$/.test(place)) return result.method ?? result;
  const strategies = result.strategies ?? Object(result.spec).strategies;
  if (strategies) return strategies;
  throw new InputError(place, `${source} is not the result of one game, so it has no strategies`);
}

/** The files that a flag's texts name with `@`. */
export function filesIn(texts: string[]): string[] {
  return texts.flatMap(splitList).flatMap((text) => (text.startsWith("@") ? [text.slice(1)] : []));
}

/** Where the value may be an object, a bare word can name its kind, and a file's name stands for the kind that reads one. */
function objectFor(text: string, schema: Schema): object | undefined {
  const objects = objectsOf(schema);
  if (objects.some(({ shape }) => shape.kind?.value === text)) return { kind: text };
  const reader = FILE_NAME.test(text) && objects.find(({ shape }) => "file" in shape);
  if (!reader) return undefined;
  return reader.shape.kind ? { kind: reader.shape.kind.value, file: text } : { file: text };
}

/** Splits at the commas that are outside quotes and brackets, so that an item may be JSON or a formula. */
function splitList(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:[^"\\]|\\.)*"?|./gs)) {
    if (/^[[{(]$/.test(token)) depth++;
    if (/^[\]})]$/.test(token)) depth--;
    if (token === "," && depth === 0) items.push("");
    else items[items.length - 1] += token;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}
