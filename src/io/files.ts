/** Reads and writes users' files, and words what goes wrong. */
import { AsyncLocalStorage } from "node:async_hooks";
import { constants, createReadStream } from "node:fs";
import { access, readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { addAbortSignal } from "node:stream";
import { getSystemErrorMap } from "node:util";
import { InputError, messageOf } from "../base/errors.js";

export const STANDARD_INPUT = "-";

export function nameOf(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : path || '""';
}

/** "no such file or directory", without Node's code and system call. */
function causeOf(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}

/** Within its `run`, a path names one of these files, and nothing else can be read. */
export const sentFiles = new AsyncLocalStorage<Map<string, Buffer>>();

export async function readBytes(path: string, limit: number, signal: AbortSignal): Promise<Buffer> {
  const sent = sentFiles.getStore();
  if (sent) return sent.get(path) ?? Promise.reject(new InputError(nameOf(path), "was not sent with the job"));
  const tooLarge = new InputError(nameOf(path), `is larger than the limit of ${limit / 2 ** 20} MiB`);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const stats = path === STANDARD_INPUT ? undefined : await stat(path);
    if (stats && stats.size > limit) throw tooLarge;
    // Read in one piece, a file is in memory once and not twice.
    if (stats?.isFile() && stats.size > 0) return await readFile(path, { signal });
    // A pipe has no size to ask for, so the bytes are counted too.
    for await (const chunk of addAbortSignal(
      signal,
      path === STANDARD_INPUT ? process.stdin : createReadStream(path),
    )) {
      size += chunk.length;
      if (size > limit) throw tooLarge;
      chunks.push(chunk);
    }
  } catch (error) {
    throw error === tooLarge
      ? error
      : new InputError(nameOf(path), `cannot be read: ${causeOf(error)}`, { cause: error });
  }
  return Buffer.concat(chunks);
}

/** Refuses a path that could not be written, or that is one of `inputs`, before any work is spent on it. */
export async function checkWritable(path: string, inputs: string[]): Promise<void> {
  const refuse = (reason: string): InputError => new InputError(path, `cannot be written: ${reason}`);
  const fail = (error: unknown): never => {
    throw refuse(causeOf(error));
  };
  if (/[\\/]$/.test(path)) throw refuse("it names a directory");
  const existing = await stat(path, { bigint: true }).catch((error) =>
    error.code === "ENOENT" ? undefined : fail(error),
  );
  await access(dirname(path), constants.W_OK).catch(fail);
  if (!existing) return;
  if (!existing.isFile()) throw refuse(existing.isDirectory() ? "it is a directory" : "it is not a regular file");
  await access(path, constants.W_OK).catch(fail);
  for (const input of inputs.filter((name) => name !== STANDARD_INPUT)) {
    // A missing input is reported by its reader.
    const read = await stat(input, { bigint: true }).catch(() => undefined);
    if (read?.dev === existing.dev && read.ino === existing.ino) throw refuse("it is the file that is being read");
  }
}

/** The file is replaced whole, or left as it was. */
export async function writeWhole(path: string, blocks: Iterable<string | Uint8Array>): Promise<void> {
  // Copied before the first wait, so that the caller may go on changing its bytes.
  const bytes = Buffer.concat(Array.from(blocks, (block) => (typeof block === "string" ? Buffer.from(block) : block)));
  const { default: writeFileAtomic } = await import("write-file-atomic");
  await writeFileAtomic(path, bytes).catch((error) => {
    throw new Error(`${path}: cannot be written: ${causeOf(error)}`, { cause: error });
  });
}
