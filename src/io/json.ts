/** JSON from a user: a fault is reported with its line and column. */
import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { nameOf, readBytes } from "#files";
import { InputError } from "../base/errors.js";
import { formatCount } from "../base/format.js";
import { LIMITS } from "../base/limits.js";
import { textOf } from "./text.js";

/** Far past these, `JSON.parse` ends the process for want of memory instead of throwing. */
const JSON_LIMITS = { depth: 64, containers: 4_000_000, values: 32_000_000 };

export async function readJson(path: string, signal: AbortSignal, limit: number = LIMITS.specBytes): Promise<unknown> {
  return parseJson(await readText(path, signal, limit), nameOf(path));
}

export async function readText(path: string, signal: AbortSignal, limit: number = LIMITS.specBytes): Promise<string> {
  return textOf(await readBytes(path, limit, signal), nameOf(path));
}

/** @param source The file or flag that the text came from. */
export function parseJson(text: string, source: string): unknown {
  if (text.trim() === "") throw new InputError(source, "is empty; expected JSON");
  refuseHugeStructure(text, source);
  try {
    return JSON.parse(text);
  } catch (cause) {
    // The built-in parser is far quicker, but does not say where it stopped.
    function onError(code: ParseErrorCode, offset: number): never {
      const reason = printParseErrorCode(code)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
      throw new InputError(placeOf(text, offset, source), `not valid JSON: ${reason}`, { cause });
    }
    visit(text, { onError }, { disallowComments: true });
    throw cause;
  }
}

function refuseHugeStructure(text: string, source: string): void {
  let depth = 0;
  let containers = 0;
  let values = 1;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === "\\") index++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === ",") values++;
    else if (character === "]" || character === "}") depth--;
    else if (character === "[" || character === "{") {
      containers++;
      if (++depth <= JSON_LIMITS.depth) continue;
      throw new InputError(placeOf(text, index, source), `is nested more than ${JSON_LIMITS.depth} levels deep`);
    }
  }
  if (containers > JSON_LIMITS.containers) {
    throw new InputError(source, `has more than ${formatCount(JSON_LIMITS.containers)} lists and objects`);
  }
  if (values > JSON_LIMITS.values)
    throw new InputError(source, `has more than ${formatCount(JSON_LIMITS.values)} values`);
}

function placeOf(text: string, index: number, source: string): string {
  let [line, start] = [1, 0];
  for (const ending of text.slice(0, index).matchAll(/\r\n?|\n/g))
    [line, start] = [line + 1, ending.index + ending[0].length];
  return `${source}, line ${line}, column ${index - start + 1}`;
}
