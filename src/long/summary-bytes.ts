/**
 * A summary as bytes: its four arrays in turn, then the count and the sums of its planted instances if it has any. They
 * are little-endian, as on every platform that Node and WebAssembly share.
 */
import { type AnyJob, plantedJobsOf } from "../backends/backend.js";
import { binCount, EXTREME, emptySummary, type Summary } from "../engine/summary.js";
import { emptyWeighted } from "../engine/weighted.js";

const BIN_BYTES = 4 + 3 * 8;
const CELL_BYTES = 4 + 8 * EXTREME.length;

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function plainViews({ starts, extremes, keys, sums }: Summary, bins: number): Uint8Array[] {
  return [starts, extremes, keys.subarray(0, bins), sums.subarray(0, 3 * bins)].map(bytesOf);
}

/** Valid as long as the summary is. */
export function summaryViews(summary: Summary): Uint8Array[] {
  const { weighted } = summary;
  const planted = weighted ? [Float64Array.of(weighted.instances), weighted.sums].map(bytesOf) : [];
  return [...plainViews(summary, binCount(summary)), ...planted];
}

export function summaryBytes(summary: Summary): Buffer {
  return Buffer.concat(summaryViews(summary));
}

/** Undefined unless the bytes hold this job's cells, each with this many instances. */
export function summaryFrom(bytes: Uint8Array, job: AnyJob, instances: number): Summary | undefined {
  const { cells } = job;
  if (bytes.length < 4 + CELL_BYTES * cells) return undefined;
  const numbers = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const bins = numbers.getUint32(4 * cells, true);
  const plainLength = 4 + CELL_BYTES * cells + BIN_BYTES * bins;
  if (bytes.length < plainLength) return undefined;
  const summary = { ...emptySummary(cells, bins), instances };
  let at = 0;
  for (const view of plainViews(summary, bins)) {
    view.set(bytes.subarray(at, at + view.length));
    at += view.length;
  }
  const { starts, sums } = summary;
  for (let cell = 0; cell < cells; cell++) {
    let count = 0;
    for (let bin = starts[cell]; bin < Math.min(bins, starts[cell + 1]); bin++) count += sums[3 * bin];
    if (count !== instances) return undefined;
  }
  if (bytes.length === plainLength) return summary;
  const weighted = emptyWeighted(plantedJobsOf(job).reduce((sum, { weighed }) => sum + weighed, 0));
  if (bytes.length !== plainLength + 8 + weighted.sums.byteLength) return undefined;
  bytesOf(weighted.sums).set(bytes.subarray(plainLength + 8));
  return { ...summary, weighted: { ...weighted, instances: numbers.getFloat64(plainLength, true) } };
}
