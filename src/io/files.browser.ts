/** Stands in for files.ts where there is no file system. */
import { InputError } from "../base/errors.js";

export function nameOf(path: string): string {
  return path || '""';
}

export async function readBytes(path: string, _limit: number, _signal: AbortSignal): Promise<Uint8Array> {
  throw new InputError(
    nameOf(path),
    "a file cannot be read by its path in a browser; give it in the files option, or pass the numbers instead",
  );
}
