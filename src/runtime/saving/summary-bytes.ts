/**
 * A summary as bytes: its three arrays in turn, then the count and the sums of its planted instances if it has any. They
 * are little-endian, as on every platform that Node and WebAssembly share.
 */
import { type AnyJob, plantedJobsOf } from "../../backends/backend.js";
import {
  CellBins,
  EXTREME,
  emptySummary,
  emptyUnpacked,
  packed,
  type Summary,
  wordCount,
} from "../../math/statistics/summary.js";
import { emptyWeighted } from "../../math/statistics/weighted.js";

/** Encoding 1 has the bins unpacked: their keys, then their sums. It is read, and no longer written. */
export const ENCODING = 2;
const CELL_BYTES = 4 + 8 * EXTREME.length;

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** Valid as long as the summary is. */
export function summaryViews(summary: Summary): Uint8Array[] {
  const { starts, extremes, words, weighted } = summary;
  const planted = weighted ? [Float64Array.of(weighted.instances), weighted.sums].map(bytesOf) : [];
  return [...[starts, extremes, words.subarray(0, wordCount(summary))].map(bytesOf), ...planted];
}

export function summaryBytes(summary: Summary): Buffer {
  return Buffer.concat(summaryViews(summary));
}

function fill(arrays: ArrayBufferView[], bytes: Uint8Array): void {
  let at = 0;
  for (const view of arrays.map(bytesOf)) {
    view.set(bytes.subarray(at, at + view.length));
    at += view.length;
  }
}

const ascends = (starts: Uint32Array): boolean =>
  starts.every((start, cell) => (cell > 0 ? start >= starts[cell - 1] : start === 0));

function plainFrom(bytes: Uint8Array, cells: number, length: number, encoding: number): Summary | undefined {
  const summary = encoding === 1 ? emptyUnpacked(cells, length) : emptySummary(cells, length);
  const bins = "words" in summary ? [summary.words] : [summary.keys, summary.sums];
  fill([summary.starts, summary.extremes, ...bins], bytes);
  if (!ascends(summary.starts)) return undefined;
  return "words" in summary ? summary : packed(summary);
}

/** Undefined unless the bytes hold this job's cells, each with this many instances. */
export function summaryFrom(
  bytes: Uint8Array,
  job: AnyJob,
  instances: number,
  encoding = ENCODING,
): Summary | undefined {
  const { cells } = job;
  if (bytes.length < 4 + CELL_BYTES * cells) return undefined;
  const numbers = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const length = numbers.getUint32(4 * cells, true);
  const plainLength = 4 + CELL_BYTES * cells + length * (encoding === 1 ? 4 + 3 * 8 : 4);
  const plain = bytes.length >= plainLength && plainFrom(bytes, cells, length, encoding);
  if (!plain) return undefined;
  const summary = { ...plain, instances };
  const bins = new CellBins();
  for (let cell = 0; cell < cells; cell++) {
    const { sums, length } = bins.read(summary, cell);
    let count = 0;
    for (let bin = 0; bin < length; bin++) count += sums[3 * bin];
    if (count !== instances) return undefined;
  }
  if (bytes.length === plainLength) return summary;
  const weighted = emptyWeighted(plantedJobsOf(job).reduce((sum, { weighed }) => sum + weighed, 0));
  if (bytes.length !== plainLength + 8 + weighted.sums.byteLength) return undefined;
  bytesOf(weighted.sums).set(bytes.subarray(plainLength + 8));
  return { ...summary, weighted: { ...weighted, instances: numbers.getFloat64(plainLength, true) } };
}
