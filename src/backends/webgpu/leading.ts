/** Reads back the values of a batch's first instances: the host's side of shaders/reduce/leading.wgsl. */
import leadingSource from "../../../shaders/reduce/leading.wgsl?raw";
import wideSource from "../../../shaders/wide.wgsl?raw";
import { pipelineOf } from "./pipelines.js";
import { type ReadCells, VALUE_BYTES } from "./reducer.js";

const THREADS = 256;

/** Gives what `Leading` in engine/backend.ts describes. */
export function leadingReader(device: GPUDevice, wanted: number): ReadCells<Float32Array[]> {
  return async (batch, values, cells, range) => {
    const count = Math.min(wanted, range.count);
    if (count === 0) return [];
    const leading = batch.storage(VALUE_BYTES * cells * count);
    await batch.dispatch({
      pipeline: await pipelineOf(device, "leading", [wideSource, leadingSource], { THREADS }),
      params: Uint32Array.of(range.count, cells),
      buffers: { 1: values, 2: leading },
      workgroups: [Math.ceil(cells / THREADS), count],
      work: cells * count,
      depth: THREADS,
    });
    const bytes = await batch.read(leading);
    const [floats, integers] = [new Float32Array(bytes), new Int32Array(bytes)];
    for (let at = 1; at < floats.length; at += 2) floats[at] = integers[at];
    return Array.from({ length: count }, (_, i) => floats.slice(2 * cells * i, 2 * cells * (i + 1)));
  };
}
