/**
 * What passes between the Python client and this side; `python/src/avgcase/_wire.py` is the other end. A message is a
 * line of JSON, and then the little-endian f64 numbers of the arrays that it refers to. NaN stands for null.
 */
import { createHash } from "node:crypto";

/** Starts a message, so that what a GPU's driver prints is not taken for one. */
const MARK = "\x1e";
const BYTES = Float64Array.BYTES_PER_ELEMENT;
/** A list with fewer numbers is quick enough as text. */
const FEWEST_PACKED = 4096;

/** Stands in the JSON for an array. */
interface Reference {
  $array: [offset: number, shape: number[]];
}

function isReference(value: unknown): value is Reference {
  return Array.isArray(Object(value).$array);
}

/** Each array in it becomes nested lists, which every key of a spec takes. */
export function decode(message: Buffer): unknown {
  const end = message.indexOf("\n");
  const numbers = new DataView(message.buffer, message.byteOffset + end + 1, message.length - end - 1);
  function listAt(offset: number, [length, ...inner]: number[]): unknown {
    if (length === undefined) {
      const value = numbers.getFloat64(offset, true);
      return Number.isNaN(value) ? null : value;
    }
    const stride = BYTES * sizeOf(inner);
    const list = [];
    for (let index = 0; index < length; index++) list.push(listAt(offset + index * stride, inner));
    // A list that grew has spare room, which in millions of short rows would be most of the memory.
    return list.slice();
  }
  const text = message.toString("utf8", message.indexOf(" "), end);
  return JSON.parse(text, (_, value) => (isReference(value) ? listAt(...value.$array) : value));
}

/** A result's spec holds the user's matrices. They go as numbers, and once however many points of a sweep repeat them. */
export function encode(message: object): Uint8Array[] {
  const blocks: Uint8Array[] = [];
  const offsets = new Map<string, number>();
  let size = 0;
  function referenceTo(list: unknown[]): Reference | undefined {
    const shape = shapeOf(list);
    const bytes = sizeOf(shape) >= FEWEST_PACKED ? bytesOf(list, shape) : undefined;
    if (!bytes) return undefined;
    const hash = createHash("sha256").update(bytes).digest("hex");
    const offset = offsets.get(hash) ?? size;
    if (offset === size) {
      offsets.set(hash, offset);
      blocks.push(bytes);
      size += bytes.length;
    }
    return { $array: [offset, shape] };
  }
  function packed(value: unknown, inSpec: boolean): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return (inSpec && referenceTo(value)) || value.map((item) => packed(item, inSpec));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, packed(item, inSpec || key === "spec")]),
    );
  }
  const text = JSON.stringify(packed(message, false));
  return [Buffer.from(`\n${MARK}${size} ${text}\n`), ...blocks];
}

function sizeOf(shape: number[]): number {
  return shape.reduce((product, side) => product * side, 1);
}

function shapeOf(value: unknown): number[] {
  return Array.isArray(value) ? [value.length, ...shapeOf(value[0])] : [];
}

/** There are none if the list is ragged, or holds anything but numbers. */
function bytesOf(list: unknown[], shape: number[]): Uint8Array | undefined {
  const numbers = new DataView(new ArrayBuffer(BYTES * sizeOf(shape)));
  let offset = 0;
  function write(value: unknown, depth: number): boolean {
    if (depth < shape.length)
      return Array.isArray(value) && value.length === shape[depth] && value.every((item) => write(item, depth + 1));
    if (typeof value !== "number") return false;
    numbers.setFloat64(offset, value, true);
    offset += BYTES;
    return true;
  }
  return write(list, 0) ? new Uint8Array(numbers.buffer) : undefined;
}
