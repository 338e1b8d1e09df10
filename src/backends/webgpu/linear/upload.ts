/** What the user gave, kept on the device for all the batches of a job. */
import type { MatricesEnsemble, SpectraEnsemble } from "../../../math/linear/ensembles/ensemble.js";
import { gpuError, scoped } from "../errors.js";
import { blocksIn } from "./kernel.js";
import type { Route, SamplingStage } from "./route.js";

/** GPUBufferUsage.STORAGE and COPY_DST, which are not globals in Node. */
const USAGE = 128 | 8;

/** The first batch uploads the numbers, so a job that fails to compile leaves nothing to destroy. */
export function uploaded(
  device: GPUDevice,
  numbers: () => Float32Array<ArrayBuffer>,
): SamplingStage & Pick<Route, "close"> {
  let held: [GPUBuffer, Promise<string | undefined>] | undefined;
  async function sample(): Promise<GPUBuffer> {
    held ??= scoped(device, () => {
      const data = numbers();
      const buffer = device.createBuffer({ size: data.byteLength, usage: USAGE });
      device.queue.writeBuffer(buffer, 0, data);
      return buffer;
    });
    const [buffer, failure] = held;
    const reason = await failure;
    if (reason !== undefined) throw gpuError(reason);
    return buffer;
  }
  return { footprints: [], sample, close: () => held?.[0].destroy() };
}

/** The layout of shaders/linear/operators/spectra.wgsl. */
export function packedSpectra({ size, ranks, values }: SpectraEnsemble): Float32Array<ArrayBuffer> {
  const stride = 4 * (blocksIn(size) + 1);
  const packed = new Float32Array(stride * ranks.length);
  for (const [index, rank] of ranks.entries()) {
    packed[index * stride] = rank;
    packed.set(values.subarray(index * size, index * size + rank), index * stride + 4);
  }
  return packed;
}

/** The layout of shaders/linear/tiles.wgsl. The most that LIMITS allows fits in the default 128 MiB. */
export function packedMatrices({ size, ranks, values }: MatricesEnsemble): Float32Array<ArrayBuffer> {
  const across = blocksIn(size);
  const stride = 16 * (across * across + 1);
  const packed = new Float32Array(stride * ranks.length);
  for (const [index, rank] of ranks.entries()) {
    packed[index * stride] = rank;
    for (let i = 0; i < size; i++) {
      const from = (index * size + i) * size;
      const to = index * stride + 16 * (1 + (i >> 2) * across) + 4 * (i & 3);
      for (let j = 0; j < rank; j++) packed[to + 16 * (j >> 2) + (j & 3)] = values[from + j];
    }
  }
  return packed;
}
