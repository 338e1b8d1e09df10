/** Reads back the values of a batch's first instances: the host's side of shaders/reduce/leading.wgsl. */
import leadingSource from "../../../../shaders/reduce/leading.wgsl?raw";
import wideSource from "../../../../shaders/wide.wgsl?raw";
import type { Range } from "../../../math/job.js";
import type { Leading } from "../../runner.js";
import { pipelineOf } from "../pipelines.js";
import { type OpenCollector, VALUE_BYTES } from "../values.js";
import { trafficWork } from "../work.js";

const THREADS = 256;

/** Collects the values of a range's first instances beside something else, which may then overwrite them. */
export function withLeading<T>(device: GPUDevice, wanted: number, open: OpenCollector<T>): OpenCollector<[T, Leading]> {
  return (batch, cells, range, fitting) => {
    const other = open(batch, cells, range, fitting);
    const leading: Leading = [];

    async function copy(values: GPUBuffer, part: Range, count: number): Promise<void> {
      const copied = batch.storage(VALUE_BYTES * cells * count);
      await batch.dispatch({
        pipeline: await pipelineOf(device, "leading", [wideSource, leadingSource], { THREADS }),
        params: Uint32Array.of(part.count, cells),
        buffers: { 1: values, 2: copied },
        workgroups: [Math.ceil(cells / THREADS), count],
        work: trafficWork(2 * copied.size),
        depth: THREADS,
      });
      const bytes = await batch.read(copied);
      const [floats, integers] = [new Float32Array(bytes), new Int32Array(bytes)];
      for (let at = 1; at < floats.length; at += 2) floats[at] = integers[at];
      for (let i = 0; i < count; i++) leading.push(floats.slice(2 * cells * i, 2 * cells * (i + 1)));
    }

    async function add(values: GPUBuffer, part: Range): Promise<void> {
      if (leading.length < wanted) await copy(values, part, Math.min(wanted - leading.length, part.count));
      await other.add(values, part);
    }
    return { add, finish: async () => [await other.finish(), leading] };
  };
}
