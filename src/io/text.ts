import { InputError } from "../base/errors.js";

/** UTF-8, with or without a byte-order mark. */
export function textOf(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    throw new InputError(source, "is not UTF-8 text; save it as UTF-8", { cause: error });
  }
}
