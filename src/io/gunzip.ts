import { InputError } from "../base/errors.js";

/** Fed in small pieces, the stream never holds much more than has been counted. */
const PIECE = 2 ** 14;

/** By the platform's own stream, which verifies the checksum and lets an abort through. */
export async function gunzip(
  bytes: Uint8Array,
  source: string,
  limit: number,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  const tooLarge = new InputError(source, `is larger than the limit of ${limit / 2 ** 20} MiB once unpacked`);
  const chunks: Uint8Array[] = [];
  let [fed, size] = [0, 0];
  const packed = new ReadableStream({
    pull(controller): void {
      if (fed < bytes.length) controller.enqueue(bytes.slice(fed, fed + PIECE));
      else controller.close();
      fed += PIECE;
    },
  });
  const counted = new WritableStream<Uint8Array>({
    write(chunk): void {
      size += chunk.length;
      if (size > limit) throw tooLarge;
      chunks.push(chunk);
    },
  });
  await packed
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeTo(counted, { signal })
    .catch((error) => {
      signal?.throwIfAborted();
      throw error === tooLarge
        ? error
        : new InputError(source, "is a gzip file that is damaged or cut short", { cause: error });
    });
  const whole = new Uint8Array(size);
  for (const chunk of chunks.reverse()) {
    size -= chunk.length;
    whole.set(chunk, size);
  }
  return whole;
}
